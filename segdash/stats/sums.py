"""Sums over respondents, from which every table and test follows without the respondents."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csc_array


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """NaN where the bottom is not positive."""
    return top / np.where(bottom > 0, bottom, np.nan)


@dataclass(frozen=True)
class Sums:
    """An array of groups of respondents. Adding two joins the groups, and indexing picks some."""

    terms: np.ndarray
    """float64 (3 or 7, ...). With weight w and value x, the sums of 1, w, w², and wx, wx², w²x, w²x²."""

    def __getitem__(self, index: Any) -> "Sums":
        return Sums(self.terms[(slice(None), *np.index_exp[index])])

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.terms + other.terms)

    def __sub__(self, other: "Sums") -> "Sums":
        terms = self.terms - other.terms
        # Counts are exact, so they tell an empty group from rounding error.
        return Sums(terms * (terms[0] > 0))

    def total(self, axis: int = -1) -> "Sums":
        """Joins the groups along a negative axis, which is kept with length one."""
        return Sums(self.terms.sum(axis=axis, keepdims=True))

    @property
    def count(self) -> np.ndarray:
        return self.terms[0]

    @property
    def weight(self) -> np.ndarray:
        return self.terms[1]

    @property
    def squared_weight(self) -> np.ndarray:
        return self.terms[2]

    @property
    def effective(self) -> np.ndarray:
        """Kish's effective number of respondents."""
        return np.nan_to_num(ratio(self.weight**2, self.squared_weight))

    @property
    def mean(self) -> np.ndarray:
        return ratio(self.terms[3], self.weight)

    @property
    def variance(self) -> np.ndarray:
        """The weighted mean squared deviation."""
        return _beyond_rounding(self.terms[4], self.terms[3] * self.mean, self.weight)

    @property
    def mean_variance(self) -> np.ndarray:
        """The sampling variance of the mean by linearisation, before the factor n / (n - 1)."""
        mean = self.mean
        positive = self.terms[6] + mean**2 * self.squared_weight
        return _beyond_rounding(positive, 2 * mean * self.terms[5], self.weight**2)


def _beyond_rounding(larger: np.ndarray, smaller: np.ndarray, divisor: np.ndarray) -> np.ndarray:
    difference = larger - smaller
    return ratio(np.where(difference > 1e-11 * larger, difference, 0.0), divisor)


def sum_segments(labels: np.ndarray, segments: int, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Weighted values (respondents, ...) added up by their labels, 1 to `segments`: (segments, ...)."""
    starts = np.arange(len(labels) + 1, dtype=np.int32)
    return (csc_array((weights, labels.astype(np.int32), starts), (segments + 1, len(labels))) @ values)[1:]


def count_groups(groups: np.ndarray, size: int, weights: np.ndarray | None) -> np.ndarray:
    """The first three terms of `Sums`, (3, size), for respondents in groups 0 to size - 1."""
    counts = np.bincount(groups, minlength=size).astype(float)
    if weights is None:
        return np.array([counts] * 3)
    return np.array([counts, np.bincount(groups, weights, size), np.bincount(groups, weights**2, size)])


def sum_groups(groups: np.ndarray, size: int, weights: np.ndarray | None, values: np.ndarray) -> np.ndarray:
    """The last four terms of `Sums`, (4, size)."""
    if weights is None:
        return np.array([np.bincount(groups, values, size), np.bincount(groups, values**2, size)] * 2)
    weighted = weights * values
    terms = (weighted, weighted * values, weighted * weights, weighted**2)
    return np.array([np.bincount(groups, term, size) for term in terms])


def sum_scores(table: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The last four terms of `Sums`, (4, groups), from the first three per answer, (3, answers, groups)."""
    return (np.array([scores, scores**2]) @ table[1:]).reshape(4, -1)
