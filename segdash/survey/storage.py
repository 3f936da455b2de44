"""A raw table on disk: Parquet for the cells, JSON for what the file said about them."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from segdash.errors import InputError
from segdash.survey.codebook import Codebook, Frozen
from segdash.survey.survey import Survey
from segdash.survey.table import Column, Heading, Reading, Table

FORMAT_VERSION = 1


class _About(Frozen):
    version: int = FORMAT_VERSION
    reading: Reading
    headings: tuple[Heading, ...]


def save_table(survey: Survey, folder: Path) -> None:
    """Writes cells.parquet, values.parquet and table.json. The codebook is the caller's to keep."""
    folder.mkdir(parents=True, exist_ok=True)
    columns = list(survey.table.columns.values())
    names = [str(position) for position in range(len(columns))]
    cells = pa.table([column.codes for column in columns], names)
    values = pa.table([pa.LargeListArray.from_arrays([0, len(c.values)], c.values) for c in columns], names)
    pq.write_table(cells, folder / "cells.parquet", write_statistics=False)
    pq.write_table(values, folder / "values.parquet", write_statistics=False, use_dictionary=False)
    about = _About(reading=survey.table.reading, headings=tuple(column.heading for column in columns))
    (folder / "table.json").write_text(about.model_dump_json(exclude_defaults=False), encoding="utf-8")


def load_survey(folder: Path, codebook: Codebook) -> Survey:
    about = _About.model_validate_json((folder / "table.json").read_bytes())
    if about.version > FORMAT_VERSION:
        raise InputError("This project was saved by a newer segdash. Update segdash to open it.")
    cells = pq.ParquetFile(folder / "cells.parquet").read()
    values = pq.ParquetFile(folder / "values.parquet").read()
    columns = [
        Column(heading, distinct[0].values, codes.to_numpy())
        for heading, distinct, codes in zip(about.headings, values.columns, cells.columns, strict=True)
    ]
    return Survey(Table.of(columns, about.reading), codebook)
