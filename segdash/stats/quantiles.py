"""Weighted quantiles of many overlapping groups, in one pass over sorted values."""

from math import isqrt

import numpy as np

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


def group_quantiles(
    values: np.ndarray, weights: np.ndarray, cells: np.ndarray, membership: np.ndarray
) -> np.ndarray:
    """QUANTILES per group, (groups, 5), where `membership` (groups, cells) says which cells form each group.

    `values` are in rising order. A quantile is the first value at which the cumulative weight reaches its
    share, or the midpoint where the share falls exactly between two values, as for the usual median.
    """
    size = len(values)
    if size == 0:
        return np.full((len(membership), len(QUANTILES)), np.nan)
    # Weights are summed by blocks first, so that each quantile has only one block left to search.
    width = isqrt(size // 4) + 1
    blocks = -(-size // width)
    per_cell = np.bincount(cells * blocks + np.arange(size) // width, weights, membership.shape[1] * blocks)
    reached = np.zeros((len(membership), blocks + 1))
    np.cumsum(membership @ per_cell.reshape(-1, blocks), axis=1, out=reached[:, 1:])

    total = reached[:, -1:]
    targets = total * np.add.outer([-1e-10, 1e-10], QUANTILES).ravel()
    block = (reached[:, None, 1:] >= targets[:, :, None]).argmax(axis=2)
    groups = np.arange(len(membership))[:, None]
    rows = np.minimum(block[:, :, None] * width + np.arange(width), size - 1)
    inside = np.cumsum(weights[rows] * membership[groups[:, :, None], cells[rows]], axis=2)
    step = (inside >= (targets - reached[groups, block])[:, :, None]).argmax(axis=2)
    either_side = values[block * width + step].reshape(len(membership), 2, -1)
    return np.where(total > 0, either_side.mean(axis=1), np.nan)
