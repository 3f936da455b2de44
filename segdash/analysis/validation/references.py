"""Simulated surveys without segments, to hold the real one against.

Both references keep each variable's weighted distribution, each respondent's weight, and which answers are
missing. They differ in the correlations of the normal variables by which the answers are dealt out.
"""

from dataclasses import replace

import numpy as np

from segdash.analysis.validation.correlations import (
    latent_correlations,
    loadings,
    normal_scores,
    pairwise_correlations,
)
from segdash.cluster.answers import Answers
from segdash.cluster.threads import saying
from segdash.progress import Progress, portion, silent

STEP = "Simulating surveys without segments"
CALIBRATION_ROUNDS = 10
CALIBRATION_RESPONDENTS = 10_000


class _Ordered:
    """A variable with one latent normal: the higher that is, the higher the answer."""

    width = 1

    def __init__(self, values: np.ndarray, weights: np.ndarray) -> None:
        self.answers, codes = np.unique(values, return_inverse=True)
        self.below = np.cumsum(np.bincount(codes, weights))[:-1] / (weights.sum() or 1)

    def columns(self, values: np.ndarray) -> list[np.ndarray]:
        return [values]

    def deal(self, latent: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self.answers[np.searchsorted(self.below, _weight_below(latent[:, 0], weights) / weights.sum())]


class _Unordered:
    """A latent normal per category but the commonest. Rarest first, each takes its highest scorers left."""

    def __init__(self, values: np.ndarray, weights: np.ndarray) -> None:
        answers, codes = np.unique(values, return_inverse=True)
        shares = np.bincount(codes, weights) / (weights.sum() or 1)
        order = np.argsort(shares, kind="stable")
        self.answers, self.shares = answers[order], shares[order]
        self.width = max(len(answers) - 1, 0)

    def columns(self, values: np.ndarray) -> list[np.ndarray]:
        return [np.where(np.isnan(values), np.nan, values == answer) for answer in self.answers[:-1]]

    def deal(self, latent: np.ndarray, weights: np.ndarray) -> np.ndarray:
        dealt, left = np.full(len(weights), self.answers[-1:]), np.arange(len(weights))
        for category, due in enumerate(self.shares[:-1] * weights.sum()):
            taken = _weight_below(-latent[left, category], weights[left]) < due
            dealt[left[taken]] = self.answers[category]
            left = left[~taken]
        return dealt


def _weight_below(latent: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weight of all who score lower than each respondent, and half their own."""
    order = np.argsort(latent)
    below = np.empty(len(latent))
    below[order] = np.cumsum(weights[order])
    return below - weights / 2


class References:
    def __init__(self, answers: Answers, progress: Progress = silent) -> None:
        self._answers = answers
        self._margins: list[_Ordered | _Unordered] = []
        for values, scale in zip(answers.values.T, answers.scales, strict=True):
            answered = ~np.isnan(values)
            margin = _Unordered if scale == "nominal" else _Ordered
            self._margins.append(margin(values[answered], answers.weights[answered]))
        self._owners = np.repeat(np.arange(len(self._margins)), [margin.width for margin in self._margins])
        self._loadings = self._fit_loadings(progress) if len(self._owners) else np.empty((0, 0))

    def shuffled(self, random: np.random.Generator) -> Answers:
        """Each column on its own in a random order: no structure at all."""
        return self._deal(self._answers, random.random((len(self._answers), len(self._owners))))

    def continuum(self, random: np.random.Generator) -> Answers:
        """A Gaussian copula: the survey's correlations, spread smoothly and without clusters."""
        normals = random.standard_normal((len(self._answers), len(self._owners)))
        if len(normals) > 2 * len(self._owners):
            # The survey's correlations already hold its sampling error; a second helping would blur the test.
            normals = np.linalg.qr(normals - normals.mean(axis=0))[0] * random.choice(
                (-1, 1), len(self._owners)
            )
        return self._deal(self._answers, normals @ self._loadings.T)

    def _deal(self, pattern: Answers, latent: np.ndarray) -> Answers:
        values = pattern.values.copy()
        for variable, margin in enumerate(self._margins):
            rows = np.flatnonzero(~np.isnan(values[:, variable]))
            if len(rows):
                own = latent[:, self._owners == variable][rows]
                values[rows, variable] = margin.deal(own, pattern.weights[rows])
        return replace(pattern, values=values)

    def _correlate(self, answers: Answers) -> tuple[np.ndarray, np.ndarray]:
        pairs = zip(self._margins, answers.values.T, strict=True)
        scored = [
            normal_scores(column, answers.weights) for m, values in pairs for column in m.columns(values)
        ]
        scores, coefficients = (np.array(part) for part in zip(*scored, strict=True))
        return pairwise_correlations(scores.T, answers.weights), coefficients

    def _fit_loadings(self, progress: Progress) -> np.ndarray:
        observed, coefficients = self._correlate(self._answers)
        across = self._owners[:, None] != self._owners
        latent = latent_correlations(observed, coefficients, saying(portion(progress, 0, 0.1), STEP))
        latent = np.where(across, latent, np.eye(len(across)))
        fitted = loadings(latent)
        if all(margin.width <= 1 for margin in self._margins) and np.linalg.eigvalsh(latent)[0] > 0:
            return fitted
        # Competing categories, and the repair of an invalid matrix, both weaken the correlations. Weak ones
        # would make any survey look natural, so simulate and add back what is lacking.
        respondents = len(self._answers)
        pattern = self._answers.take(np.arange(max(respondents, CALIBRATION_RESPONDENTS)) % respondents)
        normals = np.random.default_rng(0).standard_normal((len(pattern), len(across)))
        report = saying(portion(progress, 0.1, 1), STEP)
        for done in range(CALIBRATION_ROUNDS):
            report(done / CALIBRATION_ROUNDS)
            dealt = self._deal(pattern, normals @ fitted.T)
            report((done + 0.3) / CALIBRATION_ROUNDS)
            simulated, _ = self._correlate(dealt)
            report((done + 0.8) / CALIBRATION_ROUNDS)
            fitted = loadings(fitted @ fitted.T + 1.5 * across * (observed - simulated))
        return fitted
