"""The default tree: the branch whose best two-way split gains most is split next."""

from typing import NamedTuple

import numpy as np

from segdash.cluster.bagged.bisect import bisect
from segdash.cluster.bagged.splits import Splits


class _Branch(NamedTuple):
    squares: float
    """The sum of squares of its centres."""
    gain: float
    leaving: np.ndarray
    """The centres that its split would take away."""


def divide_centres(centres: np.ndarray, held: np.ndarray, variances: np.ndarray, leaves: int) -> Splits:
    """A centre weighs as much as it holds. `variances` are those of the respondents on each axis.

    The height of a level is the variance of the centres that is left within its branches.
    """
    leaf_of, shares = np.zeros(len(centres), int), held / held.sum()
    # Weighted by itself, so that items which hardly anybody ticks do not count.
    typical = float(variances @ variances / variances.sum())

    def examine(leaf: int) -> _Branch:
        rows = np.flatnonzero(leaf_of == leaf)
        deviations, weights = np.take(centres, rows, axis=0).astype(float), shares[rows]
        deviations -= weights @ deviations / weights.sum()
        squares = float(np.einsum("i,ij,ij", weights, deviations, deviations))
        if len(parents) == leaves or squares <= 1e-12 * typical * weights.sum():
            return _Branch(squares, -np.inf, rows[:0])
        gain, leaving = bisect(deviations, weights, typical)
        return _Branch(squares, gain, rows[leaving])

    parents = [0]
    branches = [examine(0)]
    heights = [branches[0].squares]
    while len(parents) < leaves:
        leaf = int(np.argmax([branch.gain for branch in branches]))
        if not len(branches[leaf].leaving):
            break
        leaf_of[branches[leaf].leaving] = len(parents)
        parents.append(leaf)
        branches[leaf] = examine(leaf)
        branches.append(examine(len(parents) - 1))
        heights.append(min(sum(branch.squares for branch in branches), heights[-1]))
    return Splits(leaf_of, np.array(parents), np.array(heights))
