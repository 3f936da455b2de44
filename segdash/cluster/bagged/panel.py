"""A trial vote, which tells the growing tree whether respondents would follow a split."""

from dataclasses import dataclass

import numpy as np

from segdash.cluster.compiled import kernel
from segdash.cluster.lanes import LANES
from segdash.cluster.nearest import distance_terms, nearest_centres, to_blocks
from segdash.cluster.space import Points

VOTERS, PATTERNS = 200, 2000


@dataclass(frozen=True)
class Panel:
    nearest: np.ndarray
    """uint16 (patterns, replicates): the nearest centre in each, counted through the centres in use."""
    weights: np.ndarray
    """float (patterns,), in units of an average respondent of the panel."""

    def divide(self, sides: np.ndarray) -> tuple["Panel", "Panel"]:
        """Who would stay and who would leave. `sides` is -1 or 1 for a branch's centres, else 0."""
        leaves = _majorities(self.nearest, sides)
        stay, leave = (Panel(self.nearest[part], self.weights[part]) for part in (~leaves, leaves))
        return stay, leave


def draw_panel(points: Points, centres: np.ndarray, used: np.ndarray) -> Panel:
    """`centres` are (replicates, centres, axes), and `used` marks those that hold anybody."""
    rows = np.arange(len(points))
    weights = points.weights * (np.count_nonzero(points.pattern_of >= 0) / points.weights.sum())
    if len(points) > PATTERNS:
        marks = (np.arange(PATTERNS) + 0.5) * weights.sum() / PATTERNS
        rows, weights = np.unique(np.searchsorted(np.cumsum(weights), marks), return_counts=True)
    blocks, voters = to_blocks(points.features, rows), min(VOTERS, len(centres))
    numbers = np.cumsum(used[:voters]).reshape(voters, -1) - 1
    nearest = np.empty((len(rows), voters), np.uint16)
    _poll(blocks, centres[:voters].astype(float), points.gaps, numbers, nearest)
    return Panel(nearest, weights)


@kernel
def _poll(
    blocks: np.ndarray, centres: np.ndarray, gaps: np.ndarray, numbers: np.ndarray, nearest: np.ndarray
) -> None:
    found = np.empty((2, len(blocks) * LANES), np.float32)
    for voter in range(len(centres)):
        nearest_centres(blocks, distance_terms(centres[voter], gaps), found)
        for row in range(len(nearest)):
            nearest[row, voter] = numbers[voter, np.uint32(found[1, row])]


@kernel
def _majorities(nearest: np.ndarray, sides: np.ndarray) -> np.ndarray:
    leaves = np.empty(len(nearest), np.bool_)
    for row in range(len(nearest)):
        lead = 0
        for voter in range(nearest.shape[1]):
            lead += sides[nearest[row, voter]]
        leaves[row] = lead > 0
    return leaves
