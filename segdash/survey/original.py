"""The uploaded table, in the shapes that a CSV, workbook or SPSS writer takes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from segdash.survey.cells import as_number
from segdash.survey.codebook import Variable
from segdash.survey.survey import Survey
from segdash.survey.table import Column


@dataclass(frozen=True)
class Original:
    frame: pd.DataFrame  # numbers as float64, dates of typed files as datetime64, all else as text
    labels: dict[str, str]
    value_labels: dict[str, dict[Any, str]]
    missing_ranges: dict[str, list[Any]]  # single values, or {"lo": …, "hi": …}
    measures: dict[str, str]


def original(survey: Survey, coded: bool) -> Original:
    cells: dict[str, Any] = {}
    labels, value_labels, missing, measures = {}, {}, {}, {}
    for name, column in survey.table.columns.items():
        variable, heading = survey.variable(name), column.heading
        numeric = _is_numbers(column, variable)
        spelled = (
            {}
            if numeric or not variable.categorical
            else dict(zip(column.value_keys(), column.texts(), strict=True))
        )
        named = {code: label for code, label in heading.value_labels.items() if not heading.typed}
        # A lone code 1 would look like a tick box.
        if coded and not numeric and not named and len(variable.answers) > 1 and not variable.tick:
            cells[name], value_labels[name], missing[name] = _coded(column, variable)
        else:
            cells[name] = column.spread(column.numbers, np.nan) if numeric else _as_read(column)
            value: Any = as_number if numeric else spelled.get
            # The label of an answer that nobody gave has no spelling but its key.
            labelled = {(as_number(c) if numeric else spelled.get(c, c)): label for c, label in named.items()}
            value_labels[name] = {code: label for code, label in labelled.items() if code is not None}
            ranges = heading.missing_ranges if numeric else ()
            singles = [single for single in map(value, variable.missing) if single is not None]
            singles = [single for single in singles if not any(low <= single <= high for low, high in ranges)]
            missing[name] = [*({"lo": low, "hi": high} for low, high in ranges), *singles]
        labels[name] = variable.label if variable.label != name else ""
        measures[name] = variable.measure
    return Original(
        pd.DataFrame(cells, copy=False),
        {name: label for name, label in labels.items() if label},
        {name: named for name, named in value_labels.items() if named},
        {name: codes for name, codes in missing.items() if codes},
        measures,
    )


def _is_numbers(column: Column, variable: Variable) -> bool:
    """Only where writing numbers loses nothing: no leading zero, no 16th digit, no word."""
    numbers = column.numbers[~column.blank]
    if column.is_numeric:
        return bool((np.abs(np.nan_to_num(numbers)) < 2**53).all()) or column.values.type == "double"
    if variable.kind in ("id", "text", "date") or np.isnan(numbers).any() or not len(numbers):
        return False
    return not variable.categorical or not any(
        answer[:1] == "0" and answer[1:2].isdigit() for answer in variable.answers
    )


def _as_read(column: Column) -> Any:
    values = column.values.cast("string") if column.is_numeric else column.values
    return values.take(np.ma.masked_less(column.codes, 0)).to_pandas()


def _coded(column: Column, variable: Variable) -> tuple[np.ndarray, dict[Any, str], list[Any]]:
    first = 0 if variable.kind == "binary" else 1
    code_of = {code: float(index + first) for index, codes in enumerate(variable.codes) for code in codes}
    labels = {float(index + first): answer for index, answer in enumerate(variable.answers)}
    declared: list[float] = []
    for code, text, blank in zip(column.value_keys(), column.texts(), column.blank, strict=True):
        if code not in code_of and not blank:  # "Don't know" keeps its words, under a missing code
            declared.append(-1.0 - len(declared))
            code_of[code], labels[declared[-1]] = declared[-1], text
    numbers = np.array([code_of.get(code, np.nan) for code in column.value_keys()])
    ranges = [{"lo": declared[-1], "hi": -1.0}] if len(declared) > 1 else declared
    return column.spread(numbers, np.nan), labels, list(ranges)
