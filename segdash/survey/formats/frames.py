"""Typed tables: pandas frames and Parquet files."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from segdash.errors import InputError
from segdash.survey import limits
from segdash.survey.table import Column, Heading, Reading, Table, unique_name

if TYPE_CHECKING:
    import pandas as pd


def table_from_frame(frame: "pd.DataFrame") -> Table:
    if 0 in frame.shape:
        raise InputError("The table is empty. It needs a row per respondent and a column per variable.")
    taken: set[str] = set()
    columns = [
        typed_column(Heading(name=unique_name(str(name), taken)), series_cells(series))
        for name, series in frame.items()
    ]
    return Table.of(columns, Reading())


def series_cells(series: "pd.Series") -> pa.Array:
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # mixed Python objects
        return pa.array(series.astype("string"), from_pandas=True)


def read_parquet(path: Path) -> Table:
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            about = file.metadata
            limits.check_shape(about.num_rows, about.num_columns)
            limits.check_expansion(
                sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
            )
            schema = file.schema_arrow
        # Read as dictionaries, a long text that is repeated a million times is held once.
        texts = [f.name for f in schema if f.type in (pa.string(), pa.large_string())]
        with pq.ParquetFile(path, read_dictionary=texts) as file:
            table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"The Parquet file is damaged or cut short ({error}). Export it again.") from error
    if not table.num_rows or not table.num_columns:
        raise InputError("The Parquet file holds no respondents. Export it again with its rows.")
    taken: set[str] = set()
    columns = [
        typed_column(Heading(name=unique_name(f.name, taken)), cells, pa.types.is_dictionary(f.type))
        for f, cells in zip(schema, table.columns, strict=True)
    ]
    return Table.of(columns, Reading(format="Parquet"))


def typed_column(heading: Heading, cells: pa.Array | pa.ChunkedArray, categories: bool = True) -> Column:
    """`categories` says that a dictionary is a declared list of answers, not just a way of storing them."""
    if not pa.types.is_dictionary(cells.type):
        return Column.encode(heading, _plain(cells))
    column = Column.encode(heading, cells)
    column = Column(heading, _plain(column.values), column.codes)
    if not categories:
        return column
    declared = heading.but(
        measure="ordinal" if cells.type.ordered else "nominal",
        typed=True,
        value_labels=dict(zip(column.value_keys(), column.texts(), strict=True)),
    )
    return Column(declared, column.values, column.codes)


def _plain(cells: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """As strings, 64-bit numbers or timestamps."""
    kind, types = cells.type, pa.types
    if types.is_boolean(kind):
        return pc.if_else(cells, "TRUE", "FALSE")
    if types.is_floating(kind) or types.is_decimal(kind):
        cells = cells.cast(pa.float64())
        return pc.if_else(pc.is_nan(cells), None, cells) if pc.any(pc.is_nan(cells)).as_py() else cells
    if types.is_integer(kind):
        return cells
    if types.is_timestamp(kind) or types.is_date(kind):
        return cells.cast(pa.timestamp("us"), safe=False)
    if types.is_string(kind) or types.is_large_string(kind):
        return cells
    return pa.array([_text(value) for value in cells.to_pylist()], pa.string())


def _text(value: object) -> str | None:
    if isinstance(value, list | np.ndarray):  # a multi-select, as a list of the chosen options
        return ";".join(map(str, value))
    return None if value is None else str(value)
