"""Measures a zipped workbook before it is opened.

The library fills the whole rectangle around a sheet's cells, so a tiny file with one cell in the far
corner would take all memory.
"""

import re
import zipfile
from pathlib import Path
from typing import IO
from xml.parsers import expat

from segdash.survey import limits

_CELL_REFERENCE = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d+)"[^>/]*>')


def check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        limits.check_expansion(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if name == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as sheet:
                    (_check_open_document if name == "content.xml" else _check_excel)(sheet)


def _check_excel(sheet: IO[bytes]) -> None:
    height = width = filled = 0
    while block := sheet.read(1 << 22):
        cells = _CELL_REFERENCE.findall(block)
        height = max(height, int(cells[-1][1])) if cells else height
        width = max([width, *map(_column_number, {letters for letters, _ in cells})])
        limits.check_shape(height, width, limits.MAX_SHEET_CELLS)
        filled += block.count(b"</c>")  # a cell need not give its place
        limits.check_cells(filled, limits.MAX_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_open_document(content: IO[bytes]) -> None:
    """One element may stand for any number of equal rows or cells."""
    row = column = width = 0

    def repeats(attributes: dict[str, str], what: str) -> int:
        count = attributes.get(f"table:number-{what}-repeated", "1")
        return int(count[:18]) if count.isdecimal() else 1

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, width
        if tag == "table:table":
            row = width = 0
        elif tag == "table:table-row":
            row, column = row + repeats(attributes, "rows"), 0
        elif tag.endswith("table-cell"):
            column += repeats(attributes, "columns")
            if any("value" in name or "formula" in name for name in attributes):
                width = max(width, column)
                limits.check_shape(row, width, limits.MAX_SHEET_CELLS)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.ParseFile(content)
