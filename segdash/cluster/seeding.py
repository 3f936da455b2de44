"""Where a run starts: greedy k-means++ (Arthur and Vassilvitskii, 2007) on a small sample of the rows."""

import numpy as np

from segdash.cluster.compiled import kernel
from segdash.cluster.draws import uniform
from segdash.cluster.lanes import LANES, fill, load, multiply_add, spread, store, where_less
from segdash.cluster.nearest import to_blocks

CANDIDATES, TRIALS = 512, 4


@kernel
def first_centres(
    features: np.ndarray, axes: int, rows: np.ndarray, weights: np.ndarray, count: int, stream: np.ndarray
) -> np.ndarray:
    """float64 (count, axes), or fewer where the rows hold fewer distinct points."""
    picks, chances = _candidates(rows, weights, max(CANDIDATES, 4 * count), stream)
    if len(picks) < 2 * count:  # A few rows hold nearly all the weight.
        picks, chances = rows, weights
    pool, centres = to_blocks(features, picks), np.empty((count, axes))
    # Per trial, each candidate's squared distance to its nearest centre; in the last line, before the trials.
    closest = np.full((TRIALS + 1, len(pool) * LANES), np.inf, np.float32)
    cumulated, tried = np.empty(len(picks)), np.empty(TRIALS, np.int64)
    errors, best = np.empty(TRIALS), 0
    for centre in range(count):
        total = 0.0
        for candidate in range(len(picks)):
            if centre:
                closest[TRIALS, candidate] = closest[best, candidate]
            total += chances[candidate] * (closest[best, candidate] if centre else 1)
            cumulated[candidate] = total
        if total <= 0:
            return centres[:centre]
        for trial in range(TRIALS):
            target, chosen = uniform(stream) * total, 0
            for candidate in range(len(picks) - 1):
                chosen += cumulated[candidate] <= target
            row = tried[trial] = picks[chosen]
            for block in range(len(pool)):
                distance, before = fill(0), load(closest, (TRIALS, block * LANES))
                for axis in range(axes):
                    away = multiply_add(load(pool, (block, axis, 0)), fill(-1), spread(features, (row, axis)))
                    distance = multiply_add(away, away, distance)
                store(closest, (trial, block * LANES), where_less(distance, before, distance, before))
            errors[trial] = 0
        for candidate in range(len(picks)):
            for trial in range(TRIALS):
                errors[trial] += chances[candidate] * closest[trial, candidate]
        # The first centre is drawn by weight alone.
        best = 0
        for trial in range(TRIALS if centre else 0):
            if errors[trial] < errors[best]:
                best = trial
        for axis in range(axes):
            centres[centre, axis] = features[tried[best], axis]
    return centres


@kernel
def _candidates(
    rows: np.ndarray, weights: np.ndarray, size: int, stream: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """All the rows if they are few, or else a systematic sample by weight, in which none comes twice."""
    if len(rows) <= size:
        return rows, weights
    total = 0.0
    for weight in weights:
        total += weight
    picks, chances = np.empty(len(rows), np.int64), np.empty(len(rows))
    reached, hits, count = uniform(stream), 0, 0
    for at in range(len(rows)):
        reached += weights[at] * (size / total)
        picks[count], chances[count] = rows[at], int(reached) - hits
        count += int(reached) > hits
        hits = int(reached)
    return picks[:count], chances[:count]
