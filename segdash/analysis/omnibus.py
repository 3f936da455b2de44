"""Which test says whether the segments differ on a variable at all."""

import numpy as np

from segdash.analysis.tallies import ORDERED, Tally
from segdash.stats import contingency, ranks

ALPHA = 0.05
SMALL_SEGMENT = 30


def compare_all(sums: Tally, tested: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each variable's effect size, p-value and name of test. Those not `tested` get no p-value.

    The design-based tests find differences that are not there when cells or segments are tiny. In such a
    table a significant result stands only as far as a test fit for small counts bears it out.
    """
    effects, p_values = np.full((2, len(tested)), np.nan)
    tests = np.full(len(tested), "", object)
    ordered = np.array([variable.kind in ORDERED for variable in sums.variables], bool)
    effects[ordered], p_values[ordered], tests[ordered] = _compare_ranks(sums, ordered)

    tests[~ordered] = "Rao-Scott chi-square" if sums.weighted else "Chi-square"
    heights = np.where(ordered, 0, np.diff(sums.starts))
    sparse: dict[int, np.ndarray] = {}
    # Tables of one shape are tested together.
    for height in np.unique(heights[heights > 1]):
        chosen = np.flatnonzero(heights == height)
        tables = sums.answers[sums.starts[chosen, None] + np.arange(height), 1:]
        effects[chosen] = contingency.cramers_v(tables.weight)
        thin = contingency.is_sparse(tables.count) & tested[chosen]
        if sums.sample is None:
            p_values[chosen] = contingency.chi_square(tables.count)
        else:
            p_values[chosen] = contingency.rao_scott(tables, sums.sample)
            thin &= p_values[chosen] < ALPHA
        sparse.update(zip(chosen[thin], tables.count[thin], strict=True))
    for at, (p_value, exact) in zip(sparse, contingency.sparse_p_values([*sparse.values()]), strict=True):
        if not sums.weighted or p_value > p_values[at]:
            p_values[at], tests[at] = p_value, "Fisher's exact" if exact else "Fisher's exact by Monte Carlo"
    return effects, np.where(tested, p_values, np.nan), tests


def _compare_ranks(sums: Tally, ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray | str]:
    rank_sums = sums.ranks[ordered, 1:]
    effects = ranks.correlation_ratio(rank_sums)
    if sums.sample is None:
        return effects, ranks.kruskal_wallis(rank_sums), "Kruskal-Wallis"
    design, pooled = ranks.design_rank_test(rank_sums, sums.sample), ranks.effective_kruskal_wallis(rank_sums)
    small = ((rank_sums.count > 0) & (rank_sums.count < SMALL_SEGMENT)).any(axis=1)
    overruled = small & (design < ALPHA) & (pooled > design)
    names = np.where(overruled, "Kruskal-Wallis on effective bases", "Design-based Kruskal-Wallis")
    return effects, np.where(overruled, pooled, design), names
