"""The rows on one sheet, and what their columns mean on another."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc

from segdash.errors import InputError
from segdash.exports.data.cells import Cells, headers, spreadsheet_cells
from segdash.exports.data.sheet_rows import copy_with_rows
from segdash.exports.workbooks.book import HEAD, LABEL, Book
from segdash.progress import Progress
from segdash.survey.formats import codebook_sheet
from segdash.survey.survey import Survey

MOST_ROWS, MOST_COLUMNS, MOST_LETTERS = 1_048_575, 16_384, 32_767
WIDEST_COLUMN = 44


def write_xlsx(survey: Survey, path: Path, progress: Progress) -> None:
    if len(survey) > MOST_ROWS or len(survey.table.columns) > MOST_COLUMNS:
        raise InputError(
            f"An Excel sheet holds {MOST_ROWS:,} rows of {MOST_COLUMNS:,} columns, and this survey is "
            "larger. Export it as CSV or SPSS."
        )
    columns, titles = list(spreadsheet_cells(survey)), headers(survey)
    widths = list(map(_width, titles, columns))
    with TemporaryDirectory(dir=path.parent) as folder:
        without_rows = Path(folder, "book.xlsx")
        with Book(without_rows, in_memory=True) as book:
            sheet = book.sheet("Data", widths)
            sheet.add(*((title, HEAD) for title in titles))
            sheet.freeze(columns=0)
            sheet.cells.hide_gridlines(1)
            sheet.cells.fit_to_pages(0, 0)
            sheet.cells.autofilter(0, 0, len(survey), len(columns) - 1)
            dates = book.style(num_format="yyyy-mm-dd hh:mm:ss")
            for position, cells in enumerate(columns):
                if pa.types.is_timestamp(cells.column.values.type):
                    sheet.cells.set_column(position, position, widths[position], dates)
            _add_codebook(book, titles, columns)
        copy_with_rows(without_rows, path, columns, dates.xf_index, progress)


def _width(title: str, cells: Cells) -> int:
    longest = pc.max(pc.utf8_length(cells.texts)).as_py() or 0
    if longest > MOST_LETTERS:
        raise InputError(
            f"An answer in “{cells.column.name}” is longer than the {MOST_LETTERS:,} letters that an "
            "Excel cell holds. Export the data as CSV."
        )
    return min(max(len(title) + 5, longest + 2), WIDEST_COLUMN)


def _add_codebook(book: Book, titles: list[str], columns: list[Cells]) -> None:
    sheet = book.sheet(codebook_sheet.SHEET, [36, 60, 50, 22, 12])
    sheet.add(*((title, HEAD) for title in codebook_sheet.TITLES))
    sheet.freeze(columns=0)
    for title, cells in zip(titles, columns, strict=True):
        row = codebook_sheet.codebook_row(title, cells.column.heading, cells.variable)
        sheet.add(*((text, LABEL) for text in row))
