"""The rows on one sheet, and what their columns mean on another."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.worksheet import Worksheet

from segdash.errors import InputError
from segdash.exports.data.cells import Cells, headers, spreadsheet_cells
from segdash.exports.workbooks.book import HEAD, LABEL, Book
from segdash.progress import Progress
from segdash.survey.cells import key
from segdash.survey.survey import Survey

MOST_ROWS, MOST_COLUMNS, MOST_LETTERS = 1_048_575, 16_384, 32_767
ROWS_AT_ONCE = 2000
WIDEST_COLUMN = 44

Entry = tuple[Callable[..., int], Any] | None


def write_xlsx(survey: Survey, path: Path, progress: Progress) -> None:
    if len(survey) > MOST_ROWS or len(survey.table.columns) > MOST_COLUMNS:
        raise InputError(
            f"An Excel sheet holds {MOST_ROWS:,} rows of {MOST_COLUMNS:,} columns, and this survey is "
            "larger. Export it as CSV or SPSS."
        )
    columns, titles = list(spreadsheet_cells(survey)), headers(survey)
    options = {"default_date_format": "yyyy-mm-dd hh:mm:ss", "remove_timezone": True, "use_zip64": True}
    with Book(path, constant_memory=True, tmpdir=path.parent, **options) as book:
        sheet = book.sheet("Data", list(map(_width, titles, columns)))
        sheet.add(*((title, HEAD) for title in titles))
        sheet.freeze(columns=0)
        sheet.cells.hide_gridlines(1)
        sheet.cells.fit_to_pages(0, 0)
        sheet.cells.autofilter(0, 0, len(survey), len(columns) - 1)
        entries = [_entries(cells, sheet.cells) for cells in columns]
        for start in range(0, len(survey), ROWS_AT_ONCE):
            progress(0.8 * start / len(survey), "Writing the rows")
            block = [cells.column.codes[start : start + ROWS_AT_ONCE].tolist() for cells in columns]
            for row, codes in enumerate(zip(*block, strict=True), start + 1):
                for column, code in enumerate(codes):
                    if entry := entries[column][code]:
                        entry[0](row, column, entry[1])
        _add_codebook(book, titles, columns)
        progress(0.8, "Packing the workbook")


def _width(title: str, cells: Cells) -> int:
    longest = pc.max(pc.utf8_length(cells.texts)).as_py() or 0
    return min(
        max(len(title) + 5, longest + 2, 20 * pa.types.is_timestamp(cells.column.values.type)), WIDEST_COLUMN
    )


def _entries(cells: Cells, sheet: Worksheet) -> list[Entry]:
    """How to write each distinct value. The last entry is the empty cell's."""
    if pa.types.is_timestamp(cells.column.values.type):
        moments: list[date] = cells.column.values.to_pylist()
        return [*((sheet.write_datetime, moment) for moment in moments), None]
    entries: list[Entry] = []
    for text, number in zip(cells.texts.to_pylist(), cells.numbers.tolist(), strict=True):
        if len(text) > MOST_LETTERS:
            raise InputError(
                f"An answer in “{cells.column.name}” is longer than the {MOST_LETTERS:,} letters that an "
                "Excel cell holds. Export the data as CSV."
            )
        if number == number:
            entries.append((sheet.write_number, number))
        else:
            entries.append((sheet.write_string, text) if text else None)
    return [*entries, None]


def _add_codebook(book: Book, titles: list[str], columns: list[Cells]) -> None:
    sheet = book.sheet("Codebook", [36, 60, 50, 22])
    sheet.add(*((title, HEAD) for title in ("Column", "Label", "Answers", "Missing codes")))
    sheet.freeze(columns=0)
    for title, cells in zip(titles, columns, strict=True):
        heading, variable = cells.column.heading, cells.variable
        coded = zip(variable.codes, variable.answers, strict=False) if variable else ()
        labels = heading.value_labels or {", ".join(codes) or "blank": answer for codes, answer in coded}
        answers = [label if code == key(label) else f"{code} = {label}" for code, label in labels.items()]
        missing = dict.fromkeys((*heading.missing, *(variable.missing if variable else ())))
        ranges = [f"{low:g} to {high:g}" for low, high in heading.missing_ranges]
        label = variable.label if variable else heading.label
        row = (title, label, "; ".join(answers), "; ".join([*missing, *ranges]))
        sheet.add(*((text, LABEL) for text in row))
