"""CSV that a spreadsheet opens without running any of it."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from segdash.exports.data.cells import Cells, headers, joined_rows, spreadsheet_cells
from segdash.exports.data.columns import SEGMENT
from segdash.progress import Progress
from segdash.survey.propose.survey import propose_survey
from segdash.survey.propose.words import MISSING_MARK
from segdash.survey.survey import Survey
from segdash.survey.table import Column, Heading, Reading, Table

_FORMULA = r"^'*[=+\-@\t\r]"
_NUMBER = r"^[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?$"


def write_csv(survey: Survey, path: Path, progress: Progress) -> None:
    """Each distinct value is escaped once, and rows are joined from those pieces."""
    header = _fields(pa.array(headers(survey), pa.string()))
    shown = list(spreadsheet_cells(survey))
    columns = [
        (_fields(texts), cells.column.codes)
        for cells, texts in zip(shown, _with_missing_marked(shown), strict=True)
    ]
    plain = all(not pc.invert(pc.string_is_ascii(f)).true_count for f in (header, *(f for f, _ in columns)))
    # Excel reads UTF-8 only after a byte order mark.
    with open(path, "w", encoding="ascii" if plain else "utf-8-sig", newline="") as file:
        file.write(",".join(header.to_pylist()) + "\r\n")
        for _, rows in joined_rows(columns, ",", "", progress):
            file.write("\r\n".join(rows) + "\r\n")


def _with_missing_marked(columns: list[Cells]) -> list[pa.Array]:
    """CSV cannot declare a code missing, so one that would be read as an answer is marked in its cell."""
    texts = {cells.column.name: cells.texts for cells in columns}
    absent = {cells.column.name: missing for cells in columns if (missing := _missing_values(cells)).any()}
    unlabelled = [
        Column(Heading(name=cells.column.name), cells.texts, cells.column.codes)
        for cells in columns
        if cells.column.name in absent
    ]
    if unlabelled:
        read_back = propose_survey(Table.of(unlabelled, Reading()))
        for column in unlabelled:
            answered = np.zeros(len(column.values) + 1, bool)
            answered[column.codes[~np.isnan(read_back.values(column.name))]] = True
            if (answered[:-1] & absent[column.name]).any():
                marked = pc.binary_join_element_wise(f"{MISSING_MARK} (", column.values, ")", "")
                texts[column.name] = pc.if_else(absent[column.name], marked, column.values)
    return list(texts.values())


def _missing_values(cells: Cells) -> np.ndarray:
    """Which distinct values are missing by the labels and declarations that CSV leaves behind."""
    column, heading = cells.column, cells.column.heading
    declares = heading.missing or heading.missing_ranges or heading.value_labels
    if not declares or not cells.variable or not cells.variable.missing or column.name == SEGMENT:
        return np.zeros(len(column.values), bool)
    return np.isin(column.value_keys(), cells.variable.missing) & (column.counts > 0) & ~column.blank


def _fields(texts: pa.Array) -> pa.Array:
    """Text that would be a formula gets a leading apostrophe, which the reader takes off again."""
    risky = pc.and_not(pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _NUMBER))
    texts = pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(texts, r'[",;\t\r\n]'), quoted, texts)
