"""The nearest centre of many points at once: where nearly all the arithmetic is done.

Over the axes that a point has, its squared distance to a centre c is, but for a term that is the same for
every centre, `sum(c²) - 2 sum(x c) - sum(missing c²)`. That is linear in `Points.features`, so missing
answers need no branch, and one multiply-add per feature and centre is all the work.
"""

from typing import Any

import numpy as np

from segdash.cluster.compiled import kernel
from segdash.cluster.lanes import LANES, fill, load, multiply_add, spread, store, where_less

TILE = 4
"""Centres that share one pass over a block."""


@kernel
def to_blocks(features: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """float32 (blocks, features, LANES) of some rows. The last row fills up the last block."""
    count = (len(rows) + LANES - 1) // LANES
    size = count * features.shape[1] * LANES
    # A load that straddles two cache lines costs double, and numba aligns to half a line only.
    memory = np.empty(size + 16, np.float32)
    start = np.int64(-np.int64(memory.ctypes.data) % 64 // 4)
    blocks = memory[start : start + size].reshape((count, features.shape[1], LANES))
    for block in range(len(blocks)):
        for lane in range(LANES):
            row = np.uint64(rows[min(block * LANES + lane, len(rows) - 1)])
            for feature in range(features.shape[1]):
                blocks[block, feature, lane] = features[row, feature]
    return blocks


@kernel
def distance_terms(centres: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """float32 (centres up to a whole TILE, features + 1): a factor per feature, then the constant."""
    count, axes = centres.shape
    terms = np.zeros(((count + TILE - 1) // TILE * TILE, axes + len(gaps) + 1), np.float32)
    for centre in range(count):
        square = 0.0
        for axis in range(axes):
            terms[centre, axis] = -2 * centres[centre, axis]
            square += centres[centre, axis] ** 2
        for gap in range(len(gaps)):
            terms[centre, axes + gap] = -(centres[centre, gaps[gap]] ** 2)
        terms[centre, -1] = square
    for centre in range(count, len(terms)):
        terms[centre, -1] = np.inf
    return terms


@kernel
def nearest_in_block(blocks: np.ndarray, block: int, terms: np.ndarray) -> tuple[Any, Any]:
    """Lanes of the least distance, and of the first centre that has it. A centre of NaN is never nearest."""
    least, nearest = fill(np.inf), fill(0)
    width = blocks.shape[1]
    for first in range(0, len(terms), TILE):
        a, b = spread(terms, (first, width)), spread(terms, (first + 1, width))
        c, d = spread(terms, (first + 2, width)), spread(terms, (first + 3, width))
        for feature in range(width):
            values = load(blocks, (block, feature, 0))
            a = multiply_add(values, spread(terms, (first, feature)), a)
            b = multiply_add(values, spread(terms, (first + 1, feature)), b)
            c = multiply_add(values, spread(terms, (first + 2, feature)), c)
            d = multiply_add(values, spread(terms, (first + 3, feature)), d)
        least, nearest = where_less(a, least, a, least), where_less(a, least, fill(first), nearest)
        least, nearest = where_less(b, least, b, least), where_less(b, least, fill(first + 1), nearest)
        least, nearest = where_less(c, least, c, least), where_less(c, least, fill(first + 2), nearest)
        least, nearest = where_less(d, least, d, least), where_less(d, least, fill(first + 3), nearest)
    return least, nearest


@kernel
def nearest_centres(blocks: np.ndarray, terms: np.ndarray, found: np.ndarray) -> None:
    """Fill `found`, float32 (2, blocks × LANES), with each point's least distance and its centre."""
    for block in range(len(blocks)):
        least, nearest = nearest_in_block(blocks, block, terms)
        store(found, (0, block * LANES), least)
        store(found, (1, block * LANES), nearest)
