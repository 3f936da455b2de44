"""Whether answers and segments are independent, for stacks of tables (tables, answers, segments)."""

import numpy as np
from scipy.special import chdtrc, fdtrc

from segdash.stats.exact import fisher_sparse, monte_carlo
from segdash.stats.sums import Sums, ratio

SMALL_EXPECTED = 5
MOST_DRAWS, FEWEST_DRAWS = 20_000, 300
# Random cells that the sparse tables of one cut share between them, so that moving the cut stays quick.
CELL_BUDGET = 1_000_000


def expected(tables: np.ndarray) -> np.ndarray:
    rows, columns = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    return np.nan_to_num(ratio(rows * columns, rows.sum(axis=1, keepdims=True)))


def _sides(tables: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many answers and how many segments are not empty."""
    return tables.any(axis=2).sum(axis=1), tables.any(axis=1).sum(axis=1)


def _phi_squared(tables: np.ndarray) -> np.ndarray:
    """Pearson's statistic per respondent. NaN where there is only one answer or one segment."""
    independent = expected(tables)
    pearson = np.nansum(ratio((tables - independent) ** 2, independent), axis=(1, 2))
    return np.where(np.minimum(*_sides(tables)) > 1, ratio(pearson, tables.sum(axis=(1, 2))), np.nan)


def cramers_v(tables: np.ndarray) -> np.ndarray:
    return np.sqrt(ratio(_phi_squared(tables), np.minimum(*_sides(tables)) - 1))


def chi_square(counts: np.ndarray) -> np.ndarray:
    """Pearson's test, without a continuity correction."""
    answers, segments = _sides(counts)
    return chdtrc((answers - 1) * (segments - 1), _phi_squared(counts) * counts.sum(axis=(1, 2)))


def is_sparse(counts: np.ndarray) -> np.ndarray:
    """Cochran's rule: under one respondent expected in any cell, or under five in over a fifth of them."""
    independent = expected(counts)
    live = independent > 0
    small = (live & (independent < SMALL_EXPECTED)).sum(axis=(1, 2))
    sparse = (live & (independent < 1)).any(axis=(1, 2)) | (5 * small > live.sum(axis=(1, 2)))
    return sparse & (np.minimum(*_sides(counts)) > 1)


def sparse_p_values(tables: list[np.ndarray]) -> list[tuple[float, bool]]:
    """For sparse tables of any shapes: the p-value, and whether it is exact rather than Monte Carlo."""
    tables = [table[table.any(axis=1)][:, table.any(axis=0)] for table in tables]
    cells = sum(table.size for table in tables if table.size > 4)
    draws = int(np.clip(CELL_BUDGET // max(cells, 1), FEWEST_DRAWS, MOST_DRAWS))
    return [
        (float(fisher_sparse(*table.reshape(4, 1))[0]), True)
        if table.size == 4
        else (monte_carlo(table, draws), False)
        for table in tables
    ]


def rao_scott(tables: Sums, sample: int) -> np.ndarray:
    """Pearson's test with the second-order Rao-Scott correction, against the F distribution.

    `sample` counts all respondents, whether or not they answered.
    """
    total = np.maximum(tables.weight.sum(axis=(1, 2), keepdims=True), np.finfo(float).eps)
    trace, squared_trace = _design_effect_traces(tables.weight / total, tables.squared_weight / total**2)
    degrees = ratio(trace**2, squared_trace)
    statistic = ratio(_phi_squared(tables.weight) * (sample - 1), trace * sample)
    return fdtrc(degrees, degrees * (sample - 1), statistic)


def _design_effect_traces(shares: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sum of the generalised design effects and of their squares, both per respondent.

    The effects belong to the interaction contrasts, of which there are (answers - 1) × (segments - 1).
    Projecting out the main effects gives the same traces from matrices of side answers + segments.
    """
    rows, columns = shares.sum(axis=2), shares.sum(axis=1)
    margins = np.hstack([rows, columns])
    is_row = (np.arange(margins.shape[1]) < rows.shape[1]).astype(float)
    identity = np.eye(len(is_row))

    # An empty cell adds nothing to a contrast's variance, which is the limit of a very large share.
    empty = (shares == 0) & (expected(shares) > 0)
    redundant = (2 * is_row - 1) * (margins > 0)
    normal = _main_effects_gram(np.where(empty, 1e6, shares))
    normal += redundant[:, :, None] * redundant[:, None, :] + identity * (margins == 0)[:, None, :]
    centring = identity - is_row[:, None] * margins[:, None, :]
    hat = np.outer(is_row, is_row) + centring @ np.linalg.solve(normal, centring.transpose(0, 2, 1))

    effects = np.nan_to_num(ratio(squares, shares))
    explained = hat @ _main_effects_gram(squares)
    trace = effects.sum(axis=(1, 2)) - np.einsum("tii->t", explained)
    crossed = np.einsum("tij,tij->t", hat, _main_effects_gram(squares * effects))
    return trace, (effects**2).sum(axis=(1, 2)) - 2 * crossed + np.einsum("tij,tji->t", explained, explained)


def _main_effects_gram(cells: np.ndarray) -> np.ndarray:
    """X' diag(cells) X, where X holds an indicator per answer and one per segment."""
    tables, answers, segments = cells.shape
    gram = np.zeros((tables, answers + segments, answers + segments))
    gram[:, :answers, answers:] = cells
    gram[:, answers:, :answers] = cells.transpose(0, 2, 1)
    diagonal = np.arange(answers + segments)
    gram[:, diagonal, diagonal] = np.hstack([cells.sum(axis=2), cells.sum(axis=1)])
    return gram
