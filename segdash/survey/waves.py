"""Reads a later wave with the coding and preparation that were frozen with a solution."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

import numpy as np
import pyarrow as pa

from segdash.survey.cells import as_number, key
from segdash.survey.codebook import Codebook, Variable
from segdash.survey.decode import decode, stray_words
from segdash.survey.finder import Finder, is_cut_from
from segdash.survey.propose.tally import MAX_ANSWERS, Tally, tally
from segdash.survey.propose.words import is_no, is_yes
from segdash.survey.survey import Survey
from segdash.survey.table import Column, Heading, Table, unique_name

Problem = Literal["missing variable", "new answer", "absent answer", "changed coding"]


@dataclass(frozen=True)
class Mismatch:
    variable: str
    problem: Problem
    message: str
    respondents: int = 0
    # Scoring in spite of it would give wrong segments.
    blocking: bool = False

    def __str__(self) -> str:
        return self.message


def align(new: Survey, frozen: Codebook, names: Iterable[str]) -> tuple[Survey, list[Mismatch]]:
    """`new` with `names` coded as in `frozen`, and every difference. Its other variables stay as read.

    Format, column order, letter case and the spelling of yes and no make no difference.
    """
    old = Survey(new.table, frozen)
    needed = {source for name in names for source in (name, *old.sources(name))}
    filtering = {source for c in frozen.filters for source in (c.variable, *old.sources(c.variable))}
    # Whether a respondent ticked anything, and what is a write-in, depends on the other options too.
    stems = {
        v.battery for v in map(old.variable, needed | filtering) if v.none_ticked == "missing" or v.separator
    }
    beside = {v.name for stem in stems if stem for v in old.batteries[stem] if not v.derived}
    finder, columns = Finder(new, frozen), dict(new.table.columns)
    aligned, mismatches, lost = {}, [], set()
    for variable in (v for v in frozen.variables if v.name in needed | filtering | beside):
        found: list[Mismatch] = []
        if variable.derived:
            aligned[variable.name] = variable
        elif matched := _match(variable, finder, found):
            aligned[variable.name] = matched
        elif variable.name in needed | filtering:
            lost.add(variable.name)
            blank = Heading(name=unique_name(variable.name, set(columns)))
            columns[blank.name] = Column(blank, pa.array([], pa.string()), np.full(len(new), -1, np.int8))
            aligned[variable.name] = variable.but(column=blank.name, tick=False, separator=None)
            blocking = variable.name in needed
            effect = "Add it under that name." if blocking else "The filter on it is not applied."
            message = f"The file has no variable “{variable.name}”. {effect}"
            found.append(Mismatch(variable.name, "missing variable", message, len(new), blocking))
        if variable.name in needed | filtering:
            mismatches += found
    split = {variable.column for variable in aligned.values() if variable.separator}
    others = [v for v in new.variables if v.name not in aligned and not (v.separator and v.column in split)]
    filters = tuple(c for c in frozen.filters if not lost & {c.variable, *old.sources(c.variable)})
    codebook = new.codebook.but(variables=(*others, *aligned.values()), filters=filters)
    return Survey(Table(columns, new.table.reading), codebook), mismatches


def _match(variable: Variable, finder: Finder, found: list[Mismatch]) -> Variable | None:
    survey = finder.survey
    if variable.separator and (parent := finder.find(variable.column, variable.battery or "")):
        column = survey.table.columns[parent.column]
        marks = [v.separator for v in survey.variables if v.separator and v.column == column.name]
        marks += [
            mark for mark in (variable.separator, ";", "|") if any(mark in text for text in column.texts())
        ]
        return variable.but(column=column.name, separator=marks[0] if marks else variable.separator)
    now = finder.find(variable.name, variable.label)
    if now is None:
        return None
    if now.separator or variable.separator:  # an option on one side, and a column of its own on the other
        reading = {
            field: getattr(now, field) for field in ("column", "codes", "separator", "tick", "missing")
        }
        return variable.but(**reading) if now.kind == variable.kind == "binary" else None
    column = survey.table.columns[now.column]
    variable = variable.but(column=now.column)
    if not variable.categorical:
        return _match_numbers(variable, now, column, found) if variable.analysable else variable
    if len(column.values) > MAX_ANSWERS:
        found.append(_changed(variable, f"it now has {len(column.values):,} different values", len(survey)))
        return variable
    return _match_answers(variable, now, tally(column, propose_missing=False), found)


def _match_numbers(variable: Variable, now: Variable, column: Column, found: list[Mismatch]) -> Variable:
    variable = variable.but(missing=tuple(dict.fromkeys(variable.missing + now.missing)))
    words = stray_words(column, variable)
    if count := int(column.counts[words].sum()):
        example = column.texts(words[:1])[0]
        if count > (~np.isnan(decode(column, variable))).sum():
            found.append(_changed(variable, f"it held numbers and now holds text such as “{example}”", count))
        else:
            found.append(_new_answers(variable, [example], count))
    return variable


def _match_answers(variable: Variable, now: Variable, given: Tally, found: list[Mismatch]) -> Variable:
    by_code = {code: index for index, codes in enumerate(variable.codes) for code in codes}
    by_text = {key(answer): index for index, answer in enumerate(variable.answers)}
    answered = set(given.counts) - {*variable.missing, *now.missing}
    worded = not given.labelled and _holds_wording(variable, answered, by_code, by_text, found)
    yes_no = variable.answers == ("No", "Yes")
    unfamiliar = [code for code in given.counts if code not in (*by_code, *variable.missing, *now.missing)]
    if yes_no and unfamiliar and now.answers == variable.answers and not now.guessed:
        if not given.labelled and given.numeric and ("2",) in variable.codes:
            turned = variable.codes[1] == ("2",)
            found.append(
                _changed(variable, "it was coded 1/2 and now has other numbers", given.counts.total(), turned)
            )
        return variable.but(codes=now.codes, tick=now.tick, missing=now.missing)
    places: dict[str, int] = {}
    moved, unknown = [], []
    for code in (*given.counts, *given.blanks):
        text = given.shown.get(code, code)
        if "…" in text and len(whole := [a for a in variable.answers if is_cut_from(text, a)]) == 1:
            text = whole[0]
        place = by_code.get(key(text) if code in given.labelled else code)
        if worded or code in given.labelled or as_number(key(text)) is None:
            place = by_text.get(key(text), place)
        if yes_no and place is None and (is_yes(text) or is_no(text)):
            place = int(is_yes(text))
        if place is not None:
            places[code] = place
            if by_code.get(code, place) != place and not worded:
                moved.append(code)
        elif code in by_code:
            places[code], before = by_code[code], variable.answers[by_code[code]]
            if (
                code in given.labelled
                and not yes_no
                and as_number(before) is None
                and not _reworded(before, text)
            ):
                found.append(
                    _changed(
                        variable, f"code {code} meant “{before}” and now means “{text}”", given.counts[code]
                    )
                )
        elif code in given.counts and not {code, key(text)} & {*variable.missing, *now.missing}:
            unknown.append(code)
        elif variable.tick and code in ("0", "-99"):
            places[code] = 0
    if moved:
        why = "its answers have other codes now, so their labels were followed"
        found.append(_changed(variable, why, sum(given.counts[code] for code in moved), blocking=False))
    found += _unmatched(variable, given, places, unknown)
    codes = [
        tuple(code for code in places if places[code] == index) for index in range(len(variable.answers))
    ]
    return variable.but(codes=codes, missing=tuple(code for code in variable.missing if code not in places))


def _holds_wording(
    variable: Variable,
    given: set[str],
    by_code: dict[str, int],
    by_text: dict[str, int],
    found: list[Mismatch],
) -> bool:
    """Whether bare numbers are the answers themselves, where "0" to "10" had the codes 1 to 11."""
    no_answers, no_codes = len(given - set(by_text)), len(given - set(by_code))
    unclear = sorted(code for code in given & set(by_text) & set(by_code) if by_text[code] != by_code[code])
    if unclear and no_answers == no_codes:
        message = (
            f"In “{variable.name}”, {unclear[0]} may be that answer, or the code of "
            f"“{variable.answers[by_code[unclear[0]]]}”. Export the wave with its value labels, as SPSS."
        )
        found.append(Mismatch(variable.name, "changed coding", message, blocking=True))
    return no_answers < no_codes


def _unmatched(
    variable: Variable, given: Tally, places: dict[str, int], unknown: list[str]
) -> list[Mismatch]:
    count, shown = sum(given.counts[code] for code in unknown), [given.shown[code] for code in unknown]
    # New numbers on a scale mean another scale: 0–4 for 1–5, or 1/2 for 0/1.
    rescaled = variable.kind != "nominal" and all(as_number(text) is not None for text in shown)
    if count > given.counts.total() * (0.02 if rescaled else 0.5) and (count > 1 or not places):
        before = [codes[0] for codes in variable.codes if codes]
        return [_changed(variable, f"it had {_listed(before)} and now has {_listed(shown)}", count)]
    found = [_new_answers(variable, shown, count)] if unknown else []
    absent = [answer for index, answer in enumerate(variable.answers) if index not in places.values()]
    if not given.counts and not variable.tick:
        message = f"Nobody answered “{variable.name}”. Check that it was asked and exported."
        found.append(Mismatch(variable.name, "absent answer", message, given.blanks.total()))
    elif absent and not (variable.tick and absent == ["No"]):
        message = f"Nobody answered {_listed(absent)} to “{variable.name}”. Check that it was offered."
        found.append(Mismatch(variable.name, "absent answer", message))
    return found


def _reworded(before: str, now: str) -> bool:
    return key(before).startswith(key(now)) or SequenceMatcher(None, key(before), key(now)).ratio() > 0.85


def _listed(texts: list[str]) -> str:
    return ", ".join(f"“{text}”" for text in texts[:6]) + ("…" if len(texts) > 6 else "")


def _changed(variable: Variable, how: str, count: int, blocking: bool = True) -> Mismatch:
    remedy = " Recode it as in the first wave." if blocking else ""
    message = f"The coding of “{variable.name}” has changed: {how}.{remedy}"
    return Mismatch(variable.name, "changed coding", message, count, blocking)


def _new_answers(variable: Variable, texts: list[str], count: int) -> Mismatch:
    message = f"“{variable.name}” has the new answer {_listed(texts)} ({count:,}×), which counts as missing."
    return Mismatch(variable.name, "new answer", message, count)
