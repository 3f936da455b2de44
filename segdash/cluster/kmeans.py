"""Weighted k-means on some rows of `Points.features`."""

import numpy as np

from segdash.cluster.compiled import kernel
from segdash.cluster.draws import below, uniform
from segdash.cluster.lanes import LANES, load, lowest_bit, store, unequal
from segdash.cluster.nearest import distance_terms, nearest_in_block

CANDIDATES = 256


@kernel
def first_centres(
    features: np.ndarray, axes: int, rows: np.ndarray, weights: np.ndarray, count: int, stream: np.ndarray
) -> np.ndarray:
    """float64 (count or fewer, axes): k-means++ among a few rows, spread evenly over all of them."""
    size = min(len(rows), max(CANDIDATES, 2 * count))
    pool, chance, total = np.empty((axes, size), np.float32), np.empty(size), 0.0
    for candidate in range(size):
        start, end = candidate * len(rows) // size, (candidate + 1) * len(rows) // size
        pick = start + below(stream, end - start)
        chance[candidate] = weights[pick]
        total += weights[pick]
        for axis in range(axes):
            pool[axis, candidate] = features[rows[pick], axis]

    centres = np.empty((count, axes))
    closest, distance = np.empty(size, np.float32), np.empty(size, np.float32)
    cumulated = np.empty(size)
    for centre in range(count):
        total = 0.0
        for candidate in range(size):
            total += chance[candidate] * (closest[candidate] if centre else 1)
            cumulated[candidate], distance[candidate] = total, 0
        if total <= 0:
            return centres[:centre]
        target, chosen = uniform(stream) * total, 0
        for candidate in range(size - 1):
            chosen += cumulated[candidate] <= target
        for axis in range(axes):
            value = centres[centre, axis] = pool[axis, chosen]
            for candidate in range(size):
                distance[candidate] += (pool[axis, candidate] - value) ** 2
        for candidate in range(size):
            closest[candidate] = (
                min(closest[candidate], distance[candidate]) if centre else distance[candidate]
            )
    return centres


@kernel
def lloyd(
    features: np.ndarray,
    gaps: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    blocks: np.ndarray,
    centres: np.ndarray,
    passes: int,
    settled: float,
) -> tuple[np.ndarray, float, int]:
    """Move `centres` until at most the share `settled` of the weight changes centre in a pass.

    Returns the weight that each centre holds, the sum of squares that they explain, and the passes made.
    Only a row that changes centre touches the sums.
    """
    count, axes = centres.shape
    width = features.shape[1]
    sums, held = np.zeros((count, width)), np.zeros(count)
    labels, before = np.full(len(blocks) * LANES, -1, np.float32), np.empty(LANES, np.float32)
    gap_of = np.full(axes, -1, np.int64)
    for gap in range(len(gaps)):
        gap_of[gaps[gap]] = axes + gap

    total, explained, made = 0.0, 0.0, 0
    while made < passes:
        terms, moved = distance_terms(centres, gaps), 0.0
        for block in range(len(blocks)):
            start = block * LANES
            old, new = load(labels, (start,)), nearest_in_block(blocks, block, terms)[1]
            store(before, (0,), old)
            store(labels, (start,), new)
            changed = unequal(old, new)
            while changed:
                lane = lowest_bit(changed)
                changed &= changed - 1
                if start + lane >= len(rows):
                    break
                row, weight = rows[start + lane], weights[start + lane]
                source, target = int(before[lane]), int(labels[start + lane])
                moved += weight
                held[target] += weight
                for feature in range(width):
                    sums[target, feature] += weight * features[row, feature]
                if source >= 0:
                    held[source] -= weight
                    for feature in range(width):
                        sums[source, feature] -= weight * features[row, feature]
        made, total, explained = made + 1, max(total, moved), 0.0
        for centre in range(count):
            # Weights that came and went leave a trace of rounding.
            if held[centre] < 1e-12 * total:
                held[centre] = 0
            for axis in range(axes):
                answered = held[centre] - (sums[centre, gap_of[axis]] if gap_of[axis] >= 0 else 0)
                if answered > 1e-12 * total:
                    centres[centre, axis] = sums[centre, axis] / answered
                    explained += centres[centre, axis] * sums[centre, axis]
        if moved <= settled * total:
            break
    return held, explained, made
