"""The typing tool as a workbook with live formulas and no macros."""

import math
from collections.abc import Sequence
from pathlib import Path

from xlsxwriter.utility import xl_range, xl_range_abs, xl_rowcol_to_cell

from segdash.analysis.study import View
from segdash.analysis.typing_tool.questionnaire import Asked, ask, by_stem, questionnaire
from segdash.analysis.typing_tool.search import FOLDS, Length, Typing, search_typing
from segdash.exports.brief import Brief
from segdash.exports.wording import SIMULATED
from segdash.exports.workbooks.book import (
    BAND,
    CENTRED_HEAD,
    FIGURE,
    HEAD,
    LABEL,
    NOTE,
    RULED,
    Book,
    Sheet,
    Style,
    segment_head,
)
from segdash.exports.workbooks.typing_formulas import Formulas
from segdash.figures.base import FAINT, ink_on
from segdash.figures.formats import percent
from segdash.progress import portion

BATCH_ROWS = 2000
MOST_LISTED = 7
ID_COLUMN = 3
INPUT: Style = {"bg_color": "#fffbe6", "border": 1, "border_color": FAINT, "align": "center"}
SHARE: Style = FIGURE | {"num_format": "0%"}
WARNING: Style = {"font_color": "#a32020", "bold": True}


def write_typing_tool(brief: Brief, path: Path) -> None:
    view, count = brief.view, len(brief.view.segments)
    typing = brief.typing or search_typing(view, progress=portion(brief.progress, 0, 0.5))
    length = typing.of_length(brief.questions)
    tool, asked = questionnaire(view.study.survey, length.tool)
    longest = max(len(segment.name) for segment in view.segments)
    brief.progress(0.5, "Writing the formulas")
    with Book(path) as book:
        person = book.sheet("One person", [6, 70, 44])
        batch = book.sheet("Batch", [10, min(max(longest, 32), 48), 12, 14, *[26] * len(asked)])
        accuracy = book.sheet("Accuracy", [12, 70, 18, 14])
        points, spellings = book.sheet("Points", [44, 10, *[18] * count]), book.sheet("Spellings", [40, 8])
        formulas = Formulas(points, spellings, view, tool, asked)
        spellings.cells.hide()
        person.heading(
            f"Typing tool: {brief.title}",
            f"Answer in the yellow cells. With these questions, {percent(length.accuracy)} of respondents "
            f"get the segment that the full survey gave them. {SIMULATED * brief.simulated}",
        )
        _one_person(person, spellings, view, asked, formulas)
        _batch(batch, view, asked, formulas)
        _accuracy(accuracy, view, typing, length)
        brief.progress(0.7, "Packing the workbook")


def _input(question: Asked) -> Style:
    """As text, or Excel would turn an answer such as 1-2 into a date."""
    return INPUT | ({"num_format": "@"} if question.choices else {})


def _formula(sheet: Sheet, row: int, column: int, formula: str, style: Style) -> None:
    """Without a stored result, so that every program calculates it on opening."""
    sheet.cells.write_formula(row, column, formula, sheet.book.style(style), "")


def _one_person(sheet: Sheet, lists: Sheet, view: View, asked: Sequence[Asked], formulas: Formulas) -> None:
    """The result stays in view at the top. A hidden column holds the codes, and below them the points."""
    sheet.cells.set_column(3, 3, 10, None, {"hidden": True})
    result, large = sheet.row, BAND | {"font_size": 15}
    sheet.add(*(("", large) for _ in range(3)), lines=2)
    sheet.add(("", HEAD), ("Question", HEAD), ("Answer", CENTRED_HEAD))
    sheet.freeze(columns=0)
    rows = []
    for stem, positions in by_stem(asked):
        if stem:
            sheet.across(stem, BAND)
        for at in positions:
            rows.append(row := sheet.row)
            style = _input(asked[at]) | {"shrink": True}
            sheet.add((at + 1, FIGURE), (asked[at].wording, LABEL), ("", style))
            sheet.cells.data_validation(row, 2, row, 2, _allowed(asked[at], lists))
            _formula(sheet, row, 3, formulas.code(at, xl_rowcol_to_cell(row, 2)), {})
    answers, codes = ([xl_rowcol_to_cell(row, column) for row in rows] for column in (2, 3))

    sheet.skip()
    sheet.add(("", HEAD), ("Segment", HEAD), ("Probability", CENTRED_HEAD))
    all_codes, winner = f"{codes[0]}:{codes[-1]}", xl_rowcol_to_cell(result, 0, True, True)
    totals = xl_range(sheet.row, 3, sheet.row + len(view.segments) - 1, 3)
    empty = f"COUNTA({answers[0]}:{answers[-1]})=0"
    _formula(
        sheet, result, 0, f'IF({empty},"",{formulas.winner(all_codes, totals)})', large | {"align": "center"}
    )
    # The stems' rows have no code, so the faulty question's number is read from the first column.
    faulty = f"INDEX({xl_range(rows[0], 0, rows[-1], 0)},MATCH(0,{all_codes},0))"
    name = formulas.name(winner, all_codes, faulty)
    _formula(sheet, result, 1, f'IF({empty},"The segment will show here",{name})', large)
    for segment in view.segments:
        row, total = sheet.row, formulas.total(segment.number - 1, answers, codes)
        sheet.add((segment.number, segment_head(segment)), (segment.name, LABEL | {"indent": 1}))
        _formula(sheet, row, 3, f'IF(MIN({all_codes})=0,"",{total})', {})
        _formula(sheet, row, 2, formulas.probability(winner, xl_rowcol_to_cell(row, 3), totals), SHARE)
        colours = sheet.book.add_format({"bg_color": segment.colour, "font_color": ink_on(segment.colour)})
        rule = {"type": "formula", "criteria": f"={winner}={segment.number}", "format": colours}
        sheet.cells.conditional_format(result, 0, result, 2, rule)


def _allowed(question: Asked, lists: Sheet) -> dict:
    """A drop-down list, whose entries are added to a sheet, or any number."""
    if not question.choices:
        return {"validate": "decimal", "criteria": ">", "value": -1e15, "error_message": "Enter a number."}
    for choice in question.choices:
        lists.add((choice, {}))
    source = xl_range_abs(lists.row - len(question.choices), 0, lists.row - 1, 0)
    return {"validate": "list", "source": f"=Spellings!{source}"}


def _batch(sheet: Sheet, view: View, asked: Sequence[Asked], formulas: Formulas) -> None:
    """Results stand first, so that they stay in view. Codes and points are in hidden columns at the end."""
    inputs = range(ID_COLUMN + 1, ID_COLUMN + 1 + len(asked))
    working = range(inputs.stop, inputs.stop + len(asked))
    adding = range(working.stop, working.stop + len(view.segments))
    sheet.cells.set_column(working[0], adding[-1], 10, None, {"hidden": True})
    sheet.heading(
        "Type a batch", "Paste IDs and answers into the yellow columns, as values, a row per person."
    )
    titles = [f"{number}. {question.wording}" for number, question in enumerate(asked, 1)]
    stems = [question.variable.battery or "" for question in asked]
    sheet.add(
        *((stem, NOTE | {"align": "center", "valign": "bottom"}) for stem in (*[""] * inputs[0], *stems))
    )
    sheet.add(*((title, CENTRED_HEAD) for title in ("Segment", "Name", "Probability", "ID", *titles)))
    sheet.add(
        *(("", NOTE) for _ in range(ID_COLUMN + 1)),
        *((_hint(q), NOTE | {"align": "center"}) for q in asked),
        lines=3,
    )
    sheet.freeze(ID_COLUMN + 1, header_rows=3)
    first = sheet.row
    rows = range(first, first + BATCH_ROWS)
    for column, style in enumerate((INPUT, *map(_input, asked)), ID_COLUMN):
        look = sheet.book.style(style)
        for row in rows:
            sheet.cells.write_blank(row, column, None, look)

    def cell(column: int) -> str:
        return xl_rowcol_to_cell(0, column)[:-1] + "{row}"

    def span(columns: range) -> str:
        return f"{cell(columns[0])}:{cell(columns[-1])}"

    answers, codes = list(map(cell, inputs)), list(map(cell, working))
    used = f"COUNTA({cell(ID_COLUMN)}:{answers[-1]})>0"
    unread = f"MIN({span(working)})=0"
    row_formulas: list[tuple[int, str, Style]] = [
        (0, formulas.winner(span(working), span(adding)), FIGURE | {"bold": True}),
        (1, formulas.name(cell(0), span(working), f"MATCH(0,{span(working)},0)"), RULED | {"shrink": True}),
        (2, formulas.probability(cell(0), f"MAX({span(adding)})", span(adding)), SHARE),
        *((column, formulas.code(at, answers[at]), {}) for at, column in enumerate(working)),
        *(
            (column, f'IF({unread},"",{formulas.total(at, answers, codes)})', {})
            for at, column in enumerate(adding)
        ),
    ]
    for column, formula, style in row_formulas:
        sheet.fill_down(rows, column, f'IF({used},{formula},"")', style)

    # The formulas can be filled down, so the warning counts them and does not assume where they end.
    beyond = f"INDEX(D:D,{first + 1}+COUNTA(A{first + 1}:A1048576)):{xl_rowcol_to_cell(1048575, inputs[-1])}"
    warning = '"More people than formulas: copy a whole yellow row further down, then paste again."'
    sheet.cells.merge_range(first - 1, 0, first - 1, 2, "", sheet.book.style(NOTE))
    _formula(sheet, first - 1, 0, f'IF(COUNTA({beyond})>0,{warning},"")', NOTE | WARNING)


def _hint(question: Asked) -> str:
    choices = list(question.choices)
    if not choices:
        return "A number"
    listed = choices if len(choices) <= MOST_LISTED else [*choices[:2], "…", choices[-1]]
    ticked = "; a blank is not ticked" if not math.isnan(question.value_of(None)) else ""
    return " / ".join(listed) + ticked


def _accuracy(sheet: Sheet, view: View, typing: Typing, length: Length) -> None:
    sheet.heading(
        "How often the tool is right",
        f"From {FOLDS}-fold cross-validation on {typing.respondents:,} respondents: each is typed by a tool "
        f"whose questions and points were chosen without them. Guessing the largest segment would be right "
        f"for {percent(typing.guessing)}.",
    )
    sheet.add(
        ("Segment", CENTRED_HEAD),
        ("Name", HEAD),
        ("Typed correctly", CENTRED_HEAD),
        ("Respondents", CENTRED_HEAD),
    )
    whole, bold = FIGURE | {"num_format": "#,##0"}, {"bold": True}
    for segment, share in zip(view.segments, length.by_segment, strict=True):
        sheet.add(
            (segment.number, segment_head(segment)),
            (segment.name, LABEL | {"indent": 1}),
            (share, SHARE),
            (segment.respondents, whole),
        )
    everyone = sum(segment.respondents for segment in view.segments)
    sheet.add(
        ("", LABEL), ("Everyone", LABEL | bold), (length.accuracy, SHARE | bold), (everyone, whole | bold)
    )
    sheet.skip()
    sheet.add(("Questions", CENTRED_HEAD), ("The question added", HEAD), ("Typed correctly", CENTRED_HEAD))
    for count, other in zip(typing.counts, typing.lengths, strict=True):
        chosen = BAND if other is length else {}
        added = ask(view.study.survey, other.tool.questions[-1].name).variable.label
        sheet.add((count, FIGURE | chosen), (added, LABEL | chosen), (other.accuracy, SHARE | chosen))
