"""Partitioning around medoids, with weights. Large samples are partitioned on a part, as in CLARA."""

from collections.abc import Callable

import numpy as np

from segdash.cluster.compiled import kernel

MOST_COMPARED = 1500
MOST_PASSES = 20

Distances = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""float32 (first, second) between the rows of two arrays that describe respondents."""


def find_medoids(
    described: np.ndarray,
    weights: np.ndarray,
    distances: Distances,
    levels: tuple[int, ...],
    rng: np.random.Generator,
    most: int = MOST_COMPARED,
) -> tuple[np.ndarray, ...]:
    """Per level, the rows of `described` that are its medoids; fewer where too few rows differ."""
    if len(described) > most:
        chosen = np.sort(rng.choice(len(described), most, replace=False))
        described, weights = described[chosen], weights[chosen]
    between, weights = distances(described, described), weights.astype(np.float32)
    built = _build(between, weights, levels[-1])
    return tuple(described[_swap(between, weights, built[:k].copy())] for k in levels)


def _build(between: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """Kaufman and Rousseeuw's start: each next medoid is the one that shortens the distances most."""
    medoids = [(between @ weights).argmin()]
    nearest = between[medoids[0]]
    while len(medoids) < count and nearest.any():
        medoids.append(np.where(nearest > 0, np.minimum(between, nearest) @ weights, np.inf).argmin())
        nearest = np.minimum(nearest, between[medoids[-1]])
    return np.array(medoids, np.int64)


@kernel
def _swap(between: np.ndarray, weights: np.ndarray, medoids: np.ndarray) -> np.ndarray:
    """Make each swap that helps at once. One scan prices a candidate against all the medoids (FasterPAM)."""
    size = len(between)
    if len(medoids) == 1:
        return medoids
    owner, nearest, second = np.empty(size, np.int64), np.empty(size, np.float32), np.empty(size, np.float32)
    removal, change = np.empty(len(medoids)), np.empty(len(medoids))
    since_swap = 0
    for step in range(MOST_PASSES * size):
        if since_swap == 0:
            removal[:] = 0
            for row in range(size):
                nearest[row] = second[row] = np.inf
                for slot, medoid in enumerate(medoids):
                    if between[medoid, row] < nearest[row]:
                        second[row], nearest[row], owner[row] = nearest[row], between[medoid, row], slot
                    elif between[medoid, row] < second[row]:
                        second[row] = between[medoid, row]
                removal[owner[row]] += weights[row] * (second[row] - nearest[row])
        candidate, shared = step % size, 0.0
        for slot in range(len(medoids)):
            change[slot] = removal[slot]
        for row in range(size):
            distance = between[candidate, row]
            shared += weights[row] * min(distance - nearest[row], 0)
            change[owner[row]] += weights[row] * min(max(distance, nearest[row]) - second[row], 0)
        since_swap += 1
        if nearest[candidate] > 0 and change.min() + shared < -1e-5:
            medoids[change.argmin()], since_swap = candidate, 0
        elif since_swap == size:
            break
    return medoids
