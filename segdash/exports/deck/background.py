"""The background questions on which the segments differ most."""

import numpy as np

from segdash.analysis.banner import Question, banner
from segdash.analysis.banner import Row as BannerRow
from segdash.analysis.study import View
from segdash.exports.deck.canvas import Deck, Text
from segdash.exports.deck.grid import Cell, Row, add_table, band, head, paginate, row_height, segment_head
from segdash.exports.shading import MARK_FILLS
from segdash.figures.banner import MARKS
from segdash.figures.base import level

TITLE = "Where the segments differ most in background"
MOST_QUESTIONS = 8
MOST_ANSWERS = 4
MOST_NAMED_SEGMENTS = 8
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
    footnote, count = f"{HOW_TO_READ} {base}", len(view.segments)
    area, named = deck.area_above(footnote), count <= MOST_NAMED_SEGMENTS
    size = 10 if count <= 14 else 7
    label = area.width * (0.3 if count <= 6 else 0.18)
    widths = [label, *[(area.width - label) / (count + 0.6) * share for share in (0.6, *[1] * count)]]
    header = [
        head(""),
        head("All"),
        *(segment_head(s, None if named else str(s.number)) for s in view.segments),
    ]
    groups = [_rows(question) for question in differing[:MOST_QUESTIONS]]
    pages = paginate(groups, widths, size, area.height - row_height(header, widths, size))
    for at, rows in enumerate(pages):
        slide = deck.slide(TITLE + " (continued)" * (at > 0), footnote)
        add_table(slide, area, widths, [header, *rows], size + 1, roomiest=6)


def _rows(question: Question) -> list[Row]:
    table = question.crosstab
    rows = [row for row in question.rows if row.measure.statistic == "share"] or question.rows
    widest = sorted(rows, key=lambda row: -_spread(row))[:MOST_ANSWERS]
    heading = band(f"{table.variable.label} (base {table.respondents[0]:,})")
    return [heading, *(_cells(row, question.flags) for row in rows if any(row is kept for kept in widest))]


def _spread(row: BannerRow) -> float:
    return float(np.nansum(np.abs(np.subtract(row.values, row.values[0]))))


def _cells(row: BannerRow, flags: list[str]) -> Row:
    cells = (
        Cell(
            f"{MARKS[mark]}{level(value, row.measure.is_share)}{flag}",
            "ctr",
            abs(mark) > 1,
            MARK_FILLS.get(mark),
        )
        for value, mark, flag in zip(row.values, row.marks, flags, strict=True)
    )
    return [Cell(row.measure.label), *cells]
