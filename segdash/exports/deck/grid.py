"""Native tables, with row heights worked out beforehand to fit the slide and line up with charts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from xml.sax.saxutils import escape

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from segdash.analysis.study import Segment
from segdash.exports.deck.canvas import SMALLEST_FONT, Box, Slide, clean, text_height
from segdash.figures.base import GRID, INK, WASH, ink_on

PADDING = 5
NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


@dataclass(frozen=True)
class Cell:
    text: str = ""
    align: str = "l"
    bold: bool = False
    fill: str | None = None


Row = Sequence[Cell]
"""A row of a single cell spans the table."""


def head(text: str, align: str = "ctr") -> Cell:
    return Cell(text, align, bold=True, fill=INK)


def segment_head(segment: Segment, text: str | None = None) -> Cell:
    return Cell(text or f"{segment.number}. {segment.name}", "ctr", bold=True, fill=segment.colour)


def band(text: str) -> Row:
    return [Cell(text, bold=True, fill=WASH)]


def row_height(row: Row, widths: Sequence[float], size: float) -> float:
    spans = widths if len(row) > 1 else [sum(widths)]
    pairs = zip(row, spans, strict=True)
    return max(text_height(cell.text, span - 2 * PADDING, size, cell.bold) for cell, span in pairs) + PADDING


def even_parts(items: Sequence, most: int) -> list[Sequence]:
    size = math.ceil(len(items) / math.ceil(len(items) / most))
    return [items[first : first + size] for first in range(0, len(items), size)]


def paginate(
    groups: Sequence[Sequence[Row]], widths: Sequence[float], size: float, height: float
) -> list[list[Row]]:
    """Rows to a slide. A group stays together."""
    pages: list[list[Row]] = []
    used = height
    for group in groups:
        needed = sum(row_height(row, widths, size) for row in group)
        if used + needed > height:
            pages.append([])
            used = 0
        pages[-1] += group
        used += needed
    return pages


def add_table(
    slide: Slide,
    box: Box,
    widths: Sequence[float],
    rows: Sequence[Row],
    size: float = 11,
    even: bool = False,
    roomiest: float = 10,
) -> list[float]:
    """A table under its header row. Returns the rows' heights; with `even`, all but the header's are equal.

    The font shrinks until the table fits, and spare height pads each row by up to `roomiest`.
    """
    while True:
        heights = [row_height(row, widths, size) for row in rows]
        if even:
            heights[1:] = [max(heights[1:])] * len(heights[1:])
        if sum(heights) <= box.height + 0.5 or size <= SMALLEST_FONT:
            break
        size -= 0.5
    spare = min(max(box.height - sum(heights), 0) / len(rows), roomiest)
    heights = [height + spare for height in heights]

    table = slide.shapes.add_table(len(rows), len(widths), *slide.place(box)).table
    table.horz_banding = False
    table._tbl.tblPr[0].text = NO_STYLE
    for column, width in zip(table.columns, slide.lengths(*widths), strict=True):
        column.width = width
    for line, row, height in zip(table.rows, rows, slide.lengths(*heights), strict=True):
        line.height = height
        cells = [_cell_xml(slide, cell, size, "") for cell in row]
        if len(row) < len(widths):
            covered = _cell_xml(slide, Cell(), size, 'hMerge="1"')
            cells = [
                _cell_xml(slide, row[0], size, f'gridSpan="{len(widths)}"'),
                *[covered] * (len(widths) - 1),
            ]
        line._tr[:] = parse_xml(f"<a:tr {nsdecls('a')}>{''.join(cells)}</a:tr>")
    return heights


def _cell_xml(slide: Slide, cell: Cell, size: float, span: str) -> str:
    """python-pptx has no interface for a cell's borders."""

    def fill(colour: str | None) -> str:
        own = f'<a:srgbClr val="{colour[1:]}"/>' if colour else '<a:schemeClr val="tx1"/>'
        return f"<a:solidFill>{own}</a:solidFill>"

    ink = cell.fill and ink_on(cell.fill)
    font = f'sz="{slide.font_size(size).centipoints}" b="{cell.bold:d}"'
    run = f"<a:r><a:rPr {font}>{fill(ink)}</a:rPr><a:t>{escape(clean(cell.text))}</a:t></a:r>"
    side, top = slide.lengths(PADDING, 1)
    bare = "".join(f'<a:{edge} w="0"><a:noFill/></a:{edge}>' for edge in ("lnL", "lnR", "lnT"))
    return (
        f'<a:tc {span}><a:txBody><a:bodyPr/><a:p><a:pPr algn="{cell.align}"/>{run if cell.text else ""}'
        f"<a:endParaRPr {font}/></a:p></a:txBody>"
        f'<a:tcPr marL="{side}" marR="{side}" marT="{top}" marB="{top}" anchor="ctr">'
        f'{bare}<a:lnB w="6350">{fill(GRID)}</a:lnB>'
        f"{fill(cell.fill) if cell.fill else '<a:noFill/>'}</a:tcPr></a:tc>"
    )
