"""Two-sided tests between two groups: a segment against everyone else, or against another segment.

All arguments broadcast. `sample` is the number of respondents behind a weighted test, whether or not they
answered, and None for unweighted data.
"""

import numpy as np
from scipy.special import ndtr, stdtr, xlogy

from segdash.stats.contingency import SMALL_EXPECTED
from segdash.stats.exact import fisher_sparse
from segdash.stats.ranks import design_mean_variance
from segdash.stats.sums import Sums, ratio

Sample = np.ndarray | int | None


def _two_sided(squared: np.ndarray, degrees: np.ndarray | int | None = None) -> np.ndarray:
    statistic = -np.sqrt(squared)
    return 2 * (ndtr(statistic) if degrees is None else stdtr(degrees, statistic))


def compare_shares(yes_a: Sums, all_a: Sums, yes_b: Sums, all_b: Sums, sample: Sample) -> np.ndarray:
    """The chi-square test of the 2 × 2 table; Fisher's where it is sparse, Rao-Scott's where weighted."""
    cells = (yes_a, all_a - yes_a, yes_b, all_b - yes_b)
    a, b, c, d = (cell.weight for cell in cells)
    total = a + b + c + d
    phi_squared = ratio((a * d - b * c) ** 2, (a + b) * (c + d) * (a + c) * (b + d))
    if sample is None:
        p_values = _two_sided(phi_squared * total)
        smallest = ratio(np.minimum(a + b, c + d) * np.minimum(a + c, b + d), total)
        sparse = (smallest < SMALL_EXPECTED) & ~np.isnan(p_values)
        p_values[sparse] = fisher_sparse(*(cell[sparse] for cell in np.broadcast_arrays(a, b, c, d)))
        return p_values

    # The design effect of the log odds ratio, in which an empty cell takes no part.
    signs = (1, -1, -1, 1)
    inverses = [np.nan_to_num(ratio(total, cell.weight)) for cell in cells]
    offset = sum(sign * (inverse > 0) for sign, inverse in zip(signs, inverses, strict=True))
    design = sum(
        cell.squared_weight * (sign * inverse - offset) ** 2
        for cell, sign, inverse in zip(cells, signs, inverses, strict=True)
    )
    statistic = ratio(phi_squared * total**2 * sum(inverses) * (sample - 1), np.asarray(design) * sample)
    return _two_sided(statistic, sample - 1)


def compare_shares_in_tail(yes_a: Sums, all_a: Sums, yes_b: Sums, all_b: Sums) -> np.ndarray:
    """The likelihood-ratio test on effective bases.

    Far out in the tail, where a test among thousands is decided, chi-square overrates an excess of a rare
    answer. This test does not.
    """
    groups = [
        (ratio(yes.weight, base.weight), base.effective) for yes, base in ((yes_a, all_a), (yes_b, all_b))
    ]
    pooled = ratio(groups[0][0] * groups[0][1] + groups[1][0] * groups[1][1], groups[0][1] + groups[1][1])
    deviance = np.zeros(pooled.shape)
    for share, size in groups:
        other = np.maximum(1 - share, 0)
        deviance += 2 * size * (xlogy(share, ratio(share, pooled)) + xlogy(other, ratio(other, 1 - pooled)))
    return _two_sided(np.maximum(deviance, 0))


def compare_means(a: Sums, b: Sums, sample: Sample) -> np.ndarray:
    """Welch's t-test, or the design-based t-test where weighted."""
    squared = (a.mean - b.mean) ** 2
    pooled = (a + b).variance
    if sample is not None:
        variance = design_mean_variance(a, pooled, sample) + design_mean_variance(b, pooled, sample)
        return _two_sided(ratio(squared, variance), a.count + b.count - 2)
    part_a, part_b = ratio(a.variance, a.count - 1), ratio(b.variance, b.count - 1)
    degrees = ratio((part_a + part_b) ** 2, ratio(part_a**2, a.count - 1) + ratio(part_b**2, b.count - 1))
    p_values = _two_sided(ratio(squared, part_a + part_b), degrees)
    return np.where((part_a + part_b == 0) & (pooled > 0), 0.0, p_values)


def compare_ranks(a: Sums, b: Sums, everyone: Sums) -> np.ndarray:
    """Dunn's test on the ranks among everyone, with effective bases.

    For an unweighted segment against the rest this is the Mann-Whitney test, corrected for ties.
    """
    variance = ratio(everyone.variance * everyone.count, everyone.count - 1)
    return _two_sided(
        ratio((a.mean - b.mean) ** 2 * a.effective * b.effective, variance * (a.effective + b.effective))
    )
