"""How well a partition separates respondents. Labels run from 1, and 0 is left out."""

from collections.abc import Sequence

import numpy as np

from segdash.stats.sums import sum_segments

BLOCK_ROWS = 512


class Scatter:
    """The weighted spread of some columns, ready to be split by many partitions.

    Missing values drop out of their column's sums.
    """

    def __init__(self, columns: np.ndarray, weights: np.ndarray) -> None:
        self.weights = weights
        answered = ~np.isnan(columns)
        self._answered = None if answered.all() else answered.astype(float)
        filled = np.where(answered, columns, 0).astype(float)
        filled -= weights @ filled / np.maximum(weights @ answered, 1e-300)
        varies = np.fmax.reduce(columns, axis=0) > np.fmin.reduce(columns, axis=0)
        self.deviations = filled * (answered & varies)
        """float (respondents, columns): from the column's mean; 0 where missing."""
        self.total = weights @ np.square(self.deviations)

    def between(self, labels: np.ndarray) -> np.ndarray:
        """The sum of squares between segments, per column."""
        segments = int(labels.max(initial=0))
        sums = sum_segments(labels, segments, self.deviations, self.weights)
        if self._answered is None:
            sizes = np.bincount(labels, self.weights)[1:, None]
        else:
            sizes = sum_segments(labels, segments, self._answered, self.weights)
        return np.divide(np.square(sums), sizes, out=np.zeros(sums.shape), where=sizes > 0).sum(0)

    def variance_explained(self, labels: np.ndarray) -> float:
        return float(self.between(labels).sum() / (self.total.sum() or 1))

    def ratkowsky_lance(self, labels: np.ndarray) -> float:
        """The mean over varying columns of sqrt(between / total), divided by sqrt(segments)."""
        varies = self.total > 0
        if not varies.any():
            return 0.0
        segments = np.count_nonzero(np.bincount(labels)[1:])
        return float(np.sqrt(self.between(labels)[varies] / self.total[varies]).mean() / np.sqrt(segments))


def silhouettes(points: np.ndarray, partitions: Sequence[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """Rousseeuw's mean silhouette width of each partition, by Euclidean distance.

    Time grows with the square of the respondents, so pass a sample of many. Each distance is computed once
    for all partitions, and only a block of them is held at a time.
    """
    points = np.asarray(points, np.float32)
    norms = np.square(points).sum(1)
    members = [(labels[:, None] == np.unique(labels[labels > 0])) for labels in partitions]
    weighted = np.hstack(members) * weights[:, None].astype(np.float32)
    distance_sums = np.empty(weighted.shape)
    for start in range(0, len(points), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        squares = norms[block, None] + norms - 2 * points[block] @ points.T
        distance_sums[block] = np.sqrt(np.maximum(squares, 0, out=squares), out=squares) @ weighted
    ends = np.cumsum([member.shape[1] for member in members])
    pieces = zip(np.split(distance_sums, ends[:-1], axis=1), members, strict=True)
    return np.array([_mean_width(sums, member, weights) for sums, member in pieces])


def _mean_width(distance_sums: np.ndarray, member: np.ndarray, weights: np.ndarray) -> float:
    if member.shape[1] < 2:
        return 0.0
    assigned = member.any(1)
    distance_sums, member, weights = distance_sums[assigned], member[assigned], weights[assigned]
    sizes, own = weights @ member, member.argmax(1)
    alone = member.sum(0)[own] == 1
    within = distance_sums[member] / np.where(alone, 1, sizes[own] - weights)
    nearest = np.where(member, np.inf, distance_sums / sizes).min(1)
    widths = (nearest - within) / np.maximum(np.maximum(nearest, within), 1e-12)
    return float(np.average(np.where(alone, 0, widths), weights=weights))
