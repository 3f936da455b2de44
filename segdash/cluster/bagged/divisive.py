"""The default tree: the branch whose best two-way split gains most is split next."""

from typing import NamedTuple

import numpy as np

from segdash.cluster.bagged.splits import Splits
from segdash.cluster.draws import streams
from segdash.cluster.runs import base_runs

STARTS = 12
NO_GAPS = np.empty(0, np.int64)


class _Split(NamedTuple):
    gain: float
    leaving: np.ndarray


def divide_centres(centres: np.ndarray, held: np.ndarray, leaves: int, seed: int) -> Splits:
    features = centres.astype(np.float32)
    leaf_of, parents = np.zeros(len(centres), int), [0]
    heights = [float(held @ np.square(centres - np.average(centres, 0, held)).sum(1))]

    def best_split(leaf: int) -> _Split:
        rows = np.flatnonzero(leaf_of == leaf)
        runs = base_runs(
            features, NO_GAPS, rows, held[rows], 0, 2, 0, 0.0005, streams(STARTS, seed, len(parents), leaf)
        )
        best = runs.explained.argmax()
        (first, second), weights = runs.centres[best], runs.held[best]
        if not weights.all():
            return _Split(0, rows[:0])
        gain = weights.prod() / weights.sum() * np.square(first - second).sum()
        return _Split(gain, rows[(centres[rows] - (first + second) / 2) @ (second - first) > 0])

    splits = [best_split(0)]
    while len(parents) < leaves:
        leaf = int(np.argmax([split.gain for split in splits]))
        if splits[leaf].gain <= 1e-10 * heights[0]:
            break
        leaf_of[splits[leaf].leaving] = len(parents)
        heights.append(max(heights[-1] - splits[leaf].gain, 0))
        parents.append(leaf)
        splits[leaf] = best_split(leaf)
        splits.append(best_split(len(parents) - 1))
    return Splits(leaf_of, np.array(parents), np.array(heights) / held.sum())
