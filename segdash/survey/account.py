"""A plain account of how a file was read, and of what needs the analyst's look."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from segdash.survey.cells import BLANKS, as_number
from segdash.survey.codebook import NUMERIC, SEPARATORS, Variable
from segdash.survey.decode import stray_words
from segdash.survey.propose.tally import MAX_ANSWERS
from segdash.survey.survey import Survey

KIND_NAMES = {
    "binary": "yes/no",
    "nominal": "categories",
    "ordinal": "scale",
    "metric": "number",
    "count": "count",
    "date": "date",
    "text": "free text",
    "id": "id",
}


@dataclass(frozen=True)
class Finding:
    topic: Literal["reading", "yes", "blank battery", "missing codes", "unreadable", "ids", "previews"]
    text: str
    variables: tuple[str, ...] = ()
    # The file does not settle it, so the analyst should.
    question: bool = False


@dataclass(frozen=True)
class WeightReport:
    name: str
    usable: int
    zero: int
    negative: int
    missing: int
    lowest: float
    highest: float
    effective: float  # Kish's effective number of respondents

    def __str__(self) -> str:
        text = (
            f"Weight “{self.name}”: from {self.lowest:,.6g} to {self.highest:,.6g}. "
            f"The {self.usable:,} weighted respondents are as precise as {self.effective:,.0f} unweighted "
            "ones (the effective base)."
        )
        unusable = {"zero": self.zero, "negative": self.negative, "missing": self.missing}
        if counts := [f"{count:,} {what}" for what, count in unusable.items() if count]:
            text += f" Left out of every weighted figure: {', '.join(counts)} weight(s)."
        return text


def weight_report(survey: Survey, name: str) -> WeightReport:
    """Over the respondents who pass the filter."""
    raw = survey.raw_weights(name)[survey.included()]
    usable = raw[raw > 0]
    relative = usable / usable.max(initial=0)
    return WeightReport(
        name,
        len(usable),
        zero=int((raw == 0).sum()),
        negative=int((raw < 0).sum()),
        missing=int(np.isnan(raw).sum()),
        lowest=float(usable.min()) if len(usable) else 0,
        highest=float(usable.max(initial=0)),
        effective=float(relative.sum() ** 2 / (relative**2).sum()) if len(usable) else 0,
    )


def summary(survey: Survey) -> list[str]:
    reading, options = survey.table.reading, survey.table.reading.options
    how = [f"{reading.layout} export" if reading.layout else "", reading.format]
    if options.sheet:
        how.append(f"sheet “{options.sheet}”")
    if options.separator:
        how.append(f"{SEPARATORS.get(options.separator, options.separator)}-separated")
        how.append("decimal comma" if options.decimal == "," else "decimal point")
    how.append(options.encoding or "")
    if options.header_rows not in (None, 1):
        how.append(f"{options.header_rows} header rows")
    kinds = Counter(KIND_NAMES[variable.kind] for variable in survey.variables)
    batteries = (
        f" They include {len(survey.batteries):,} batteries of items." if len(survey.batteries) > 1 else ""
    )
    return [
        f"{len(survey):,} respondents and {len(survey.table.columns):,} columns, "
        f"read as: {', '.join(filter(None, how))}.",
        f"Variables: {', '.join(f'{count:,} {kind}' for kind, count in kinds.most_common())}.{batteries}",
        *reading.notes,
    ]


def findings(survey: Survey) -> list[Finding]:
    """The questions first."""
    used = [variable for variable in survey.variables if variable.role != "ignore"]
    found = [Finding("reading", doubt, question=True) for doubt in survey.table.reading.doubts]
    found += (
        _guesses(used) + _blank_batteries(survey) + _missing_codes(survey, used) + _unreadable(survey, used)
    )
    return found + _shared_ids(survey) + _previews(survey)


def has_questions(survey: Survey) -> bool:
    """Whether the analyst should see the account before the proposed basis is clustered."""
    basis = set(survey.proposed_basis())
    return not basis or any(
        f.question and (not f.variables or basis & set(f.variables)) for f in findings(survey)
    )


def spelled(survey: Survey, variable: Variable, code: str) -> str:
    """A code as the file spells it."""
    column = survey.table.columns[variable.column]
    if as_number(code) is not None:
        return code
    words = np.flatnonzero(np.isnan(column.numbers))[:MAX_ANSWERS]
    spellings = dict(zip(column.value_keys(words), column.texts(words), strict=True))
    return spellings.get(code, code).strip()


def shown_code(survey: Survey, variable: Variable, code: str) -> str:
    """A code with its label, if it has one."""
    heading = survey.table.columns[variable.column].heading
    label = None if heading.typed else heading.value_labels.get(code)
    return f"{code} ({label})" if label else spelled(survey, variable, code)


def _named(variables: list[Variable]) -> str:
    """By battery, where they have one."""
    names = list(dict.fromkeys(variable.battery or variable.label for variable in variables))
    listed = ", ".join(f"“{name if len(name) <= 70 else name[:69] + '…'}”" for name in names[:4])
    return listed + (f" and {len(names) - 4:,} more" if len(names) > 4 else "")


def _names(variables: list[Variable]) -> tuple[str, ...]:
    return tuple(variable.name for variable in variables)


def _guesses(used: list[Variable]) -> list[Finding]:
    found = []
    for in_basis in (True, False):
        if guessed := [v for v in used if v.guessed and (v.role == "basis") == in_basis]:
            text = (
                f"Does 1 mean yes in {_named(guessed)}? The file has only the codes 1 and 2, without labels, "
                "so it is a guess. Check the questionnaire."
            )
            found.append(Finding("yes", text, _names(guessed), question=True))
    return found


def _blank_batteries(survey: Survey) -> list[Finding]:
    """Batteries that the very same respondents left blank make one question."""
    groups: dict[tuple[bytes, int, str], list[Variable]] = {}
    for stem, members in survey.batteries.items():
        items = [variable for variable in members if variable.kind == "binary" and not variable.derived]
        if all(variable.role == "ignore" for variable in items):
            continue
        # Where the file spells out its noes, a row of them is an answer. REDCap's zeros are the exception.
        spelled_out = not any(v.tick or v.separator or "___" in v.name for v in items)
        if (not spelled_out or items[0].none_ticked == "missing") and (
            blank := survey.none_ticked(stem)
        ).any():
            groups.setdefault(
                (np.packbits(blank).tobytes(), int(blank.sum()), items[0].none_ticked), []
            ).extend(items)
    found = []
    for (_, count, meaning), items in groups.items():
        counted = (
            "as not asked, and are left out of the base"
            if meaning == "missing"
            else "as saying no throughout"
        )
        who = f"{count:,} of {len(survey):,} respondents"
        text = f"{who} ticked nothing in {_named(items)}. They count {counted}."
        found.append(Finding("blank battery", text, _names(items), question=True))
    return sorted(
        found, key=lambda finding: all(survey.variable(n).role != "basis" for n in finding.variables)
    )


def _missing_codes(survey: Survey, used: list[Variable]) -> list[Finding]:
    holders: dict[str, list[Variable]] = {}
    for variable in used:
        for code in variable.missing if not variable.derived else ():
            if code not in BLANKS:
                holders.setdefault(code, []).append(variable)
    if not holders:
        return []
    commonest = sorted(holders, key=lambda code: -len(holders[code]))
    codes = ", ".join(f"“{shown_code(survey, holders[code][0], code)}”" for code in commonest[:6])
    affected = list({variable.name: variable for group in holders.values() for variable in group}.values())
    text = (
        f"Counted as missing, and never averaged: {codes}{'…' if len(holders) > 6 else ''}, "
        f"in {len(affected):,} variable(s). If one is a real answer, take it out of the missing codes."
    )
    return [Finding("missing codes", text, _names(affected))]


def _unreadable(survey: Survey, used: list[Variable]) -> list[Finding]:
    found = []
    for variable in used:
        if variable.kind not in NUMERIC or variable.derived:
            continue
        column = survey.table.columns[variable.column]
        if len(words := stray_words(column, variable)):
            text = (
                f"{column.counts[words].sum():,} cell(s) of {_named([variable])} are not numbers, such as "
                f"“{column.texts(words[:1])[0][:40]}”. They count as missing."
            )
            found.append(Finding("unreadable", text, (variable.name,)))
    return found


def _shared_ids(survey: Survey) -> list[Finding]:
    first = next((variable for variable in survey.variables if variable.kind == "id"), None)
    if first is None:
        return []
    column = survey.table.columns[first.column]
    counts = column.counts[~column.blank]
    if not (shared := int(counts[counts > 1].sum())):
        return []
    text = f"{shared:,} rows share their “{first.name}” with another row. All of them are kept."
    return [Finding("ids", text, (first.name,))]


def _previews(survey: Survey) -> list[Finding]:
    """Qualtrics exports the author's own trial runs among the responses."""
    status = next((v for v in survey.variables if v.name.casefold() == "status" and v.categorical), None)
    if survey.table.reading.layout != "Qualtrics" or status is None:
        return []
    trials = [
        i for i, answer in enumerate(status.answers) if answer in ("Survey Preview", "Survey Test", "Spam")
    ]
    if not (count := int((np.isin(survey.values(status.name), trials) & survey.included()).sum())):
        return []
    text = f"{count:,} responses are previews, tests or spam. To leave them out, filter on “{status.name}”."
    return [Finding("previews", text, (status.name,))]
