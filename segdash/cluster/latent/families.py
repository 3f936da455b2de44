"""The distribution of each kind of variable within a class.

All three are exponential families: a log-density is a weighted sum of a few features of the answer, so both
steps of EM are matrix products. A missing answer has no features and so drops out. Each family holds all the
variables of its kind, and offers the same methods:

- `features(values)`: (features, respondents);
- `coefficients(sums, prior)`: the weights that maximise the likelihood, from the features summed over a
  class, (..., features), as if the class held `prior` more average respondents;
- `evidence(sums)`: the log-likelihood of a class integrated over a conjugate prior, (..., variables);
- `owners`, the variable behind each feature, and `parameters`, the number of free ones in each variable.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import gammaln

LOG_TWO_PI = float(np.log(2 * np.pi))
NARROWEST = 0.03
"""No class has a smaller standard deviation than this share of the whole sample's."""
JEFFREYS = 0.5
MEAN_PRIOR = 0.01
"""The weight, in respondents, of the prior on a class's mean."""


@dataclass(frozen=True)
class Multinomial:
    """One feature for each category that occurs. Any other category counts as a missing answer."""

    variables: np.ndarray
    owners: np.ndarray
    categories: np.ndarray
    shares: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, weights: np.ndarray, variables: np.ndarray) -> Self:
        tallies = [
            np.bincount(np.nan_to_num(values[:, at] + 1).astype(np.intp), weights)[1:] for at in variables
        ]
        return cls(
            variables,
            np.repeat(variables, [np.count_nonzero(tally) for tally in tallies]),
            np.concatenate([np.flatnonzero(tally) for tally in tallies]),
            np.concatenate([tally[tally > 0] / tally.sum() for tally in tallies]).astype(np.float32),
        )

    @cached_property
    def _widths(self) -> np.ndarray:
        return np.bincount(self.owners)[self.variables]

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.cumsum(self._widths) - self._widths

    @property
    def parameters(self) -> np.ndarray:
        return self._widths - 1

    def features(self, values: np.ndarray) -> np.ndarray:
        return values.T.astype(np.float32)[self.owners] == self.categories[:, None].astype(np.float32)

    def coefficients(self, sums: np.ndarray, prior: float) -> np.ndarray:
        counts = sums + prior * self.shares
        return np.log(counts / np.add.reduceat(counts, self._starts, -1).repeat(self._widths, -1))

    def evidence(self, sums: np.ndarray) -> np.ndarray:
        cells = np.add.reduceat(gammaln(sums + JEFFREYS) - gammaln(JEFFREYS), self._starts, -1)
        prior = JEFFREYS * self._widths
        return cells + gammaln(prior) - gammaln(np.add.reduceat(sums, self._starts, -1) + prior)

    def constant(self, values: np.ndarray, weights: np.ndarray) -> float:
        """The part of the log-likelihood that no parameter changes."""
        return 0.0


@dataclass(frozen=True)
class Gaussian:
    """Features: whether answered, the standardised answer, and its square."""

    variables: np.ndarray
    means: np.ndarray
    deviations: np.ndarray
    floors: np.ndarray
    """The smallest variance of a class, on the standardised scale."""

    @classmethod
    def of(cls, values: np.ndarray, weights: np.ndarray, variables: np.ndarray) -> Self:
        moments = [_mean_deviation_floor(values[:, at], weights) for at in variables]
        means, deviations, floors = np.array(moments).T
        return cls(variables, means, deviations, floors.astype(np.float32))

    @property
    def owners(self) -> np.ndarray:
        return np.tile(self.variables, 3)

    @property
    def parameters(self) -> np.ndarray:
        return np.full(len(self.variables), 2)

    def features(self, values: np.ndarray) -> np.ndarray:
        standard = ((values[:, self.variables] - self.means) / self.deviations).T
        answered = np.isfinite(standard)
        standard = np.where(answered, standard, 0)
        return np.vstack([answered, standard, standard**2])

    def coefficients(self, sums: np.ndarray, prior: float) -> np.ndarray:
        count, total, squares = _parts(sums, 3)
        count = count + prior
        mean = total / count
        precision = 1 / np.maximum((squares + prior) / count - mean * mean, self.floors)
        slope = mean * precision
        return np.concatenate([(np.log(precision) - mean * slope) / 2, slope, precision / -2], -1)

    def evidence(self, sums: np.ndarray) -> np.ndarray:
        """A normal-inverse-gamma prior worth one respondent with the whole sample's variance."""
        count, total, squares = _parts(sums, 3)
        scatter = np.maximum(squares - total**2 / (count + MEAN_PRIOR), count * self.floors)
        shape = (count + 1) / 2
        return (
            gammaln(shape)
            - gammaln(0.5)
            + np.log(0.5 * MEAN_PRIOR / (count + MEAN_PRIOR)) / 2
            - shape * np.log((scatter + 1) / 2)
        )

    def constant(self, values: np.ndarray, weights: np.ndarray) -> float:
        answered = weights @ np.isfinite(values[:, self.variables])
        return float(-answered @ (np.log(self.deviations) + LOG_TWO_PI / 2))


@dataclass(frozen=True)
class Poisson:
    """Features: whether answered, and the count."""

    variables: np.ndarray
    means: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, weights: np.ndarray, variables: np.ndarray) -> Self:
        counts = values[:, variables]
        means = weights @ np.nan_to_num(counts) / (weights @ np.isfinite(counts))
        return cls(variables, means.astype(np.float32))

    @property
    def owners(self) -> np.ndarray:
        return np.tile(self.variables, 2)

    @property
    def parameters(self) -> np.ndarray:
        return np.ones(len(self.variables), int)

    def features(self, values: np.ndarray) -> np.ndarray:
        counts = values[:, self.variables].T
        return np.vstack([counts >= 0, np.where(counts >= 0, counts, 0)])

    def coefficients(self, sums: np.ndarray, prior: float) -> np.ndarray:
        count, total = _parts(sums, 2)
        rate = (total + prior * self.means) / (count + prior)
        return np.concatenate([-rate, np.log(rate)], -1)

    def evidence(self, sums: np.ndarray) -> np.ndarray:
        """An exponential prior with the whole sample's mean."""
        count, total = _parts(sums, 2)
        return gammaln(total + 1) - np.log(self.means) - (total + 1) * np.log(count + 1 / self.means)

    def constant(self, values: np.ndarray, weights: np.ndarray) -> float:
        return float(-weights @ gammaln(np.nan_to_num(values[:, self.variables]) + 1).sum(axis=1))


Family = Multinomial | Gaussian | Poisson


def choose_families(values: np.ndarray, weights: np.ndarray, scales: tuple[str, ...]) -> tuple[Family, ...]:
    """A variable that is constant or wholly missing says nothing about classes, and joins no family."""
    lowest, kinds = np.fmin.reduce(values), np.array(scales)
    varies = np.fmax.reduce(values) > lowest
    numbers, counts = np.isin(kinds, ("metric", "count")), (kinds == "count") & (lowest >= 0)
    groups: list[tuple[type[Family], np.ndarray]] = [
        (Multinomial, ~numbers),
        (Gaussian, numbers & ~counts),
        (Poisson, counts),
    ]
    return tuple(
        family.of(values, weights, np.flatnonzero(members & varies))
        for family, members in groups
        if (members & varies).any()
    )


def _parts(sums: np.ndarray, parts: int) -> list[np.ndarray]:
    width = sums.shape[-1] // parts
    return [sums[..., part * width : (part + 1) * width] for part in range(parts)]


def _mean_deviation_floor(values: np.ndarray, weights: np.ndarray) -> tuple[float, float, float]:
    """The floor keeps a class from shrinking onto one value, where its density would have no bound.

    A rating stands for the step between two scale points, and a heap for the stretch that its share of a
    normal curve would cover. At the floor, a class's peak density times that width is 1.
    """
    answered = np.isfinite(values)
    values, weights = values[answered], weights[answered] / weights[answered].sum()
    mean = weights @ values
    deviation = np.sqrt(weights @ (values - mean) ** 2)
    distinct, which = np.unique(values, return_inverse=True)
    steps = np.sort(np.diff(distinct))
    rating = steps[(len(steps) - 1) // 2] / deviation / np.sqrt(2 * np.pi)
    heap = np.bincount(which, weights).max()
    return mean, deviation, min(max(NARROWEST, rating, heap), 1.0) ** 2
