"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from segdash.errors import InputError
from segdash.survey import limits
from segdash.survey.cells import number_text
from segdash.survey.codebook import ReadOptions
from segdash.survey.formats import codebook_sheet
from segdash.survey.formats.body import finish_table
from segdash.survey.formats.extent import check_archive
from segdash.survey.formats.layout import HEAD_ROWS, find_layout
from segdash.survey.table import Column, Heading, Reading, Table

_ROWS_AT_ONCE = 128
_NOT_DATA = re.compile(
    r"read ?me|notes?|info\w*|cover|contents|code ?book|data ?map|legend\w*|labels|variables", re.I
)


def read_workbook(path: Path, options: ReadOptions) -> Table:
    try:
        if zipfile.is_zipfile(path):
            check_archive(path)
        # From a stream, the format is told by content and not by the file's name.
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if options.sheet is not None and options.sheet not in names:
            raise InputError(
                f"The workbook has no sheet “{options.sheet}”. Its sheets are: {', '.join(names)}."
            )
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        sheet = _data_sheet(book, [options.sheet] if options.sheet else visible or list(names))
        limits.check_shape(sheet.end[0], sheet.end[1] + 1, limits.MAX_SHEET_CELLS)
        rows = sheet.to_python(skip_empty_area=False)
        codebook = _codebook(book) if codebook_sheet.SHEET in set(names) - {sheet.name} else []
    except (CalamineError, zipfile.BadZipFile, zlib.error, ExpatError, OSError, EOFError) as error:
        raise InputError(
            f"The workbook cannot be opened ({error}). It may be cut short, protected by a password, "
            "or another kind of file. Save it again from your spreadsheet program."
        ) from error
    # A table may begin some columns in.
    rows = [row[sheet.start[1] :] for row in rows] if sheet.start[1] else rows
    head = [[_text(cell) for cell in row] for row in rows[: HEAD_ROWS + (options.skip_rows or 0)]]
    layout = find_layout(head, options)
    decimal = options.decimal or "."
    columns = _columns(
        [heading.but(decimal=decimal) for heading in layout.headings], rows[layout.first_row :]
    )
    doubts = []
    if len(visible) > 1 + bool(codebook) and options.sheet is None:
        doubts.append(
            f"Are the respondents on the sheet “{sheet.name}”? It is the only one of {len(names)} that was "
            "read."
        )
    chosen = ReadOptions(sheet=sheet.name, decimal=decimal)
    notes = [f"Labels and missing codes are those on the sheet “{codebook_sheet.SHEET}”."] if codebook else []
    reading = Reading(
        format="workbook", options=chosen, sheets=names, notes=tuple(notes), doubts=tuple(doubts)
    )
    table = finish_table(columns, layout, reading)
    return Table.of(codebook_sheet.with_codebook(table.columns.values(), codebook), table.reading)


def _codebook(book: CalamineWorkbook) -> list[list[str]]:
    """No rows, unless it is the sheet that an export wrote."""
    sheet = book.get_sheet_by_name(codebook_sheet.SHEET, load_merged_cells=False)
    rows = [[_text(cell) for cell in row] for row in sheet.to_python(nrows=limits.MAX_COLUMNS + 1)]
    return rows if codebook_sheet.is_codebook(rows) else []


def _data_sheet(book: CalamineWorkbook, names: list[str]) -> Any:
    """The first sheet that is more than a cover page or a list of the variables."""
    sheets = [
        sheet for name in names if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).height
    ]
    if not sheets:
        raise InputError(
            "The sheet is empty. Choose the sheet with the respondents, or export the survey again."
        )
    tables = [sheet for sheet in sheets if not _NOT_DATA.fullmatch(sheet.name)] or sheets
    widest = max(sheet.width for sheet in tables)
    return next((sheet for sheet in tables if sheet.height > 1 and sheet.width > widest / 2), tables[0])


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return number_text(cell) if isinstance(cell, float) else str(cell)


def _columns(headings: list[Heading], rows: list[list[object]]) -> list[Column]:
    """A few rows at a time, which stay in the processor's cache. Each distinct value is spelled once."""
    places: list[dict[object, int]] = [defaultdict(count().__next__) for _ in headings]
    codes = np.empty((len(headings), len(rows)), np.int32)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        block = zip(*rows[start : start + _ROWS_AT_ONCE], strict=True)
        for known, coded, cells in zip(places, codes, block, strict=False):
            # True would be taken for 1.0.
            keys = map(_text, cells) if bool in set(map(type, cells)) else cells
            coded[start : start + len(cells)] = list(map(known.__getitem__, keys))
    spelled = (pa.array(list(map(_text, known)), pa.string()) for known in places)
    distinct = map(Column.encode, headings, spelled)
    return [Column(c.heading, c.values, c.codes[coded]) for c, coded in zip(distinct, codes, strict=True)]
