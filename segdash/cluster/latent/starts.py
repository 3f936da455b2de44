"""Where runs of EM begin.

Among many masking variables a start on all of them follows the noise. Variables that segments shape are
associated with each other, so most starts look at a few associated ones only.
"""

import numpy as np

from segdash.cluster.latent.design import Design
from segdash.cluster.latent.families import Multinomial

BINS = 4
FEWEST_SEARCHED = 2500
MOST_SEARCHED = 10_000
VARIABLES_TOGETHER = 128
SPLIT_PULL = 0.15
GROUP_SIZES = (2, 3, 4, 6, 9)


def search_sample(design: Design, rng: np.random.Generator) -> tuple[Design, np.ndarray]:
    """Where there are many patterns, a systematic sample in proportion to weight. Also, which it holds."""
    patterns = len(design.weights)
    size = min(max(patterns // 10, FEWEST_SEARCHED), MOST_SEARCHED)
    if patterns <= size * 1.2:
        return design, np.arange(patterns)
    order = rng.permutation(patterns)
    reach = np.cumsum(design.weights[order], dtype=float)
    drawn = order[np.searchsorted(reach, (np.arange(size) + rng.random()) * reach[-1] / size)]
    chosen, counts = np.unique(drawn, return_counts=True)
    return design.reweighted(chosen, counts * min(design.size / size, 1)), chosen


def associations(design: Design, values: np.ndarray, scales: tuple[str, ...]) -> np.ndarray:
    """(variables, variables): each pair's chi-square in standard deviations above chance, or 0.

    It ignores the order of categories. Numbers are cut at their quartiles.
    """
    usable = (design.parameters > 0) & ~np.isnan(values).all(axis=0)
    if not usable.any():
        return np.zeros((design.variables, design.variables))
    codes = values.copy()
    for at in np.flatnonzero(np.isin(scales, ("metric", "count")) & usable):
        known = ~np.isnan(values[:, at])
        ordered = np.sort(values[known, at])
        cuts = ordered[len(ordered) * np.arange(1, BINS) // BINS]
        codes[known, at] = np.searchsorted(cuts, values[known, at])
    table = Multinomial.of(codes, design.weights, np.flatnonzero(usable))
    expected = table.shares[:, None] * ~np.isnan(codes.T)[table.owners]
    roots = np.sqrt(design.weights / design.size, dtype=np.float32)
    residuals = (table.features(codes) - expected) / np.sqrt(table.shares[:, None]) * roots
    strength, free = (
        np.zeros((design.variables, design.variables), np.float32),
        np.maximum(table.parameters, 1),
    )
    edges = np.append(0, np.cumsum(table.parameters + 1))
    # Some variables at a time, against themselves and those before: all pairs of categories need gigabytes.
    for first in range(0, len(free), VARIABLES_TOGETHER):
        last = min(first + VARIABLES_TOGETHER, len(free))
        cells = np.square(residuals[edges[first] : edges[last]] @ residuals[: edges[last]].T)
        by_variable = np.add.reduceat(cells, edges[:last], axis=1)
        chi_square = np.add.reduceat(by_variable, edges[first:last] - edges[first]) * design.size
        freedom = np.outer(free[first:last], free[:last])
        pairs = np.ix_(table.variables[first:last], table.variables[:last])
        strength[pairs] = strength.T[pairs] = np.maximum(chi_square - freedom, 0) / np.sqrt(2 * freedom)
    np.fill_diagonal(strength, 0)
    return strength


def variable_groups(strength: np.ndarray, runs: int, rng: np.random.Generator) -> np.ndarray:
    """bool (runs, variables): each group grows from one variable by drawing others that are tied to it."""
    variables = len(strength)
    strength = np.square(strength, dtype=float) + 1e-6
    groups, sizes = np.zeros((runs, variables), bool), np.resize(GROUP_SIZES, runs)
    pull, ties = np.broadcast_to(np.sqrt(strength.sum(axis=1)), groups.shape), np.zeros(groups.shape)
    for size in range(min(max(GROUP_SIZES), variables)):
        drawn = (pull * ~groups / rng.exponential(size=groups.shape)).argmax(axis=1)
        groups[np.arange(runs), drawn] |= size < sizes
        pull = ties = ties + strength[drawn]
    return groups


def founders(design: Design, runs: int, classes: int, rng: np.random.Generator) -> np.ndarray:
    """The sums of classes that each hold one respondent, drawn at random."""
    luck = rng.exponential(size=(runs, len(design.weights))) / design.weights
    distinct = min(classes, len(design.weights))
    return design.features.T[np.argpartition(luck, distinct - 1, axis=1)[:, np.arange(classes) % distinct]]


def rearrangements(design: Design, sums: np.ndarray, runs: int, rng: np.random.Generator) -> np.ndarray:
    """Starts near one solution (classes, features): in each, one class gives way to a split of another.

    EM cannot make that move by itself.
    """
    sizes = sums[:, 0] + 1e-9
    luck = rng.exponential(size=(2, runs, len(sums)))
    run, split = np.arange(runs), (sizes / luck[0]).argmax(axis=1)
    luck[1, run, split] = np.inf
    dropped = (luck[1] * np.sqrt(sizes)).argmin(axis=1)
    whole = sums[split][:, None]
    halves = (whole * (1 - SPLIT_PULL) + whole[..., :1] * SPLIT_PULL * founders(design, runs, 2, rng)) / 2
    starts = np.repeat(sums[None], runs, axis=0)
    starts[run, split], starts[run, dropped] = halves[:, 0], halves[:, 1]
    return starts
