"""The rows below the header that are no respondents."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow.compute as pc

from segdash.errors import InputError
from segdash.survey.cells import key
from segdash.survey.formats.layout import NOTE, Layout, is_note
from segdash.survey.table import Column, Reading, Table

_TOTAL = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|somme|totale|totaal|mean|average|mittelwert|moyenne):?"
)


def finish_table(columns: list[Column], layout: Layout, reading: Reading) -> Table:
    """Passes over what is no respondent, with a note, and over columns with neither a name nor a cell."""
    columns = [c for i, c in enumerate(columns) if i not in layout.unnamed or not _empty_values(c).all()]
    count = len(columns[0].codes) if columns else 0
    keep = np.ones(count, bool)
    notes = [*layout.notes, *reading.notes]

    def pass_over(rows: np.ndarray, what: str) -> None:
        if len(rows):
            keep[rows] = False
            notes.append(f"Passed over {len(rows):,} {what}.")

    pass_over(_rows_where(columns, map(_empty_values, columns), count), "empty row(s)")
    # A tick box holds its own name, so only a column of ids or numbers tells a header from a respondent.
    if len(columns) > 1 and any(len(column.values) > 3 for column in columns):
        named = (np.asarray(pc.equal(column.values, column.name)) for column in columns)
        pass_over(_rows_where(columns, named, count), "repeat(s) of the header row")
    for row in np.flatnonzero(keep)[:-4:-1] if len(columns) > 1 else ():
        if not (title := _footer(columns, row)):
            break
        pass_over(np.array([row]), f"row below the respondents: “{title[:80]}”")
    if not keep.any():
        raise InputError("The file has a header but no respondents. Export it again with the responses.")
    if not keep.all():
        columns = [column.rows(keep) for column in columns]
    options = reading.options.but(skip_rows=layout.skip_rows, header_rows=layout.header_rows)
    return Table.of(columns, reading.but(layout=layout.tool, options=options, notes=tuple(notes)))


def _empty_values(column: Column) -> np.ndarray:
    return np.asarray(pc.equal(pc.utf8_trim_whitespace(column.values), ""))


def _rows_where(columns: list[Column], hits: Iterable[np.ndarray], count: int) -> np.ndarray:
    """The rows in which every column has one of its marked values."""
    rows = np.arange(count)
    for column, marked in zip(columns, hits, strict=True):
        rows = rows[marked[column.codes[rows]]] if marked.any() else rows[:0]
        if not len(rows):
            break
    return rows


def _footer(columns: list[Column], row: int) -> str:
    """The title of a row of totals or a note: a word that its column holds nowhere else, and only numbers."""
    filled = ((c, text) for c in columns if (text := c.values[c.codes[row]].as_py().strip()))
    column, title = next(filled)
    titled = _TOTAL.fullmatch(key(title)) or NOTE.fullmatch(key(title))
    if column.counts[column.codes[row]] > 1 or not (titled or is_note(title)):
        return ""
    others = [other for other, _ in filled]
    if not titled:
        # A lone sentence is a remark where the column holds ids or codes, and an answer among sentences.
        alone = not others and column is columns[0] and len(columns) > 2
        return (
            title
            if alone and sum(map(is_note, column.texts(np.arange(len(column.values))[-200:]))) <= 3
            else ""
        )
    # "Average" may be a rating, so it must stand among ids or numbers, or beside unheard-of values.
    if any(np.isnan(other.numbers[other.codes[row]]) for other in others):
        return ""
    unique = len(column.values) > len(column.codes) / 2 or np.isnan(column.numbers).sum() <= 2 < len(
        column.values
    )
    unheard_of = sum(other.counts[other.codes[row]] == 1 for other in others) > len(others) / 2
    return title if not others or (len(column.codes) > 10 and (unique or unheard_of)) else ""
