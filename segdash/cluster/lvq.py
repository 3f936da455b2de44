"""The paper's LVQ: hard competitive learning, in which each respondent in turn pulls the nearest centre."""

import numpy as np

from segdash.cluster.compiled import kernel
from segdash.cluster.draws import below, uniform
from segdash.cluster.lanes import LANES, fill, load, multiply_add, spread, store

FIRST_RATE, LAST_RATE = 0.3, 0.005
EPOCHS = 20


@kernel
def compete(
    features: np.ndarray,
    gaps: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    centres: np.ndarray,
    steps: int,
    stream: np.ndarray,
) -> None:
    """Move `centres` by about `steps` presentations, at a rate that falls geometrically."""
    count, axes = centres.shape
    # Here the lanes are centres, since each presentation has to wait for the one before.
    moving = np.zeros((axes, (count + LANES - 1) // LANES * LANES), np.float32)
    for centre in range(count):
        for axis in range(axes):
            moving[axis, centre] = centres[centre, axis]
    distances, answered = np.empty(moving.shape[1], np.float32), np.full(axes, 1, np.float32)
    deck = np.empty(steps // EPOCHS + 1, np.int64)
    rate, decay = FIRST_RATE, (LAST_RATE / FIRST_RATE) ** (1 / (EPOCHS * len(deck)))
    for _ in range(EPOCHS):
        _deal(rows, weights, deck, stream)
        for row in deck:
            for gap in range(len(gaps)):
                answered[gaps[gap]] = 1 - features[row, axes + gap]
            for first in range(0, count, LANES):
                total = fill(0)
                for axis in range(axes):
                    if answered[axis]:
                        away = multiply_add(
                            spread(features, (row, axis)), fill(-1), load(moving, (axis, first))
                        )
                        total = multiply_add(away, away, total)
                store(distances, (first,), total)
            winner, least = 0, distances[0]
            for centre in range(1, count):
                if distances[centre] < least:
                    winner, least = centre, distances[centre]
            pull = np.float32(rate)
            for axis in range(axes):
                moving[axis, winner] += pull * answered[axis] * (features[row, axis] - moving[axis, winner])
            rate *= decay
    for centre in range(count):
        for axis in range(axes):
            centres[centre, axis] = moving[axis, centre]


@kernel
def _deal(rows: np.ndarray, weights: np.ndarray, deck: np.ndarray, stream: np.ndarray) -> None:
    """Fill the deck with rows in proportion to their weights, shuffled as they are dealt."""
    total = 0.0
    for weight in weights:
        total += weight
    offset, at, reached = uniform(stream), 0, weights[0]
    for card in range(len(deck)):
        while reached < (card + offset) * total / len(deck) and at < len(rows) - 1:
            at += 1
            reached += weights[at]
        other = below(stream, card + 1)
        deck[card] = deck[other]
        deck[other] = rows[at]
