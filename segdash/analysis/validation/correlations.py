"""The correlations of the normal variables that would give the correlations seen between answers."""

import numpy as np
from scipy.special import ndtri

from segdash.cluster.patterns import distinct_rows
from segdash.cluster.threads import Report, unheard
from segdash.stats.sums import sum_segments

SERIES_TERMS = 48
BISECTIONS = 14
STRIP = 8


def normal_scores(values: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A variable as a step function of a standard normal one, with mean 0 and variance 1.

    Returns each respondent's score (NaN where missing) and the function's Hermite coefficients.
    """
    answered = ~np.isnan(values)
    _, codes = np.unique(values[answered], return_inverse=True)
    shares = np.bincount(codes, weights[answered]) / (weights[answered].sum() or 1)
    scores, coefficients = np.full(len(values), np.nan), np.zeros(SERIES_TERMS)
    if len(shares) < 2:
        return scores, coefficients
    below = np.cumsum(shares)
    steps = ndtri(np.clip(below - shares / 2, 1e-12, 1 - 1e-12))
    steps -= shares @ steps
    steps /= np.sqrt(shares @ np.square(steps))
    scores[answered] = steps[codes]

    thresholds = ndtri(np.clip(below[:-1], 1e-12, 1 - 1e-12))
    jumps = np.diff(steps) * np.exp(-np.square(thresholds) / 2) / np.sqrt(2 * np.pi)
    earlier, hermite = np.zeros_like(thresholds), np.ones_like(thresholds)
    for term in range(SERIES_TERMS):
        coefficients[term] = jumps @ hermite / np.sqrt(term + 1)
        earlier, hermite = hermite, (thresholds * hermite - np.sqrt(term) * earlier) / np.sqrt(term + 1)
    return scores, coefficients


def pairwise_correlations(columns: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each over the respondents who answered both; 0 where either does not vary among them."""
    answered = ~np.isnan(columns)
    filled = np.where(answered, columns, 0)
    # Those who skipped the same questions count together in all but the cross products.
    first, pattern = distinct_rows(np.packbits(answered, axis=1))
    asked = answered[first].astype(float)
    ones, sums, squares = (
        sum_segments(pattern + 1, len(first), terms, weights).T @ asked
        for terms in (answered, filled, np.square(filled))
    )
    base = np.maximum(ones, 1e-300)
    means = sums / base
    variances = np.maximum(squares / base - np.square(means), 0)
    filled *= np.sqrt(weights)[:, None]
    covariances = filled.T @ filled / base - means * means.T
    spread = variances * variances.T
    return np.divide(covariances, np.sqrt(spread), out=np.zeros(spread.shape), where=spread > 1e-12)


def latent_correlations(
    observed: np.ndarray, coefficients: np.ndarray, report: Report = unheard
) -> np.ndarray:
    """Tetrachoric correlations for yes/no pairs, and their like for every other pair of ordered variables.

    By Mehler's formula, functions of two normals with correlation r correlate by the sum over m of
    a[m] * b[m] * r**m, where a and b are their Hermite coefficients. That rises with r, so bisection
    inverts it.
    """
    latent = np.zeros(observed.shape)
    # The lower triangle, in strips that stay in the cache through all the terms.
    for start in range(0, len(latent), STRIP):
        rows, columns = slice(start, start + STRIP), slice(start + STRIP)
        terms = [np.outer(term[rows], term[columns]) for term in coefficients.T[::-1]]
        strip = latent[rows, columns]
        for halving in range(1, BISECTIONS + 1):
            implied = np.zeros(strip.shape)
            for term in terms:
                implied += term
                implied *= strip
            strip += np.sign(observed[rows, columns] - implied) / 2**halving
        report(min((start + STRIP) / len(latent), 1) ** 2)
    below = np.tril(latent, -1)
    return below + below.T + np.eye(len(below))


def loadings(correlations: np.ndarray) -> np.ndarray:
    """L with unit rows such that L @ L.T is the given matrix, or a valid correlation matrix close to it."""
    values, vectors = np.linalg.eigh(correlations)
    root = vectors * np.sqrt(np.maximum(values, 1e-6)) @ vectors.T
    return root / np.linalg.norm(root, axis=1, keepdims=True)
