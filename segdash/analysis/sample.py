"""A description of the whole sample, before there are any segments."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from segdash.analysis.crosstabs import Crosstab, compare_segments
from segdash.analysis.tallies import tally
from segdash.survey.survey import Survey


@dataclass(frozen=True)
class Sample:
    respondents: int
    """Those who pass the filter and have a usable weight."""
    effective: float
    weighted: bool
    tables: dict[str, Crosstab]
    """By name, for every variable that can be tabulated. Column 0 of each holds the figures."""


# Nothing here depends on the basis, so ticking items on the Build page costs no pass over the data.
_described: WeakKeyDictionary[Survey, dict[str | None, Sample]] = WeakKeyDictionary()


def describe_sample(survey: Survey, weight: str | None = None) -> Sample:
    by_weight = _described.setdefault(survey, {})
    if weight not in by_weight:
        variables = [variable for variable in survey.variables if variable.analysable]
        weights = None if weight is None else survey.weights(weight)
        sums = tally(survey, variables, survey.included().astype(np.uint8), weights, np.ones((1, 1)))
        tables = {table.variable.name: table for table in compare_segments(sums)}
        everyone = sums.everyone[0]
        by_weight[weight] = Sample(int(everyone.count), float(everyone.effective), sums.weighted, tables)
    return by_weight[weight]
