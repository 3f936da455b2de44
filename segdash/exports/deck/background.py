"""The background questions on which the segments differ most."""

import numpy as np

from segdash.analysis.banner import Question, banner
from segdash.analysis.banner import Row as BannerRow
from segdash.analysis.study import View
from segdash.exports.deck.canvas import Deck, Text
from segdash.exports.deck.grid import (
    Cell,
    Row,
    add_table,
    band,
    even_parts,
    head,
    paginate,
    row_height,
    segment_head,
)
from segdash.exports.shading import MARK_FILLS
from segdash.figures.banner import MARKS
from segdash.figures.formats import row_texts

TITLE = "Where the segments differ most in background"
MOST_QUESTIONS = 8
MOST_ANSWERS = 4
MOST_ACROSS = 8
FONT = 10
HOW_TO_READ = (
    "Strongest first; of a long list of answers, those that differ most. △ ▽ above or below everyone else "
    "(p under 0.05); ▲ ▼ still so after allowing for all the tests. * effective base under 100; ** under 30, "
    "not tested."
)


def background_slides(deck: Deck, view: View, base: str) -> None:
    tested = [q for q in banner(view).questions if not q.crosstab.circular]
    differing = sorted((q for q in tested if q.crosstab.significant), key=lambda q: -q.crosstab.effect)
    if not differing:
        if tested:
            slide = deck.slide("The segments are alike in background", base)
            finding = f"None of the {len(tested)} background questions differs by more than chance could."
            slide.text(slide.area, Text(finding, 16))
        return
    footnote, title = f"{HOW_TO_READ} {base}", TITLE
    area = deck.area_above(footnote)
    for segments in even_parts(view.segments, MOST_ACROSS):
        widths = [0.27 * area.width, 64, *[(0.73 * area.width - 64) / len(segments)] * len(segments)]
        header = [head("Question", "l"), head("All"), *map(segment_head, segments)]
        columns = [0, *(segment.number for segment in segments)]
        groups = [_rows(question, columns) for question in differing[:MOST_QUESTIONS]]
        for rows in paginate(groups, widths, FONT, area.height - row_height(header, widths, FONT)):
            add_table(deck.slide(title, footnote), area, widths, [header, *rows], FONT, roomiest=6)
            title = f"{TITLE} (continued)"


def _rows(question: Question, columns: list[int]) -> list[Row]:
    table = question.crosstab
    rows = [row for row in question.rows if row.measure.statistic == "share"] or question.rows
    widest = sorted(sorted(range(len(rows)), key=lambda at: -_spread(rows[at]))[:MOST_ANSWERS])
    heading = band(f"{table.variable.label} (base {table.respondents[0]:,})")
    return [heading, *(_cells(rows[at], question.flags, columns) for at in widest)]


def _spread(row: BannerRow) -> float:
    return float(np.nansum(np.abs(np.subtract(row.values, row.values[0]))))


def _cells(row: BannerRow, flags: list[str], columns: list[int]) -> Row:
    texts, cells = row_texts(row.values, row.measure.is_share), [Cell(row.measure.label)]
    for at in columns:
        mark = row.marks[at]
        cells.append(Cell(MARKS[mark] + texts[at] + flags[at], "ctr", abs(mark) > 1, MARK_FILLS.get(mark)))
    return cells
