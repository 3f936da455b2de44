"""The spread of each branch's centres."""

import numpy as np

from segdash.cluster.bagged.splits import Splits, ancestors
from segdash.cluster.fitted import BOX_QUANTILES


def branch_boxes(centres: np.ndarray, splits: Splits, noise: np.ndarray | None, sampled: float) -> np.ndarray:
    """float (levels, segments, 5, axes), NaN past a level's last segment.

    Centres fitted to only the share `sampled` of the respondents vary more than they would on all.
    `noise` (centres, axes) is then the sampling variance of each, whose excess is taken out of the boxes.
    """
    leaves, by_axis = len(splits), np.ascontiguousarray(centres.T, np.float32)
    boxes = np.full((leaves, leaves, len(BOX_QUANTILES), len(by_axis)), np.nan)
    for level, holders in enumerate(ancestors(splits.parents)):
        boxes[level] = boxes[level - 1]
        for segment in {level, splits.parents[level]}:
            inside = np.flatnonzero((holders == segment)[splits.leaf_of])
            ordered = np.sort(np.take(by_axis, inside, axis=1))
            position = np.multiply(BOX_QUANTILES, len(inside) - 1)
            low, high = ordered[:, position.astype(int)], ordered[:, np.ceil(position).astype(int)]
            box = (low + (high - low) * (position % 1)).T
            if noise is not None:
                # Centres also differ because a branch is wide. More respondents would not change that.
                by_chance = np.minimum(noise[inside].mean(0) / np.maximum(ordered.var(1), 1e-30), 1)
                box = box[2] + (box - box[2]) * np.sqrt(1 - by_chance * (1 - sampled))
            boxes[level, segment] = box
    return boxes
