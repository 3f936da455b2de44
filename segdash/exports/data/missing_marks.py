"""CSV cannot declare a code missing, so where the reader would guess otherwise, the cells are marked."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from segdash.exports.data.cells import Cells
from segdash.exports.data.columns import SEGMENT
from segdash.survey.propose.survey import propose_survey
from segdash.survey.propose.words import MISSING_MARK
from segdash.survey.table import Column, Heading, Reading, Table


def marked_texts(columns: list[Cells]) -> dict[str, pa.Array]:
    """The distinct values of those columns that need marks, by name."""
    missing = {cells.column.name: _missing_values(cells) for cells in columns}
    plain = [
        Column(Heading(name=cells.column.name), cells.texts, cells.column.codes)
        for cells in columns
        if missing[cells.column.name].any()
    ]
    if not plain:
        return {}
    read_back, texts = propose_survey(Table.of(plain, Reading())), {}
    for column in plain:
        absent = missing[column.name]
        if (np.isnan(read_back.values(column.name)) != column.spread(absent | column.blank, True)).any():
            marked = pc.binary_join_element_wise(f"{MISSING_MARK} (", column.values, ")", "")
            texts[column.name] = pc.if_else(absent, marked, column.values)
    return texts


def _missing_values(cells: Cells) -> np.ndarray:
    """Which distinct values are missing by the labels and declarations that CSV leaves behind."""
    column, heading = cells.column, cells.column.heading
    declares = heading.missing or heading.missing_ranges or heading.value_labels
    if not declares or not cells.variable or not cells.variable.missing or column.name == SEGMENT:
        return np.zeros(len(column.values), bool)
    return np.isin(column.value_keys(), cells.variable.missing) & (column.counts > 0) & ~column.blank
