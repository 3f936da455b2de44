"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from segdash.errors import InputError
from segdash.survey import limits
from segdash.survey.cells import unguard
from segdash.survey.codebook import ReadOptions
from segdash.survey.formats import dialect
from segdash.survey.formats.body import finish_table
from segdash.survey.formats.layout import HEAD_ROWS, Layout, Row, find_layout, is_note
from segdash.survey.table import Column, Reading, Table

_CONTROL = re.compile(rb"[\0-\x08\x0e-\x19]")
_BLOCK_BYTES = 16 << 20
_ROWS_FOR_THREADS = 10_000

csv.field_size_limit(max(csv.field_size_limit(), _BLOCK_BYTES))


def read_delimited(path: Path, options: ReadOptions) -> Table:
    data, encoding = dialect.as_utf8(path.read_bytes(), options.encoding)
    if len(_CONTROL.findall(data, 0, 65536)) > min(len(data), 65536) / 50:
        raise InputError(
            "This is not a text table, a workbook, or an SPSS, Stata or Parquet file. "
            "Save the survey in one of these formats, or choose its encoding."
        )
    # The padding of fixed-width exports, and the mark with which DOS programs end a file.
    data = data.replace(b"\0", b"").removesuffix(b"\x1a")
    separator = options.separator or dialect.find_separator(data)
    head = list(islice(_rows(data, separator), HEAD_ROWS + (options.skip_rows or 0)))
    layout = find_layout([row for row, _, _ in head], options)
    limits.check_shape(0, len(layout.headings))
    _, line, start = head[min(layout.first_row, len(head)) - 1] if layout.first_row else ([], 0, 0)
    sample = [row for row, _, _ in head[layout.first_row :] if row]
    # Small blocks stay in the processor's cache, but each costs some work per column.
    block = min(max(len(layout.headings) * 10_000, 1 << 20), _BLOCK_BYTES)
    try:
        columns = _parse(data, start, separator, layout, sample, block)
    except pa.ArrowInvalid:
        try:
            columns = _parse(_evened(data[start:], line, separator, layout), 0, separator, layout, sample)
        except pa.ArrowInvalid as error:
            raise InputError(
                f"A row is too long to be a respondent ({error}). Check the separator."
            ) from error
    if b'"' in data and data.count(b'"', start) % 2:
        for _ in _rows(data[start:], separator, line):  # raises if a quotation is left open
            pass
    decimal, doubts = (options.decimal, []) if options.decimal else dialect.decimal_mark(columns, separator)
    if decimal != ".":
        columns = [Column(c.heading.but(decimal=decimal), c.values, c.codes) for c in columns]
    if b"'" in data:
        columns = [Column(c.heading, _unguarded(c.values), c.codes) for c in columns]
    if encoding == "cp1252" and not options.encoding:
        doubts += dialect.code_page_question(columns)
    chosen = ReadOptions(encoding=encoding, separator=separator, decimal=decimal)
    return finish_table(columns, layout, Reading(format="CSV", options=chosen, doubts=tuple(doubts)))


def _rows(data: bytes, separator: str, lines_before: int = 0) -> Iterator[tuple[Row, int, int]]:
    """Each row, with the line and the byte at which it ends."""
    end, exhausted = 0, False

    def lines() -> Iterator[str]:
        nonlocal end, exhausted
        for match in dialect.LINE.finditer(data):
            end = match.end()
            yield match[0].decode()
        exhausted = True

    reader = csv.reader(lines(), delimiter=separator)
    line = lines_before
    try:
        for row in reader:
            if exhausted:
                raise csv.Error("the file ends inside it")
            line = lines_before + reader.line_num
            yield row, line, end
    except csv.Error as error:
        raise InputError(
            f"A quotation mark opened in line {line + 1:,} is never closed ({error}). "
            "The file may be cut short: export it again, or correct that line."
        ) from error


def _parse(
    data: bytes, start: int, separator: str, layout: Layout, head: list[Row], block: int = _BLOCK_BYTES
) -> list[Column]:
    """Every cell from the byte `start` on, as text."""
    names = [str(position) for position in range(len(layout.headings))]
    types = dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
    # Ids would be hashed twice: in each block, and again when the blocks are joined.
    for name, cells in zip(names, zip(*head, strict=False), strict=False):
        if len(set(cells)) == len(cells):
            types[name] = pa.string()
    body = pa.py_buffer(data)[start:]
    reading = pa.csv.ReadOptions(column_names=names, block_size=block)
    parsing = pa.csv.ParseOptions(delimiter=separator, newlines_in_values=b'"' in data)
    converting = pa.csv.ConvertOptions(column_types=types, check_utf8=False)
    if not body.size:
        table = pa.schema(types).empty_table()
    else:
        # No row is shorter than its separators, so only a large file has to be counted first.
        if body.size > min(limits.MAX_CELLS, limits.MAX_ROWS * len(names)):
            rows = 0
            for batch in pa.csv.open_csv(pa.BufferReader(body), reading, parsing, converting):
                rows += batch.num_rows
                limits.check_shape(rows, len(names))
        table = pa.csv.read_csv(pa.BufferReader(body), reading, parsing, converting)
    if table.num_rows < _ROWS_FOR_THREADS:
        return list(map(Column.encode, layout.headings, table.columns))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(Column.encode, layout.headings, table.columns))


def _evened(body: bytes, lines_before: int, separator: str, layout: Layout) -> bytes:
    """The rows at the header's width, where that is safe. Otherwise says which line is wrong."""
    width = len(layout.headings)
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator)
    short: list[tuple[int, Row]] = []
    written: dict[int, int] = {}
    last_full, rows, ends_blank = 0, 0, False
    for row, line, _ in _rows(body, separator, lines_before):
        if not any(cell.strip() for cell in row):
            continue
        if any(cell.strip() for cell in row[width:]):
            raise _ragged(line, row, width, "A separator inside an answer needs quotation marks around it.")
        rows += 1
        limits.check_shape(rows, width)
        ends_blank |= not row[-1]
        if len(row) < width:
            short.append((line, row))
            written[line] = out.tell()
        else:
            last_full = line
        writer.writerow((row + [""] * width)[:width])
    while (
        short
        and short[-1][0] > last_full > 0
        and width > 2
        and len(short[-1][1]) == 1
        and is_note(short[-1][1][0])
    ):
        line, (remark,) = short.pop()
        out.truncate(written[line])
        layout.notes.append(f"Passed over 1 row below the respondents: “{remark[:80]}”.")
    # Some programs leave off the empty cells at the end of a row. Then no row ends with one.
    trimmed = not ends_blank and sum(line < last_full for line, _ in short) > 1
    unnamed_tail = all(position in layout.unnamed for _, row in short for position in range(len(row), width))
    if short and not trimmed and not unnamed_tail:
        line, row = short[0]
        cause = "The file may be cut short, or end with a note." if line > last_full else "A cell is missing."
        raise _ragged(line, row, width, cause)
    if short and not unnamed_tail:
        layout.notes.append(
            f"{len(short):,} rows end early, first in line {short[0][0]:,}: the rest is blank."
        )
    return out.getvalue().encode()


def _ragged(line: int, row: Row, width: int, cause: str) -> InputError:
    return InputError(
        f"Line {line:,} (“{' '.join(row)[:40]}…”) has {len(row):,} cells, but the header has {width:,}. "
        f"{cause} Correct or remove that line, or export the file again."
    )


def _unguarded(values: pa.Array) -> pa.Array:
    if not pc.starts_with(values, "'").true_count:
        return values
    return pa.array([unguard(text) for text in values.to_pylist()], pa.string())
