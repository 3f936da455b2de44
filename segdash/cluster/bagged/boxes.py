"""The spread of each branch's centres."""

import numpy as np

from segdash.cluster.bagged.splits import Splits, ancestors
from segdash.cluster.fitted import BOX_QUANTILES
from segdash.cluster.space import Space


def branch_boxes(
    space: Space, centres: np.ndarray, splits: Splits, noise: np.ndarray | None, sampled: float
) -> np.ndarray:
    """`Fitted.boxes`, NaN past a level's last segment.

    Centres fitted to only the share `sampled` of the respondents vary more than they would on all.
    `noise` (centres, axes) is then the sampling variance of each, whose excess is taken out of the boxes.
    """
    by_axis = np.ascontiguousarray(centres.T)
    boxes = [np.full((len(BOX_QUANTILES), centres.shape[1]), np.nan)]
    box_of = np.zeros((len(splits), len(splits)), int)
    for level, holders in enumerate(ancestors(splits.parents)):
        for segment in {level, splits.parents[level]}:
            inside = np.flatnonzero(np.take(holders == segment, splits.leaf_of))
            # One vectorised sort is several times quicker than the five selections of `np.quantile`.
            ordered = np.sort(np.take(by_axis, inside, axis=1)).T
            rest, low = np.modf(np.multiply(BOX_QUANTILES, len(inside) - 1))
            below, above = ordered[np.array([low, low + (rest > 0)], int)]
            box = below + (above - below) * rest[:, None]
            if noise is not None:
                # Centres also differ because a branch is wide. More respondents would not change that.
                by_chance = np.minimum(noise[inside].mean(0) / np.maximum(ordered.var(0), 1e-30), 1)
                box = box[2] + (box - box[2]) * np.sqrt(1 - by_chance * (1 - sampled))
            box_of[level:, segment] = len(boxes)
            boxes.append(box)
    shown = space.original(np.array(boxes)).swapaxes(1, 2).astype(np.float32)
    shown[0] = np.nan
    return np.take(shown, box_of, axis=0)
