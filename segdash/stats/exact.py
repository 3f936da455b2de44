"""Tests for tables too sparse for the chi-square distribution. Both condition on the margins."""

import numpy as np
from scipy.special import chdtrc, gammaln

# With fewer than five expected in a cell, the chance of more than this many is under 1e-25.
LARGEST_COUNT = 48
FEWEST_HITS = 10
TIE = 1e-7


def fisher_sparse(yes_a: np.ndarray, no_a: np.ndarray, yes_b: np.ndarray, no_b: np.ndarray) -> np.ndarray:
    """Fisher's two-sided p-values for 2 × 2 tables, each with a cell in which under five are expected."""
    size_a, size_b, yes, no = yes_a + no_a, yes_b + no_b, yes_a + yes_b, no_a + no_b
    size, rare, total = np.minimum(size_a, size_b), np.minimum(yes, no), yes + no
    spare = total - size - rare

    count = np.arange(min(LARGEST_COUNT, np.minimum(size, rare).max(initial=0)))[:, None]
    steps = np.maximum(size - count, 0) * (rare - count) / ((count + 1) * (spare + count + 1))
    chances = np.cumprod(np.vstack([np.ones(len(size)), steps]), axis=0)
    cells_if_none = gammaln(size + 1) + gammaln(rare + 1) + gammaln(spare + 1)
    chance_seen = np.exp(cells_if_none - sum(gammaln(cell + 1) for cell in (yes_a, no_a, yes_b, no_b)))
    as_unlikely = (chances * (chances <= chance_seen * (1 + TIE))).sum(axis=0)
    return np.minimum(np.maximum(as_unlikely, chance_seen) / chances.sum(axis=0), 1)


def monte_carlo(table: np.ndarray, draws: int) -> float:
    """The Fisher-Freeman-Halton p-value from random tables with the same margins. Always the same draws."""
    from scipy.stats import random_table

    table = table.astype(np.int64)
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    random = np.random.default_rng(0)
    drawn = (
        random_table.rvs(rows, columns, size=draws, random_state=random).reshape(draws, -1).astype(np.intp)
    )
    # Twice the negative log probability of a table, up to a constant. Cells vary in a narrow range each.
    lowest = drawn.min(axis=0)
    drawn -= lowest
    log_factorials = gammaln(lowest + np.arange(drawn.max() + 1)[:, None] + 1)
    surprise = 2 * log_factorials[drawn, np.arange(table.size)].sum(axis=1)
    seen = 2 * gammaln(table + 1).sum()
    hits = int((surprise >= seen - TIE).sum())
    if hits >= FEWEST_HITS or surprise.var() < TIE:
        return (hits + 1) / (draws + 1)
    # Counting cannot go below 1 / draws, which would never survive an adjustment for many tests.
    # So the far tail is read from the shifted chi-square distribution that fits the draws.
    degrees = surprise.var() / 2
    tail = chdtrc(degrees, seen - surprise.mean() + degrees)
    return float(np.clip(tail, hits / 2 / draws, (2 * hits + 3) / draws))
