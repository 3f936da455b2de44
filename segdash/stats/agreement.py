"""How far two partitions of the same respondents agree.

Labels are whole numbers from 1; a respondent with a 0 in either partition is left out. Rescaling the
weights changes no index.
"""

import numpy as np


def contingency(first: np.ndarray, second: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """float (segments of first, segments of second): the count or weight of respondents in both."""
    rows, columns = int(first.max(initial=0)) + 1, int(second.max(initial=0)) + 1
    cells = np.bincount(first.astype(np.intp) * columns + second, weights, minlength=rows * columns)
    return cells.reshape(rows, columns)[1:, 1:].astype(float)


def adjusted_rand(first: np.ndarray, second: np.ndarray, weights: np.ndarray | None = None) -> float:
    """Hubert and Arabie's index. With weights, a pair of respondents counts the product of theirs."""
    first, second = np.asarray(first), np.asarray(second)
    own_pairs = None if weights is None else float(np.square(weights[(first > 0) & (second > 0)]).sum())
    return adjusted_rand_of(contingency(first, second, weights), own_pairs)


def adjusted_rand_of(table: np.ndarray, own_pairs: float | None = None) -> float:
    """The index of a contingency table. `own_pairs` is the sum of squared weights, if there are weights."""
    total = table.sum()
    own_pairs = total if own_pairs is None else own_pairs
    every = total**2 - own_pairs
    if every <= 0:
        return 1.0
    both, first, second = (np.square(sums).sum() - own_pairs for sums in (table, table.sum(1), table.sum(0)))
    by_chance = first * second / every
    room = (first + second) / 2 - by_chance
    return float((both - by_chance) / room) if room > 1e-12 * every else 1.0


def best_match(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns, paired one to one, that hold the most respondents."""
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment(table, maximize=True)


def kappa_of(table: np.ndarray) -> float:
    """Cohen's kappa after the best match. A segment left without a partner agrees with none."""
    shares = table / (table.sum() or 1)
    rows, columns = best_match(shares)
    by_chance = shares.sum(1)[rows] @ shares.sum(0)[columns]
    return (
        float((shares[rows, columns].sum() - by_chance) / (1 - by_chance)) if by_chance < 1 - 1e-12 else 1.0
    )


def jaccard(table: np.ndarray) -> np.ndarray:
    """For each cell of a contingency table: those in both segments, as a share of those in either."""
    either = table.sum(1)[:, None] + table.sum(0) - table
    return np.divide(table, either, out=np.zeros(table.shape), where=either > 0)


def stability_across(table: np.ndarray) -> np.ndarray:
    """SLS-A of each column's segment: 1 if it comes from one row's segment, 0 if evenly from all."""
    if len(table) < 2:
        return np.ones(table.shape[1])
    sources = np.divide(table, table.sum(0), out=np.zeros(table.shape), where=table > 0)
    entropy = -(sources * np.log(sources, out=np.zeros(table.shape), where=sources > 0)).sum(0)
    return 1 - entropy / np.log(len(table))
