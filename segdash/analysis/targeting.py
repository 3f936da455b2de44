"""Segments on two measures, each picked or combined by the analyst."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from segdash.analysis.contrasts import Contrasts
from segdash.analysis.measures import Measure, study_measures
from segdash.analysis.study import Segment, Study, View
from segdash.errors import InputError
from segdash.stats.sums import ratio

SIZE = "size"
"""The key of the one measure that is no variable: the segment's share of the sample."""
SIZE_TITLE = "Segment size"
DOCUMENT = "targeting"
MOST_MEASURES = 6
MOST_WEIGHT = 100

_Weights = Annotated[
    dict[str, Annotated[float, Field(ge=-MOST_WEIGHT, le=MOST_WEIGHT)]], Field(max_length=MOST_MEASURES)
]


class Axes(BaseModel):
    """The analyst's choice: per axis, the weight of each measure by its key."""

    x: _Weights = {}
    y: _Weights = {}


@dataclass(frozen=True)
class Axis:
    title: str
    values: np.ndarray
    """Per segment. NaN where nobody in it answered."""
    total: float
    is_share: bool


@dataclass(frozen=True)
class Targeting:
    segments: tuple[Segment, ...]
    x: Axis
    y: Axis


def targeting(view: View, x: Mapping[str, float], y: Mapping[str, float]) -> Targeting:
    """Each axis maps keys of measures to their weights. A negative weight means that less is better."""
    contrasts = Contrasts(view)
    return Targeting(view.segments, _axis(view, contrasts, x), _axis(view, contrasts, y))


def complete_axes(view: View, chosen: Axes | None = None) -> Axes:
    """The choice without measures that the run lacks, and with a suggestion for an axis that has none."""
    keys = {SIZE, *(measure.key for measure in view.study.memo(study_measures))}
    axes = {
        name: {key: weight for key, weight in weights.items() if key in keys and weight}
        for name, weights in chosen or Axes()
    }
    if not all(axes.values()):
        suggested = dict(zip("xy", view.study.memo(suggest_measures), strict=True))
        axes = {name: weights or {suggested[name]: 1.0} for name, weights in axes.items()}
    return Axes(**axes)


def suggest_measures(study: Study) -> tuple[str, str]:
    """The rating or share, and the number, on which the segments lie furthest apart.

    They are chosen at the run's opening level, so that the axes stay put when the cut moves.
    """
    view = study.view(study.solution.first_level)
    contrasts = Contrasts(view)
    shares = np.array([segment.share for segment in view.segments])
    # A share is scaled as a 50% item is, so that a few points on a rare answer do not lead.
    units = np.where([measure.is_share for measure in contrasts.measures], 0.5, contrasts.deviations)
    gaps = np.nan_to_num(ratio(contrasts.values - contrasts.values[:, :1], units[:, None]))
    spread = gaps[:, 1:] ** 2 @ shares
    # A measure that few answered spreads widely by chance.
    trust = np.isfinite(contrasts.p_values).sum(axis=1)
    ranked: list[Measure] = [contrasts.measures[at] for at in np.lexsort((-spread, -trust))]
    background = {variable.name for variable in view.study.background}
    numbers = (m for m in ranked if m.statistic == "median" and m.variable.name in background)
    y = next(numbers, ranked[0])
    others = [m for m in ranked if m.position != y.position]
    ratings = (m for m in others if m.variable.kind == "ordinal" and m.variable.name in background)
    x = next(ratings, others[0] if others else None)
    return x.key if x else SIZE, y.key


def _axis(view: View, contrasts: Contrasts, weights: Mapping[str, float]) -> Axis:
    weights = {key: weight for key, weight in weights.items() if weight}
    if not weights:
        raise InputError("Each axis needs a measure with a weight other than 0. Choose one.")
    parts = [(*_measure(view, contrasts, key), weight) for key, weight in weights.items()]
    if len(parts) == 1 and parts[0][2] > 0:
        return parts[0][0]
    # Euros and percentages add up only on a common scale: each measure's own standard deviation.
    scores = sum(weight * (axis.values - axis.total) / (unit or 1) for axis, unit, weight in parts)
    terms = " ".join(
        f"{'+' if weight > 0 else '−'} {abs(weight):g} × {axis.title}" for axis, _, weight in parts
    )
    total_weight = sum(map(abs, weights.values()))
    return Axis(f"Score: {terms.removeprefix('+ ')}", np.asarray(scores) / total_weight, 0.0, False)


def _measure(view: View, contrasts: Contrasts, key: str) -> tuple[Axis, float]:
    """A measure on its own, and its standard deviation among respondents."""
    if key == SIZE:
        shares = np.array([segment.share for segment in view.segments])
        even = 1 / len(shares)
        return Axis(SIZE_TITLE, shares, even, True), float(np.sqrt(even * (1 - even)))
    for at, measure in enumerate(contrasts.measures):
        if measure.key == key:
            values = contrasts.values[at]
            axis = Axis(measure.title, values[1:], float(values[0]), measure.is_share)
            return axis, float(contrasts.deviations[at])
    raise InputError("This run has no such measure. Choose one from the list.")
