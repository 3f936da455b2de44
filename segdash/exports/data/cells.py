"""A column's distinct values as CSV and Excel show them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from segdash.exports.data.columns import SEGMENT
from segdash.progress import Progress
from segdash.survey.codebook import NUMERIC, Variable
from segdash.survey.survey import Survey
from segdash.survey.table import Column

CELLS_AT_ONCE = 1_000_000
# No leading zero, and no more digits than a spreadsheet keeps.
_PLAIN_NUMBER = r"^-?(0|[1-9]\d{0,14})(\.\d+)?$"


@dataclass(frozen=True)
class Cells:
    column: Column
    variable: Variable | None
    """None for a multi-select column, which holds several."""
    texts: pa.Array
    numbers: np.ndarray
    """NaN for a value that must stay text."""


def headers(survey: Survey) -> list[str]:
    """The names. A column named only by its item, under a second header row, gets its question back."""
    headings = [column.heading for column in survey.table.columns.values()]
    worded = [h.label if h.stem and h.name.startswith(h.item or h.label) else h.name for h in headings]
    uses = Counter(worded)
    return [text if uses[text] == 1 else heading.name for text, heading in zip(worded, headings, strict=True)]


def spreadsheet_cells(survey: Survey) -> Iterator[Cells]:
    variables = {variable.column: variable for variable in survey.variables if not variable.separator}
    for column in survey.table.columns.values():
        variable = variables.get(column.name)
        yield Cells(column, variable, *_texts_and_numbers(column, variable))


def joined_rows(
    columns: list[tuple[pa.Array, np.ndarray]], separator: str, empty: str, progress: Progress
) -> Iterator[tuple[int, list[str]]]:
    """Blocks of rows and where each starts, from every column's spelled values and its codes."""
    count, step = len(columns[0][1]), max(CELLS_AT_ONCE // len(columns), 1)
    pieces = pa.concat_arrays([part for spelled, _ in columns for part in (pa.array([empty]), spelled)])
    # Each column's values follow an empty piece, to which the code -1 points.
    firsts = np.cumsum([1, *(len(spelled) + 1 for spelled, _ in columns[:-1])])
    pieces, joint = pieces.cast(pa.large_string()), pa.scalar(separator, pa.large_string())
    for start in range(0, count, step):
        progress(start / count, "Writing the rows")
        block = np.column_stack([codes[start : start + step] for _, codes in columns]) + firsts
        rows = pa.LargeListArray.from_arrays(
            np.arange(len(block) + 1) * len(columns), pieces.take(block.ravel())
        )
        yield start, pc.binary_join(rows, joint).to_pylist()


def _texts_and_numbers(column: Column, variable: Variable | None) -> tuple[pa.Array, np.ndarray]:
    labels = column.heading.value_labels
    # Neither format has value labels, so a fully labelled column shows its labels in place of codes.
    if labels and column.name != SEGMENT and not (variable and variable.kind in NUMERIC):
        keys, absent = column.value_keys(), {"", *(variable.missing if variable else ())}
        if len(set(labels.values())) == len(labels) and set(keys) <= {*labels, *absent}:
            shown = [labels.get(key, text) for key, text in zip(keys, column.texts(), strict=True)]
            return pa.array(shown, pa.string()), np.where(np.isin(keys, [*labels]), np.nan, column.numbers)
    if not column.is_text:
        whole = pa.types.is_integer(column.values.type)
        texts = column.values.cast(pa.string()) if whole else pa.array(column.texts(), pa.string())
        return texts, np.where(np.abs(column.numbers) < 1e15, column.numbers, np.nan)

    texts = column.values.cast(pa.string())
    if variable and variable.kind in NUMERIC:
        numbers = column.numbers
    else:
        plain = pc.match_substring_regex(texts, _PLAIN_NUMBER).to_numpy(zero_copy_only=False)
        numbers = np.where(plain, column.numbers, np.nan)
    if column.heading.decimal != "." and variable and variable.analysable:
        # One file has one decimal mark, and the added columns use the point.
        respelled = pa.array(column.numbers, from_pandas=True).cast(pa.string())
        marked = pc.match_substring_regex(texts, r"[.,]")
        return pc.coalesce(pc.if_else(marked, respelled, None), texts), column.numbers
    return texts, numbers
