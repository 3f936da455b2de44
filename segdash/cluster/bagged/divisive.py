"""The default tree: the branch whose best two-way split gains most is split next."""

from typing import NamedTuple

import numpy as np

from segdash.cluster.bagged.bisect import bisections
from segdash.cluster.bagged.panel import Panel
from segdash.cluster.bagged.splits import Splits

NOISY = 0.3
"""Answers count as wholly noisy where the replicates leave this share of their variance unexplained."""
ENOUGH_TURNOUT = 0.25


class _Split(NamedTuple):
    gain: float
    leaving: np.ndarray
    """The centres that it takes away."""
    panels: tuple[Panel, Panel]


def divide_centres(
    centres: np.ndarray, held: np.ndarray, variances: np.ndarray, panel: Panel, leaves: int
) -> Splits:
    """A centre weighs as much as it holds. `variances` are those of the respondents on each axis.

    The height of a level is the variance of the centres that is left within its branches.
    """
    leaf_of, shares, parents = np.zeros(len(centres), int), held / held.sum(), [0]
    # Weighted by itself, so that items which hardly anybody ticks do not count.
    typical = float(variances @ variances / variances.sum())
    unexplained = 1 - np.einsum("i,ij,ij", shares, centres, centres) / variances.sum()
    noise = float(np.clip(unexplained / NOISY, 0, 1))

    def examine(leaf: int, panel: Panel) -> tuple[float, _Split | None]:
        """The sum of squares of a leaf's centres, and its best split."""
        rows = np.flatnonzero(leaf_of == leaf)
        deviations, weights = np.take(centres, rows, axis=0).astype(float), shares[rows]
        deviations -= weights @ deviations / weights.sum()
        squares = float(np.einsum("i,ij,ij", weights, deviations, deviations))
        if len(parents) == leaves or squares <= 1e-12 * typical * weights.sum():
            return squares, None
        for gain, leaving in bisections(deviations, weights, typical, noise):
            sides = np.zeros(len(centres), np.int8)
            sides[rows] = 2 * leaving - 1
            panels = panel.divide(sides)
            turnout = _turnout(panels, weights @ leaving / weights.sum())
            split = _Split(gain * min(turnout / ENOUGH_TURNOUT, 1), rows[leaving], panels)
            if turnout >= ENOUGH_TURNOUT:
                break
        return squares, split

    branches = [examine(0, panel)]
    heights = [branches[0][0]]
    while len(parents) < leaves:
        leaf = int(np.argmax([split.gain if split else -np.inf for _, split in branches]))
        if not (split := branches[leaf][1]):
            break
        leaf_of[split.leaving] = len(parents)
        parents.append(leaf)
        branches[leaf] = examine(leaf, split.panels[0])
        branches.append(examine(len(parents) - 1, split.panels[1]))
        heights.append(min(sum(squares for squares, _ in branches), heights[-1]))
    return Splits(leaf_of, np.array(parents), np.array(heights))


def _turnout(panels: tuple[Panel, Panel], leaving_share: float) -> float:
    """The respondents that the worse-off side wins, over those that its centres hold.

    It is low for stray centres, which turn up in too few replicates to win anybody's vote. One respondent
    is added to both counts, so that a part too small for the panel to judge is not held back.
    """
    won = np.array([panel.weights.sum() for panel in panels])
    return float(np.min((won + 1) / (won.sum() * np.array([1 - leaving_share, leaving_share]) + 1)))
