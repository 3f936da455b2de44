"""Finds the headers in a grid of text: title rows above them, and the extra rows of survey tools."""

import re
from collections import Counter
from dataclasses import dataclass, field

from segdash.errors import InputError
from segdash.survey.cells import key, unguard
from segdash.survey.codebook import ReadOptions
from segdash.survey.propose.words import is_dont_know
from segdash.survey.table import Heading, unique_name

Row = list[str]
HEAD_ROWS = 60
_NUMBER_OR_DATE = re.compile(r"[+-]?\d[\d.,:/ \-T]*(?:[AP]M|Z)?", re.I)
NOTE = re.compile(r"(source|notes?|base|quelle|exported( on)?)\s?:.*|```")
_SENTENCE = re.compile(r"[^\W\d]{2,}\W+\w+\W+\w")
_UNIT = re.compile(r"|[-%$€£¥]|\[\D*\]|\(\D*\)")
_CODE_NAME = re.compile(r"[A-Za-z_][\w.#\-]*")
_MONKEY_MARKS = {"response", "open-ended response", "antwort", "réponse", "respuesta", "risposta", "resposta"}


@dataclass
class Layout:
    skip_rows: int
    header_rows: int
    first_row: int
    tool: str
    headings: list[Heading] = field(default_factory=list)
    unnamed: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def find_layout(head: list[Row], options: ReadOptions) -> Layout:
    """From the first rows of a file, empty ones included."""
    head = [list(map(str.strip, row)) for row in head]
    head = [list(map(unguard, row)) if "'" in "".join(row) else row for row in head]
    skip = _title_rows(head) if options.skip_rows is None else options.skip_rows
    if skip >= len(head) or not any(head[skip]):
        raise InputError(
            f"Row {skip + 1} should hold the variable names, but it is empty. "
            "Check the file, or the number of rows to skip."
        )
    width = max(len(head[skip]), *(_extent(row) for row in head[skip : skip + 2] if not all(head[skip])), 0)
    filled = [position for position in range(skip, len(head)) if any(head[position])]
    rows = [(head[position] + [""] * width)[:width] for position in filled]
    inner = _inner_titles(rows) if options.header_rows != 0 else []
    titles = [" ".join(filter(None, row)) for row in head[:skip] if any(row)]
    notes = (
        [f"Passed over {len(titles)} title row(s) above the header: “{titles[0][:80]}”."] if titles else []
    )
    notes += [f"Passed over a title row below the names: “{rows[position][0][:80]}”." for position in inner]
    last_title = filled[inner[-1]] if inner else 0
    for position in reversed(inner):
        del rows[position], filled[position]
    count, tool = _header_rows(rows)
    if options.header_rows is not None and options.header_rows != count:
        count, tool = options.header_rows, ""
    first_row = max(filled[min(count, len(filled)) - 1], last_title) + 1 if count else skip
    layout = Layout(skip, count, first_row, tool, notes=notes)
    _name_columns(layout, rows[:count], width)
    return layout


def _extent(row: Row) -> int:
    return next((end for end in range(len(row), 0, -1) if row[end - 1]), 0)


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _title_rows(head: list[Row]) -> int:
    """A title holds a cell or two at the left, where the table below is wider."""
    width = sorted(map(_extent, head))[-max(1, len(head) // 4)] if head else 0
    width = max(width, _extent(head[-1]) if head else 0)
    for position, row in enumerate(head[:-1]):
        filled, below = _filled(row), head[position + 1]
        if not filled:
            continue
        spaced = not any(below) and position + 3 < len(head) and filled <= width / 2
        narrow = (filled == 1 and width > 1) or (_extent(row) <= 3 and width >= 2 * _extent(row) + 1)
        # One question above its options, as in "Respondent ID, Which of these…, , ,".
        question = filled > 1 and any(below) and not below[0] and len(row) == len(below)
        if question or not (narrow or spaced):
            return position
    return next((position for position, row in enumerate(head) if any(row)), 0)


def _inner_titles(rows: list[Row]) -> list[int]:
    """Rows with only a text at the left, among the header rows or straight below them."""
    lone = [
        position
        for position, row in enumerate(rows[:5])
        if position and len(row) > 2 and _extent(row) == 1 and not _NUMBER_OR_DATE.fullmatch(row[0])
    ]
    if not lone:
        return []
    others = [row for position, row in enumerate(rows) if position not in lone]
    count, _ = _header_rows(others)
    # Below the header such a row may be a respondent who gave only the first answer.
    titled = len(others) > count and not any(is_note(row[0]) for row in others[count:])
    return [
        position
        for above, position in enumerate(lone)
        if position - above < count or (position - above == count and titled and is_note(rows[position][0]))
    ]


def is_note(text: str) -> bool:
    """Whether a cell that stands alone in its row reads as a remark, not as the start of a respondent."""
    return bool(NOTE.fullmatch(key(text)) or _SENTENCE.search(text))


def _header_rows(rows: list[Row]) -> tuple[int, str]:
    for position in (2, 1):
        if len(rows) > position and any("importid" in cell[:16].casefold() for cell in rows[position]):
            return position + 1, "Qualtrics"
    names = rows[0]
    # Names differ from each other; answers repeat.
    answers = all(_NUMBER_OR_DATE.fullmatch(cell) for cell in names) and len(set(names)) < len(names)
    if answers and len(rows) > 2:
        return 0, ""
    if len(rows) < 2:
        return 1, ""
    second, body = rows[1], rows[2:]
    if ("v1", "responseid") in zip(map(key, names), map(key, second), strict=True):
        return 2, "Qualtrics"
    if all(_UNIT.fullmatch(cell) for cell in second) and not any(
        all(map(_UNIT.fullmatch, row)) for row in body
    ):
        return 2, ""
    labelled = [i for i, cell in enumerate(second) if cell]
    numbers = sum(bool(_NUMBER_OR_DATE.fullmatch(second[i])) for i in labelled if names[i])
    if not labelled or numbers > len(labelled) // 10:
        return 1, ""
    below = {i: set(map(key, {row[i] for row in body})) - {""} for i in labelled}
    unlike = [i for i in labelled if key(second[i]) not in below[i] and not is_dont_know(second[i])]
    if any(key(second[i]) in _MONKEY_MARKS for i in unlike):
        return 2, "SurveyMonkey"
    # A question above the first of its options, and nothing above the others.
    named = [i for i, name in enumerate(names) if name]
    options = [i for i in labelled if not names[i] and i > named[0]]
    wordy = [i for i in options if not _NUMBER_OR_DATE.fullmatch(second[i])]
    if len(wordy) >= 2 or (wordy and wordy[0] in unlike and not second[0]):
        return 2, "SurveyMonkey" if key(names[0]).startswith("respondent") else ""
    # Wording under the names: every column has some, and none of it is an answer.
    numeric = [i for i in unlike if below[i] and all(map(_NUMBER_OR_DATE.fullmatch, below[i]))]
    repeated = [i for i in unlike if len(body) >= 10 and 0 < len(below[i]) <= len(body) // 3]
    wording = len({key(second[i]) for i in labelled}) > 0.7 * len(labelled) and len(labelled) > 0.7 * len(
        names
    )
    if wording and len(unlike) == len(labelled) > 1 and (numeric or len(repeated) >= 3):
        return 2, "Qualtrics" if {"startdate", "responseid"} & set(map(key, names)) else ""
    return 1, ""


def _name_columns(layout: Layout, header: list[Row], width: int) -> None:
    names = header[0] if header else [""] * width
    second = (
        header[1] if len(header) > 1 and "importid" not in "".join(header[1][:1]).casefold() else [""] * width
    )
    grouped = (
        layout.tool != "Qualtrics" and (layout.tool == "SurveyMonkey" or "" in names[1:]) and any(second)
    )
    repeats = Counter(map(key, second))
    taken: set[str] = set()
    question, renamed = "", []
    for position, (name, sub) in enumerate(zip(names, second, strict=True)):
        sub = "" if _UNIT.fullmatch(sub) else sub
        label, stem, item = sub, "", ""
        if grouped:
            question = name or question
            alone = bool(name) and (position + 1 == width or bool(names[position + 1]))
            if not sub or key(sub) in _MONKEY_MARKS:
                label = name
            else:
                label = f"{question} - {sub}" if question else sub
                stem, item = ("", "") if alone else (question, sub)
                name = sub if repeats[key(sub)] == 1 and not alone and not sub[0].isdigit() else label
        elif layout.tool == "Qualtrics" and re.fullmatch(r"[Vv]\d+", name) and _CODE_NAME.fullmatch(sub):
            name = sub
        if not name:
            layout.unnamed.add(position)
        wanted = " ".join(name.split()) or f"Column {position + 1}"
        if (name := unique_name(wanted, taken)) != wanted:
            renamed.append(str(position + 1))
        metadata = layout.tool == "Qualtrics" and key(name) in ("status", "name")
        layout.headings.append(Heading(name=name, label=label, stem=stem, item=item, metadata=metadata))
    if renamed:
        which = ", ".join(renamed[:8]) + ("…" if len(renamed) > 8 else "")
        layout.notes.append(
            f"A name is used twice, so a number such as “(2)” was added to column(s) {which}."
        )
