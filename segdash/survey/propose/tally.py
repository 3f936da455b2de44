"""The distinct answers of a column, or of several columns that share a scale."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from segdash.survey.cells import as_number, number_text, numbers_among
from segdash.survey.propose.words import is_dont_know
from segdash.survey.table import Column

MAX_ANSWERS = 300
_REGIONS = {"eu", "emea", "apac", "latam", "za", "us", "de", "gb", "fr"}


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)  # by key, without blanks and missing codes
    shown: dict[str, str] = field(default_factory=dict)  # the value label, or the commonest spelling
    missing: Counter[str] = field(default_factory=Counter)
    blanks: Counter[str] = field(default_factory=Counter)
    labelled: list[str] = field(default_factory=list)  # the keys with a value label, in the file's order

    @property
    def numeric(self) -> bool:
        return all(as_number(code) is not None for code in self.counts)

    def set_missing(self, codes: Sequence[str]) -> None:
        for code in codes:
            self.missing[code] += self.counts.pop(code, 0)
        self.labelled = [code for code in self.labelled if code not in self.missing]


def tally(column: Column, propose_missing: bool = True) -> Tally:
    heading, found = column.heading, Tally()
    order = np.argsort(-column.counts, kind="stable")
    rows = zip(
        column.value_keys(order),
        column.texts(order),
        column.counts[order].tolist(),
        column.blank[order],
        strict=True,
    )
    for code, text, count, blank in rows:
        if count:
            (found.blanks if blank and code not in heading.value_labels else found.counts)[code] += count
            found.shown.setdefault(code, code if _spelled_as_float(code, text) else " ".join(text.split()))
    if empty := len(column.codes) - int(column.counts.sum()):
        found.blanks[""] += empty
    # "NA" among regions is North America or Namibia, and "-" beside "+" is a rating.
    meant = ["na"] * bool(_REGIONS & set(found.counts)) + ["-", "--"] * ("+" in found.counts)
    for code in set(meant) & set(found.blanks):
        found.counts[code] = found.blanks.pop(code)
    found.shown |= {code: label for code, label in heading.value_labels.items() if label.strip()}
    found.labelled = list(heading.value_labels)
    if propose_missing:
        found.set_missing(declared_missing(column))
        if not heading.typed:
            settled = heading.value_labels if heading.reviewed else {}
            unsettled = [code for code in (*found.counts, *found.labelled) if code not in settled]
            found.set_missing([code for code in unsettled if is_dont_know(found.shown.get(code, ""))])
    return found


def declared_missing(column: Column) -> list[str]:
    codes = list(column.heading.missing)
    for low, high in column.heading.missing_ranges:
        numbers = np.concatenate([column.numbers, numbers_among(column.heading.value_labels)])
        codes += [number_text(number) for number in np.unique(numbers[(numbers >= low) & (numbers <= high)])]
    return codes


def pooled(tallies: Sequence[Tally]) -> Tally:
    total = Tally()
    for one in tallies:
        total.counts.update(one.counts)
        total.missing.update(one.missing)
        total.blanks.update(one.blanks)
        total.shown = one.shown | total.shown
        total.labelled += [code for code in one.labelled if code not in total.labelled]
    return total


def _spelled_as_float(code: str, text: str) -> bool:
    """ "3.0" and "3,00" are shown as "3"; "03" and "+3" stay."""
    return text.strip().replace(",", ".").rstrip("0") == code + "."
