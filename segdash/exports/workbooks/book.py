"""A workbook in the product's look, in which text is never taken for a formula, a link or a number."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from segdash.analysis.study import Segment
from segdash.figures.base import GRID, INK, MUTED, WASH, ink_on, wrapped_lines

TEXT_AS_TEXT = {"strings_to_formulas": False, "strings_to_urls": False}
LINE_HEIGHT = 13.5
TALLEST_ROW = 409

Style = dict[str, Any]
RULED: Style = {"bottom": 1, "bottom_color": GRID}
LABEL: Style = {**RULED, "text_wrap": True}
FIGURE: Style = {**RULED, "align": "center"}
HEAD: Style = {"bold": True, "bg_color": INK, "font_color": "#ffffff", "text_wrap": True}
CENTRED_HEAD: Style = {**HEAD, "align": "center"}
BAND: Style = {"bold": True, "bg_color": WASH, "text_wrap": True}
NOTE: Style = {"font_color": MUTED, "font_size": 9, "text_wrap": True, "valign": "top"}
TITLE: Style = {"bold": True, "font_size": 15, "text_wrap": True}


def segment_head(segment: Segment) -> Style:
    return {**CENTRED_HEAD, "bg_color": segment.colour, "font_color": ink_on(segment.colour)}


class Book(xlsxwriter.Workbook):
    def __init__(self, path: Path, **options: Any) -> None:
        look = {"font_name": "Arial", "font_size": 10}
        super().__init__(path, {**TEXT_AS_TEXT, "default_format_properties": look, **options})
        self._styles: dict[tuple, Format] = {}

    def style(self, *styles: Style, **more: Any) -> Format:
        merged = {"valign": "vcenter", "font_color": INK}
        for style in (*styles, more):
            merged.update(style)
        key = tuple(sorted(merged.items()))
        if key not in self._styles:
            self._styles[key] = self.add_format(merged)
        return self._styles[key]

    def sheet(self, name: str, widths: Sequence[float]) -> "Sheet":
        return Sheet(self, self.add_worksheet(name), widths)


class Sheet:
    """Filled from the top, a row at a time. Rows get the height that their wrapped text needs."""

    def __init__(self, book: Book, cells: Worksheet, widths: Sequence[float]) -> None:
        self.book, self.cells, self.widths = book, cells, widths
        self.row = 0
        for column, width in enumerate(widths):
            cells.set_column(column, column, width)
        cells.hide_gridlines(2)
        cells.set_landscape()
        cells.set_paper(9)
        cells.fit_to_pages(1, 0)
        cells.set_margins(0.5, 0.5, 0.5, 0.7)
        cells.set_footer("&L&8&A&R&8&P / &N")

    def add(self, *entries: tuple[Any, Style], lines: int = 1, span: int = 1) -> None:
        """Values with their styles. None and NaN leave a cell empty. The first covers `span` columns."""
        if span > 1:
            self.cells.merge_range(self.row, 0, self.row, span - 1, "", self.book.style(entries[0][1]))
        for column, (value, style) in zip((0, *range(span, span + len(entries) - 1)), entries, strict=True):
            if isinstance(value, str) and value:
                # Not write(), which takes "{=...}" for a formula whatever the options say.
                self.cells.write_string(self.row, column, value, self.book.style(style))
                width = self.widths[column] if column else sum(self.widths[:span])
                lines = max(lines, _lines(value, width, style))
            elif value in (None, "") or not math.isfinite(value):
                self.cells.write_blank(self.row, column, None, self.book.style(style))
            else:
                self.cells.write_number(self.row, column, value, self.book.style(style))
        font_size = entries[0][1].get("font_size", 10)
        self.cells.set_row(self.row, min(lines * LINE_HEIGHT * font_size / 10 + 3, TALLEST_ROW))
        self.row += 1

    def across(self, text: str, style: Style) -> None:
        """A row of one text over all the columns."""
        self.add((text, style), span=len(self.widths))

    def fill_down(self, rows: range, column: int, formula: str, style: Style) -> None:
        """A formula without a stored result in each row, whose number takes the place of "{row}"."""
        look, parts = self.book.style(style), formula.split("{row}")
        for row in (rows[0], rows[-1]):
            self.cells.write_formula(row, column, str(row + 1).join(parts), look, "")
        # write_formula would search every copy for functions newer than Excel 2007: most of the work.
        first = self.cells.table[rows[0]][column]
        for row in rows[1:-1]:
            self.cells.table[row][column] = first._replace(formula=str(row + 1).join(parts))

    def heading(self, title: str, *notes: str) -> None:
        self.across(title, TITLE)
        for note in notes:
            self.across(note, NOTE)

    def skip(self) -> None:
        self.row += 1

    def freeze(self, columns: int = 1, header_rows: int = 1) -> None:
        """Keep the rows so far in view, and print the last of them on every page."""
        self.cells.freeze_panes(self.row, columns)
        self.cells.repeat_rows(self.row - header_rows, self.row - 1)


def _lines(text: str, width: float, style: Style) -> int:
    if not style.get("text_wrap"):
        return 1
    letters = (width - 1.5 * style.get("indent", 0)) * 10 / style.get("font_size", 10)
    letters *= 0.92 if style.get("bold") else 1.05
    return sum(len(wrapped_lines(line, int(letters))) for line in text.split("\n"))
