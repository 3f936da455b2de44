"""From a survey's variables to a method's arrays, and from its placement back to the file's rows."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from segdash.cluster.answers import Answers, Scale
from segdash.cluster.fitted import Placement
from segdash.survey.codebook import Variable
from segdash.survey.survey import Survey


def basis_answers(survey: Survey, variables: Sequence[Variable], weight: str | None) -> Answers:
    """Every row of the file, those without a usable weight included."""
    values = np.empty((len(survey), len(variables)))
    for column, variable in enumerate(variables):
        values[:, column] = survey.values(variable.name)
    return Answers(
        values=values,
        scales=tuple(cast(Scale, variable.kind) for variable in variables),
        scores=tuple(tuple(variable.scores) for variable in variables),
        weights=survey.weights(weight),
    )


def placeable(survey: Survey, answers: Answers) -> np.ndarray:
    """Who passes the filter and gave at least one basis answer."""
    return survey.included() & ~np.isnan(answers.values).all(axis=1)


def among(answers: Answers, rows: np.ndarray) -> Answers:
    """The rows of a mask, without a copy where it keeps everyone."""
    return answers if rows.all() else answers.take(rows)


def in_file_order(parts: Sequence[tuple[np.ndarray, Placement]]) -> Placement:
    """Spread placements, each of the rows of its mask, over the whole file. Other rows get 0."""
    rows, first = parts[0]
    if rows.all():
        return first
    shape = (len(first.labels), len(rows))
    labels = np.zeros(shape, np.uint8)
    certainty = None if first.certainty is None else np.full(shape, np.nan, np.float16)
    for rows, placement in parts:
        labels[:, rows] = placement.labels
        if certainty is not None:
            certainty[:, rows] = placement.certainty
    return Placement(labels, certainty)
