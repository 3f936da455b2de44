"""Whether segments differ on an ordered variable, from sums of ranks (variables, segments)."""

import numpy as np
from scipy.special import chdtrc, fdtrc

from segdash.stats.sums import Sums, ratio

FEWEST_FOR_VARIANCE = 5


def mid_ranks(counts: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """The rank of each distinct value, between -0.5 and 0.5, from how many gave each in rising order.

    `weights` are the respondents', sorted by value and then by row. Tied respondents get the plain mean of
    their places in the cumulative weight, which is how R's survey package ranks them.
    """
    counts = counts.astype(np.intp)
    if weights is None or not len(weights):
        return (np.cumsum(counts) - counts / 2) / max(counts.sum(), 1) - 0.5
    places = (np.cumsum(weights) - weights / 2) / weights.sum() - 0.5
    values = np.repeat(np.arange(len(counts)), counts)
    return np.bincount(values, places, len(counts)) / np.maximum(counts, 1)


def correlation_ratio(sums: Sums) -> np.ndarray:
    """The root of the share of variance that lies between segments. NaN with nothing to compare."""
    total = sums.total()
    between = np.nansum(sums.weight * (sums.mean - total.mean) ** 2, axis=-1)
    share = ratio(between, (total.variance * total.weight)[..., 0])
    return np.where((sums.count > 0).sum(axis=-1) > 1, np.sqrt(np.minimum(share, 1)), np.nan)


def kruskal_wallis(ranks: Sums) -> np.ndarray:
    """Corrected for ties: the statistic is n - 1 times the share of the ranks' variance between segments."""
    statistic = (ranks.count.sum(axis=-1) - 1) * correlation_ratio(ranks) ** 2
    return chdtrc((ranks.count > 0).sum(axis=-1) - 1, statistic)


def design_mean_variance(sums: Sums, pooled_variance: np.ndarray, sample: np.ndarray | int) -> np.ndarray:
    """The sampling variance of each group's weighted mean.

    A group that is tiny or unanimous would seem to be known without error, so it borrows the pooled variance.
    """
    own = sums.mean_variance * sample / np.maximum(sample - 1, 1)
    reliable = (sums.count >= FEWEST_FOR_VARIANCE) & (own > 0)
    return np.where(reliable, own, ratio(pooled_variance, sums.effective))


def _wald(ranks: Sums, precision: np.ndarray) -> np.ndarray:
    """How far the mean ranks lie from their common value, given the inverse of each one's variance."""
    common = ratio(np.nansum(precision * ranks.mean, axis=-1), np.nansum(precision, axis=-1))
    wald = np.nansum(precision * (ranks.mean - common[..., None]) ** 2, axis=-1)
    return np.where(np.isnan(common), np.nan, wald)


def design_rank_test(ranks: Sums, sample: int) -> np.ndarray:
    """Lumley and Scott's Kruskal-Wallis test for weighted samples: a Wald test of equal mean ranks."""
    wald = _wald(ranks, ratio(np.ones(1), design_mean_variance(ranks, ranks.total().variance, sample)))
    groups = (ranks.count > 0).sum(axis=-1)
    return fdtrc(groups - 1, ranks.count.sum(axis=-1) - groups, ratio(wald, groups - 1))


def effective_kruskal_wallis(ranks: Sums) -> np.ndarray:
    """The test on effective bases. It pools the variance, so a small segment cannot mislead it."""
    wald = _wald(ranks, ratio(ranks.effective, ranks.total().variance))
    return chdtrc((ranks.count > 0).sum(axis=-1) - 1, wald)
