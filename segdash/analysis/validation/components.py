"""Segments and items on the first principal components. Only summaries of segments come out, no rows."""

from dataclasses import dataclass

import numpy as np

from segdash.analysis.study import Study, View
from segdash.analysis.validation.sample import Sample

COMPONENTS = 3
HALF_OF_A_NORMAL = np.sqrt(2 * np.log(2))
"""The radius, in standard deviations, that holds half of a two-dimensional normal distribution."""


@dataclass(frozen=True)
class Components:
    rows: np.ndarray
    scores: np.ndarray
    """(rows, COMPONENTS)."""
    explained: np.ndarray
    items: tuple[str, ...]
    arrows: np.ndarray
    """(items, COMPONENTS): the covariance of each item with the standardised component."""


@dataclass(frozen=True)
class SegmentMap:
    axes: tuple[int, int]
    explained: np.ndarray
    items: tuple[str, ...]
    arrows: np.ndarray
    outlines: dict[int, np.ndarray]
    """By segment number, (points, 2): the ellipse around roughly the middle half of its respondents."""
    centres: dict[int, np.ndarray]


def principal_components(study: Study) -> Components:
    """Missing answers stand at their item's mean. Components that do not exist are 0."""
    sample = Sample(study)
    deviations, weights = sample.scatter.deviations, sample.scatter.weights
    # A wide basis has fewer rows than columns here, and would have a far larger table of covariances.
    _, roots, axes = np.linalg.svd(
        deviations * np.sqrt(weights / weights.sum())[:, None], full_matrices=False
    )
    lacking = max(COMPONENTS - len(roots), 0)
    variances = np.pad(np.square(roots), (0, lacking))
    vectors = np.pad(axes[:COMPONENTS].T, [(0, 0), (0, lacking)])
    vectors *= np.where(vectors.sum(axis=0) < 0, -1, 1)

    # Profiles list their columns in the order of the basis, and fitted arrays in that of the variables.
    variables = study.solution.variables
    columns = sorted(study.profiles.columns, key=lambda column: variables.index(column.variable))
    return Components(
        rows=sample.rows,
        scores=deviations @ vectors,
        explained=variances[:COMPONENTS] / (variances.sum() or 1),
        items=tuple(column.label for column, shapes in zip(columns, sample.shaping, strict=True) if shapes),
        arrows=vectors * np.sqrt(variances[:COMPONENTS]),
    )


def segment_map(view: View, axes: tuple[int, int] = (0, 1)) -> SegmentMap:
    components, pair = view.study.memo(principal_components), list(axes)
    labels, weights = view.labels()[components.rows], view.study.weights[components.rows]
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = HALF_OF_A_NORMAL * np.column_stack([np.cos(angles), np.sin(angles)])
    centres, outlines = {}, {}
    for number in np.unique(labels).tolist():
        points, portions = components.scores[labels == number][:, pair], weights[labels == number]
        centres[number] = np.average(points, axis=0, weights=portions)
        variances, directions = np.linalg.eigh(np.cov(points, rowvar=False, ddof=0, aweights=portions))
        outlines[number] = centres[number] + circle * np.sqrt(np.maximum(variances, 0)) @ directions.T
    return SegmentMap(
        axes, components.explained[pair], components.items, components.arrows[:, pair], outlines, centres
    )
