"""The default tree: the branch whose best two-way split gains most is split next."""

from typing import NamedTuple

import numpy as np

from segdash.cluster.bagged.bisect import bisections
from segdash.cluster.bagged.panel import Panel
from segdash.cluster.bagged.splits import Splits
from segdash.cluster.threads import Report, unheard

NOISY = 0.3
"""Answers count as wholly noisy where the replicates leave this share of their variance unexplained."""
ENOUGH_TURNOUT = 0.25


class _Split(NamedTuple):
    gain: float
    leaving: np.ndarray
    """The centres that it takes away."""
    panels: tuple[Panel, Panel]


class _Leaf(NamedTuple):
    number: int
    rows: np.ndarray
    deviations: np.ndarray
    weights: np.ndarray
    panel: Panel


class Division:
    """A centre weighs as much as it holds. `variances` are those of the respondents on each axis.

    The height of a level is the variance of the centres that is left within its branches.
    """

    def __init__(self, centres: np.ndarray, held: np.ndarray, variances: np.ndarray, panel: Panel) -> None:
        self._centres, self._shares = centres, held / held.sum()
        # Weighted by itself, so that items which hardly anybody ticks do not count.
        self._typical = float(variances @ variances / variances.sum())
        unexplained = 1 - np.einsum("i,ij,ij", self._shares, centres, centres) / variances.sum()
        self._noise = float(np.clip(unexplained / NOISY, 0, 1))
        self._leaf_of, self._parents = np.zeros(len(centres), int), [0]
        self._squares, self._splits = dict[int, float](), dict[int, _Split]()
        self._unexamined = [self._measure(0, panel)]
        self._heights = [self._squares[0]]

    def grow(self, leaves: int, report: Report = unheard) -> Splits:
        """Go on from the last call, until there are so many leaves or none can be split."""
        while len(self._parents) < leaves:
            while self._unexamined:
                self._examine(self._unexamined.pop())
            if not self._splits:
                break
            leaf, new = max(sorted(self._splits), key=lambda at: self._splits[at].gain), len(self._parents)
            split = self._splits.pop(leaf)
            self._leaf_of[split.leaving] = new
            self._parents.append(leaf)
            self._unexamined = list(map(self._measure, (leaf, new), split.panels))
            self._heights.append(min(sum(self._squares.values()), self._heights[-1]))
            report(len(self._parents) / leaves)
        return Splits(self._leaf_of.copy(), np.array(self._parents), np.array(self._heights))

    def _measure(self, leaf: int, panel: Panel) -> _Leaf:
        """Notes the sum of squares of a leaf's centres."""
        rows = np.flatnonzero(self._leaf_of == leaf)
        deviations, weights = self._centres.take(rows, axis=0).astype(float), self._shares[rows]
        deviations -= weights @ deviations / weights.sum()
        self._squares[leaf] = float(np.einsum("i,ij,ij", weights, deviations, deviations))
        return _Leaf(leaf, rows, deviations, weights, panel)

    def _examine(self, leaf: _Leaf) -> None:
        """Notes a leaf's best split, unless its centres are all alike."""
        total = leaf.weights.sum()
        if self._squares[leaf.number] <= 1e-12 * self._typical * total:
            return
        for gain, leaving in bisections(leaf.deviations, leaf.weights, self._typical, self._noise):
            sides = np.zeros(len(self._centres), np.int8)
            sides[leaf.rows] = 2 * leaving.view(np.int8) - 1
            panels = leaf.panel.divide(sides)
            turnout = _turnout(panels, leaf.weights @ leaving / total)
            self._splits[leaf.number] = _Split(
                gain * min(turnout / ENOUGH_TURNOUT, 1), leaf.rows[leaving], panels
            )
            if turnout >= ENOUGH_TURNOUT:
                break


def _turnout(panels: tuple[Panel, Panel], leaving_share: float) -> float:
    """The respondents that the worse-off side wins, over those that its centres hold.

    It is low for stray centres, which turn up in too few replicates to win anybody's vote. One respondent
    is added to both counts, so that a part too small for the panel to judge is not held back.
    """
    stay, leave = (panel.weights.sum() for panel in panels)
    due = (stay + leave) * (1 - leaving_share), (stay + leave) * leaving_share
    return float(min((stay + 1) / (due[0] + 1), (leave + 1) / (due[1] + 1)))
