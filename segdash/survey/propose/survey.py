"""A codebook for a raw table."""

import numpy as np

from segdash.survey.codebook import Codebook, ReadOptions, Variable
from segdash.survey.survey import Survey
from segdash.survey.table import Column, Table


def propose_survey(table: Table, options: ReadOptions | None = None) -> Survey:
    variables = tuple(_variable(column) for column in table.columns.values())
    return Survey(table, Codebook(options=options or ReadOptions(), variables=variables))


def _variable(column: Column) -> Variable:
    name, used = column.name, np.flatnonzero(~column.blank)
    numeric = not np.isnan(column.numbers[used]).any()
    if len(used) > 30 or (numeric and len(used) > 11):
        if numeric:
            return Variable(name=name, kind="metric", role="weight" if name == "weight" else "background")
        return Variable(name=name, kind="text", role="ignore")
    shown = dict(zip(column.keys(used), column.texts(used), strict=True))
    for no, yes in (("0", "1"), ("no", "yes"), ("false", "true")):
        if set(shown) <= {no, yes}:
            return Variable(
                name=name, kind="binary", role="basis", answers=("No", "Yes"), codes=((no,), (yes,))
            )
    order = list(shown) if column.heading.typed else sorted(shown, key=float if numeric else str)
    ordinal = column.heading.measure == "ordinal" if column.heading.typed else numeric
    return Variable(
        name=name,
        kind="ordinal" if ordinal else "nominal",
        answers=tuple(shown[code] for code in order),
        scores=tuple(map(float, order)) if numeric else (),
        codes=tuple((code,) for code in order),
    )
