"""Puts the respondents' rows into a finished workbook.

XlsxWriter spends Python calls on every cell. Here each distinct value is spelled once, as for CSV.
"""

import re
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.utility import xl_rowcol_to_cell

from segdash.exports.data.cells import Cells, joined_rows
from segdash.progress import Progress

_SHEET = "xl/worksheets/sheet1.xml"
_EMPTY = "<c/>"
# What XML cannot hold is written as _xHHHH_, and so is the underscore of text that looks like that.
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_DAY_OF_1970, _MICROSECONDS_A_DAY = 25_569, 86_400e6


def copy_with_rows(book: Path, path: Path, columns: list[Cells], date_style: int, progress: Progress) -> None:
    """The first sheet of `book` holds the header alone. `date_style` is the number of one of its formats."""
    pieces = [(_elements(cells, date_style), cells.column.codes) for cells in columns]
    count = len(columns[0].column.codes)
    widest_row = sum(pc.max(pc.binary_length(elements)).as_py() or 0 for elements, _ in pieces)
    with (
        zipfile.ZipFile(book) as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            if name != _SHEET:
                target.writestr(name, source.read(name))
        head, end, tail = source.read(_SHEET).decode().partition("</sheetData>")
        extent = f'<dimension ref="A1:{xl_rowcol_to_cell(count, len(columns) - 1)}"/>'
        # Older programs cannot open Zip64, so it is kept for sheets that may need it.
        with target.open(_SHEET, "w", force_zip64=count * (widest_row + 100) > 2e9) as sheet:
            sheet.write(re.sub("<dimension [^>]*>", extent, head, count=1).encode())
            for start, rows in joined_rows(pieces, "", _EMPTY, progress):
                sheet.write(
                    "".join(f'<row r="{n}">{row}</row>' for n, row in enumerate(rows, start + 2)).encode()
                )
            sheet.write((end + tail).encode())


def _elements(cells: Cells, date_style: int) -> pa.Array:
    values = cells.column.values
    if pa.types.is_timestamp(values.type):
        days = values.cast(pa.int64()).to_numpy() / _MICROSECONDS_A_DAY + _DAY_OF_1970
        # Excel's calendar is right only from March 1900, its day 61.
        numbers, style = [day if day >= 61 else float("nan") for day in days.tolist()], f' s="{date_style}"'
    else:
        numbers, style = cells.numbers.tolist(), ""
    elements = [
        f"<c{style}><v>{repr(number).removesuffix('.0')}</v></c>" if number == number else _text_element(text)
        for text, number in zip(cells.texts.to_pylist(), numbers, strict=True)
    ]
    return pa.array(elements, pa.string())


def _text_element(text: str) -> str:
    if not text:
        return _EMPTY
    spaced = ' xml:space="preserve"' if text != text.strip() else ""
    text = _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", escape(text))
    return f'<c t="inlineStr"><is><t{spaced}>{text}</t></is></c>'
