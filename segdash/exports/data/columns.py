"""The survey's own table with the segment added, or with the ID alone, as a survey again."""

import numpy as np
import pyarrow as pa

from segdash.analysis.study import View
from segdash.survey.codebook import Codebook, Variable
from segdash.survey.survey import Survey
from segdash.survey.table import Column, Heading, Table

SEGMENT, NAME, CERTAINTY, ROW = "segment", "segment_name", "segment_certainty", "row"
NOT_ASSIGNED = "Not assigned"


def with_segments(view: View) -> Survey:
    survey = view.study.survey
    return _joined(survey, list(survey.table.columns.values()), _segment_columns(view))


def ids_with_segments(view: View) -> Survey:
    """Every identifier, since any may be the client's key. Without one, the number of the row."""
    survey = view.study.survey
    ids = [survey.table.columns[v.column] for v in survey.variables if v.kind == "id" and not v.derived]
    rows = np.arange(len(survey))
    row = (
        Column(Heading(name=ROW, label="Respondent's position in the file"), pa.array(rows + 1), rows),
        Variable(name=ROW, label="Respondent's position in the file", kind="count"),
    )
    return _joined(survey, ids, [*([] if ids else [row]), _segment_columns(view)[0]])


def _segment_columns(view: View) -> list[tuple[Column, Variable]]:
    labels = view.labels()
    names = [NOT_ASSIGNED, *(segment.name for segment in view.segments)]
    codes = [str(number) for number in range(len(names))]
    segment = Heading(
        name=SEGMENT,
        label="Segment",
        value_labels=dict(zip(codes, names, strict=True)),
        missing=("0",),
        measure="nominal",
    )
    distinct, positions = np.unique(names, return_inverse=True)
    columns = [
        (
            Column(segment, pa.array(range(len(names))), labels),
            Variable(
                name=SEGMENT,
                label=segment.label,
                kind="nominal",
                answers=tuple(names[1:]),
                codes=tuple((code,) for code in codes[1:]),
                missing=segment.missing,
            ),
        ),
        (
            Column(Heading(name=NAME, label="Segment name"), pa.array(distinct.tolist()), positions[labels]),
            Variable(name=NAME, label="Segment name", kind="text"),
        ),
    ]
    if (certainty := view.certainty()) is not None:
        heading = Heading(name=CERTAINTY, label="Certainty of the segment, from 0 to 1", measure="scale")
        column = Column.encode(heading, pa.array(certainty.round(3), from_pandas=True))
        columns.append((column, Variable(name=CERTAINTY, label=heading.label, kind="metric")))
    return columns


def _joined(survey: Survey, kept: list[Column], added: list[tuple[Column, Variable]]) -> Survey:
    """A column that already has one of the added names, as after an earlier export, is kept renamed."""
    ours = {column.name for column, _ in added}
    taken = {column.name.casefold() for column in kept}
    names = {}
    for column in kept:
        name = column.name
        if name.casefold() in ours:
            while name.casefold() in taken:
                name += "_original"
            taken.add(name.casefold())
        names[column.name] = name
    columns = [
        column
        if names[column.name] == column.name
        else Column(column.heading.but(name=names[column.name]), column.values, column.codes)
        for column in kept
    ]
    variables = [
        variable.but(name=names.get(variable.name, variable.name), column=names[variable.column])
        for variable in survey.variables
        if variable.column in names and not variable.derived
    ]
    return Survey(
        Table.of([*columns, *(column for column, _ in added)], survey.table.reading),
        Codebook(variables=(*variables, *(variable for _, variable in added))),
    )
