"""Weighted k-means on some rows of `Points.features`."""

import numpy as np

from segdash.cluster.compiled import kernel
from segdash.cluster.lanes import LANES, load, lowest_bit, store, unequal
from segdash.cluster.nearest import distance_terms, nearest_in_block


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
                # Unsigned, so that no code is made for counting from the end.
                row, weight = np.uint64(rows[start + lane]), weights[start + lane]
                source, target = np.uint32(max(before[lane], 0)), np.uint32(labels[start + lane])
                moved += weight
                held[target] += weight
                for feature in range(width):
                    sums[target, feature] += weight * features[row, feature]
                if made:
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
