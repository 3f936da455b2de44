"""A sample as one matrix of features, and the two steps of EM on it.

Many runs of EM share each matrix product: `sums` and `coefficients` are (runs, classes, features), and `kept`
is (runs, variables). Feature 0 is 1 for everyone, so its sum is a class's size and its coefficient the log of
the class's share.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.latent.families import Family, choose_families
from segdash.cluster.patterns import distinct_rows

NO_PRIOR = 1e-9
"""Just enough to keep logarithms finite."""
# Smaller probabilities become denormal numbers, which are slow to multiply.
LOWEST_LOG = -45.0
BLOCK_CELLS = 250_000


def feature_matrix(families: tuple[Family, ...], values: np.ndarray) -> np.ndarray:
    """float64 (features, respondents)."""
    return np.vstack([np.ones((1, len(values))), *(family.features(values) for family in families)])


def posterior(coefficients: np.ndarray, features: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Class odds (runs, classes, respondents), then their sums and the log-densities (runs, respondents)."""
    runs, classes, width = coefficients.shape
    odds = (coefficients.reshape(-1, width) @ features).reshape(runs, classes, -1)
    peak = odds.max(axis=1)
    odds -= peak[:, None]
    np.exp(np.maximum(odds, LOWEST_LOG, out=odds), out=odds)
    total = odds.sum(axis=1)
    return odds, total, np.log(total) + peak


@dataclass(frozen=True)
class Design:
    families: tuple[Family, ...]
    features: np.ndarray
    """(features, patterns). Its type is the precision of all arithmetic."""
    weights: np.ndarray
    """(patterns,), summing to the effective sample size; or (runs, patterns) for a resample in each run."""
    variables: int

    @classmethod
    def of(cls, answers: Answers) -> tuple[Self, np.ndarray, np.ndarray]:
        """The design of the distinct answer patterns, then those patterns and each respondent's."""
        first, pattern = distinct_rows(answers.values)
        to_kish = answers.weights.sum() / (answers.weights @ answers.weights)
        values, weights = answers.values[first], np.bincount(pattern, answers.weights * to_kish)
        families = choose_families(values, weights, answers.scales)
        return cls(families, feature_matrix(families, values), weights, values.shape[1]), values, pattern

    def rough(self) -> "Design":
        """In single precision: twice as fast, and enough for a search."""
        return replace(
            self, features=self.features.astype(np.float32), weights=self.weights.astype(np.float32)
        )

    def reweighted(self, patterns: np.ndarray, weights: np.ndarray) -> "Design":
        """Some of the patterns, with other weights."""
        features = self.features.take(patterns, axis=1)
        return replace(self, features=features, weights=weights.astype(features.dtype))

    @cached_property
    def size(self) -> float:
        return float(self.totals[0])

    @cached_property
    def totals(self) -> np.ndarray:
        """The sums of a single class that holds everyone."""
        return self.features @ np.atleast_2d(self.weights).mean(axis=0)

    @cached_property
    def signed(self) -> np.ndarray:
        """(features,): whether a sum may be negative."""
        return self.features.min(axis=1) < 0

    @cached_property
    def owners(self) -> np.ndarray:
        """(features - 1,): the variable behind each feature but the first."""
        return np.concatenate([np.zeros(0, np.intp), *(family.owners for family in self.families)])

    @cached_property
    def parameters(self) -> np.ndarray:
        """The free parameters of each variable in one class."""
        parameters = np.zeros(self.variables, int)
        for family in self.families:
            parameters[family.variables] = family.parameters
        return parameters

    @cached_property
    def baseline(self) -> np.ndarray:
        """The coefficients of a single class, which a masking variable has in every class."""
        return self._coefficients(self.totals, NO_PRIOR)

    def penalties(self, classes: int) -> np.ndarray:
        """What BIC charges, in log-likelihood, for keeping each variable. Infinite where it cannot vary."""
        cost = (classes - 1) * self.parameters * np.log(max(self.size, 2)) / 2
        return np.where(self.parameters > 0, cost, np.inf)

    def maximise(self, sums: np.ndarray, prior: float) -> np.ndarray:
        """Coefficients as differences from the baseline, so that those of a masking variable are zero."""
        return self._coefficients(sums, prior) - self.baseline

    def gains(self, sums: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """(runs, variables): the log-likelihood that each variable gains by differing between classes."""
        cells = np.arange(len(sums))[:, None] * self.variables + self.owners
        by_feature = (sums * coefficients).sum(axis=1)[:, 1:]
        return np.bincount(cells.ravel(), by_feature.ravel(), len(sums) * self.variables).reshape(
            len(sums), -1
        )

    def restrict(self, coefficients: np.ndarray, kept: np.ndarray) -> np.ndarray:
        used = np.ones(coefficients.shape[::2], coefficients.dtype)
        used[:, 1:] = kept[:, self.owners]
        return coefficients * used[:, None]

    def expect(self, coefficients: np.ndarray, hard: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The sums of each class, and each run's log-likelihood above a single class's.

        With `hard`, everyone counts wholly in their likeliest class.
        """
        runs, classes, width = coefficients.shape
        sums, likelihood = np.zeros((runs * classes, width), coefficients.dtype), np.zeros(runs)
        # A block of respondents stays in the cache from the first product to the second.
        block = max(BLOCK_CELLS // (runs * classes + width), 256)
        for start in range(0, self.features.shape[1], block):
            part = slice(start, start + block)
            features, weights = self.features[:, part], self.weights[..., part]
            odds, total, density = posterior(coefficients, features)
            if hard:
                odds[:] = odds.argmax(axis=1)[:, None] == np.arange(classes)[:, None]
                total[:] = 1
            odds *= (weights / total)[:, None]
            sums += odds.reshape(runs * classes, -1) @ features.T
            likelihood += np.vecdot(density, weights)
        return sums.reshape(coefficients.shape), likelihood

    def evidence(self, sums: np.ndarray) -> np.ndarray:
        """(runs, variables): the integrated log-likelihood of each variable, given the classes."""
        evidence = np.zeros((len(sums), self.variables))
        for family, part in self._parts:
            evidence[:, family.variables] = family.evidence(sums[..., part].astype(float)).sum(axis=1)
        return evidence

    @cached_property
    def _parts(self) -> list[tuple[Family, slice]]:
        ends = np.cumsum([1, *(len(family.owners) for family in self.families)])
        return [(family, slice(ends[at], ends[at + 1])) for at, family in enumerate(self.families)]

    def _coefficients(self, sums: np.ndarray, prior: float) -> np.ndarray:
        sizes = sums[..., :1] + prior
        shares = np.log(sizes / sizes.sum(axis=-2, keepdims=True)) if sums.ndim > 1 else np.zeros_like(sizes)
        parts = (family.coefficients(sums[..., part], prior) for family, part in self._parts)
        return np.concatenate([shares, *parts], axis=-1)
