"""Answers as points, between which squared distances make sense."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.patterns import distinct_rows
from segdash.errors import InputError

CHUNK_CELLS = 1 << 20


@dataclass(frozen=True)
class Points:
    """The distinct answer patterns of some respondents."""

    features: np.ndarray
    """float32 (patterns, axes + gaps): coordinates, 0 where missing, then a 1 in each gap that is missing."""
    gaps: np.ndarray
    """int (gaps,): the axes on which somebody's answer is missing."""
    pattern_of: np.ndarray
    """int (respondents,), and -1 for one who has no answer on any axis."""
    weights: np.ndarray
    """float64 (patterns,): the summed weight of a pattern's respondents."""

    def __len__(self) -> int:
        return len(self.features)

    def per_respondent(self, values: np.ndarray) -> np.ndarray:
        """(levels, patterns) as (levels, respondents), with 0 for those who have no pattern."""
        return np.take(np.hstack([values, np.zeros((len(values), 1), values.dtype)]), self.pattern_of, axis=1)


@dataclass(frozen=True)
class Space:
    """Each column of `Answers.columns()` that varies is an axis, with its mean at 0."""

    columns: np.ndarray
    """int (axes,): the column behind each axis."""
    means: np.ndarray
    """float64 (columns,), NaN where nobody answered."""
    units: np.ndarray
    """float64 (columns,): how much of a column makes one step along its axis."""
    variances: np.ndarray
    """float64 (axes,): of the fitted respondents."""
    bounds: np.ndarray
    """float64 (2, columns): the least and the greatest answer."""

    def points(self, answers: Answers) -> Points:
        return self._points(answers, *distinct_rows(answers.values))

    def original(self, centres: np.ndarray) -> np.ndarray:
        """(..., axes) as (..., columns), on the scale of the answers."""
        steps = np.zeros((*centres.shape[:-1], len(self.means)))
        steps[..., self.columns] = centres
        return np.clip(self.means + steps * self.units, *self.bounds)

    def _points(self, answers: Answers, first: np.ndarray, pattern_of: np.ndarray) -> Points:
        features = np.empty((len(first), len(self.columns)), np.float32)
        for part, columns in _column_chunks(answers, first):
            features[part] = ((columns - self.means) / self.units)[:, self.columns]
        missing = np.isnan(features)
        gaps = np.flatnonzero(missing.any(axis=0))
        if len(gaps):
            features[missing] = 0
            usable = ~missing.all(axis=1)
            features = features[usable]
            features = np.hstack([features, missing[usable][:, gaps]])
            pattern_of = np.where(usable, np.cumsum(usable) - 1, -1)[pattern_of]
        weights = np.bincount(pattern_of + 1, answers.weights, len(features) + 1)[1:]
        return Points(np.ascontiguousarray(features), gaps, pattern_of, weights)


def fit_space(answers: Answers) -> tuple[Space, Points]:
    """Yes/no items alone keep their unit. Otherwise each variable gets a total variance of 1."""
    first, pattern_of = distinct_rows(answers.values)
    means, variances, bounds, signatures = _moments(answers, first, np.bincount(pattern_of, answers.weights))
    varying = np.flatnonzero(bounds[1] > bounds[0])
    if not len(varying):
        raise InputError(
            "Everyone gave the same answers. Choose basis questions on which respondents differ."
        )
    owners, units = answers.owners(), np.ones(len(means))
    if any(answers.scales[variable] != "binary" for variable in owners[varying]):
        units[varying] = np.sqrt(np.bincount(owners[varying], variances[varying])[owners[varying]])
    # Rounding depends on the order of the terms of a sum, so the axes are ordered by their content.
    order = np.argsort(np.abs(signatures / units)[varying], kind="stable")
    # As coarse as the features, so that the last digits, which do depend on a variable's unit, are gone.
    scaled = (variances / units**2)[varying[order]].astype(np.float32).astype(float)
    space = Space(varying[order], means, units, scaled, bounds)
    return space, space._points(answers, first, pattern_of)


def _moments(answers: Answers, rows: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """Per column: mean, variance, bounds, and a number that tells it from any other column."""
    extremes, sums, bases = [], [], []
    for part, columns in _column_chunks(answers, rows):
        missing = np.isnan(columns)
        extremes += [np.fmin.reduce(columns), np.fmax.reduce(columns)]
        columns[missing] = 0
        sums.append(np.einsum("i,ij", weights[part], columns))
        bases.append(np.einsum("i,ij", weights[part], ~missing))
    base = np.where(np.sum(bases, axis=0) > 0, np.sum(bases, axis=0), np.nan)
    means = np.sum(sums, axis=0) / base
    squares, signatures = np.zeros((2, len(means)))
    for part, columns in _column_chunks(answers, rows):
        columns -= means
        columns[np.isnan(columns)] = 0
        squares += np.einsum("i,ij,ij->j", weights[part], columns, columns)
        signatures += np.einsum("i,ij", np.sqrt(np.arange(len(columns)) + part.start + 2), columns)
    return means, squares / base, np.array([np.fmin.reduce(extremes), np.fmax.reduce(extremes)]), signatures


def _column_chunks(answers: Answers, rows: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """`Answers.columns()` of some rows, a few at a time, with metric answers at their full precision."""
    owners = answers.owners()
    coded = np.isin(answers.scales, ("nominal", "ordinal"))[owners]
    step = max(CHUNK_CELLS // len(owners), 1)
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        values = np.take(answers.values, rows[part], axis=0).astype(float, copy=False)
        if coded.any():
            values = np.where(coded, replace(answers, values=values).columns(), values[:, owners])
        yield part, values
