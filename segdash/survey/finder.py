"""Finds a variable of an earlier wave in a later one, by its name or else by its wording."""

import re

from segdash.survey.cells import key
from segdash.survey.codebook import Codebook, Variable
from segdash.survey.propose.words import plain
from segdash.survey.survey import Survey


class Finder:
    def __init__(self, survey: Survey, earlier: Codebook) -> None:
        self.survey = survey
        self._named = {variable.name: variable for variable in survey.variables if not variable.derived}
        # A variable that kept its name is never another one's near match, as Q5_1 would be for Q5_-1.
        kept = {variable.name for variable in earlier.variables}
        free = [variable for name, variable in self._named.items() if name not in kept]
        self._cut = [variable for variable in free if "…" in variable.label]
        self._index: dict[tuple[str, str], list[Variable]] = {}
        for variable in free:
            item = "" if variable.separator else survey.table.columns[variable.column].heading.item
            for way in (
                ("name", key(variable.name)),
                ("name's letters", _letters(variable.name)),
                ("label", key(variable.label)),
                ("label's letters", _letters(variable.label)),
                ("second header row", _letters(item)),
            ):
                self._index.setdefault(way, []).append(variable)

    def find(self, name: str, label: str) -> Variable | None:
        if name in self._named:
            return self._named[name]
        ways = [("name", key(name))]
        for text in (name, label):
            ways += [
                ("name's letters", _letters(text)),
                ("label", key(text)),
                ("label's letters", _letters(text)),
            ]
        ways.append(("second header row", _letters(name)))
        matches = [self._index.get(way, []) for way in ways if way[1]]
        matches.append([variable for variable in self._cut if is_cut_from(variable.label, label or name)])
        return next((found[0] for found in matches if len(found) == 1), None)


def _letters(text: str) -> str:
    """Without spaces and punctuation, which SPSS names cannot have. Q1_11 and Q11_1 stay apart."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(re.findall(r"[^\W_]+", plain(text))))


def is_cut_from(short: str, whole: str) -> bool:
    """Whether `short` is `whole` with an ellipsis in place of its middle."""
    # Shorter wording that holds an ellipsis was written so, not cut to fit an SPSS label.
    return len(short.encode()) > 110 and any(
        whole.startswith(short[: gap.start()]) and whole.endswith(short[gap.end() :])
        for gap in re.finditer("…", short)
    )
