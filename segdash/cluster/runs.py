"""Runs of a base method, k-means or LVQ, each from a random start of its own."""

from typing import NamedTuple

import numpy as np

from segdash.cluster.compiled import kernel
from segdash.cluster.draws import below
from segdash.cluster.kmeans import lloyd
from segdash.cluster.lvq import compete
from segdash.cluster.nearest import to_blocks
from segdash.cluster.seeding import first_centres
from segdash.cluster.threads import Report

MOST_PASSES = 300
RUNS_TOGETHER = 5


class Runs(NamedTuple):
    centres: np.ndarray
    """float64 (runs, centres, axes), NaN for a centre that holds nobody."""
    held: np.ndarray
    """float64 (runs, centres): the weight that each centre holds."""
    explained: np.ndarray
    """float64 (runs,): the sum of squares about 0 that the centres explain. More is a smaller error."""
    work: np.ndarray
    """int (runs,): rows × passes."""


def joined(parts: list[Runs]) -> Runs:
    return Runs(*map(np.concatenate, zip(*parts, strict=True)))


def whole_runs(
    features: np.ndarray,
    gaps: np.ndarray,
    members: np.ndarray,
    weights: np.ndarray,
    count: int,
    presentations: int,
    streams: np.ndarray,
    report: Report,
) -> Runs:
    """`base_runs` on all the members, until nobody moves."""
    parts = []
    for first in range(0, len(streams), RUNS_TOGETHER):
        report(first / len(streams))
        batch = streams[first : first + RUNS_TOGETHER]
        parts.append(base_runs(features, gaps, members, weights, 0, count, presentations, 0.0, batch))
    return joined(parts)


@kernel
def base_runs(
    features: np.ndarray,
    gaps: np.ndarray,
    members: np.ndarray,
    member_weights: np.ndarray,
    draws: int,
    count: int,
    presentations: int,
    settled: float,
    streams: np.ndarray,
) -> Runs:
    """A run with `count` centres per stream, on `members`: rows of `features`, with their weights.

    With `draws`, each run has a sample of that many members, drawn with equal chance and replacement.
    With `presentations` it is LVQ, whose centres end on the means of those they win; without, k-means.
    """
    axes, size = features.shape[1] - len(gaps), len(streams)
    runs = Runs(
        np.full((size, count, axes), np.nan),
        np.zeros((size, count)),
        np.zeros(size),
        np.zeros(size, np.int64),
    )
    rows, weights, blocks = members, member_weights, to_blocks(features, members[:0] if draws else members)
    drawn, stream = np.zeros(len(features) if draws else 0), np.empty(1, np.uint64)
    for run in range(size):
        stream[0] = streams[run]
        if draws:
            rows, weights = _resample(members, member_weights, draws, drawn, stream)
            blocks = to_blocks(features, rows)
        centres = first_centres(features, axes, rows, weights, count, stream)
        if presentations:
            compete(features, gaps, rows, weights, centres, presentations, stream)
        passes = 1 if presentations else MOST_PASSES
        held, explained, passes = lloyd(features, gaps, rows, weights, blocks, centres, passes, settled)
        runs.explained[run], runs.work[run] = explained, passes * len(rows)
        for centre in range(len(centres)):
            if held[centre]:
                runs.held[run, centre] = held[centre]
                for axis in range(axes):
                    runs.centres[run, centre, axis] = centres[centre, axis]
    return runs


@kernel
def _resample(
    members: np.ndarray, member_weights: np.ndarray, draws: int, drawn: np.ndarray, stream: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of a sample, and their weights. `drawn` is all 0, before and after."""
    rows, count = np.empty(min(draws, len(drawn)) + 1, np.int64), 0
    for _ in range(draws):
        member = below(stream, len(members))
        row = rows[count] = members[member]
        count += drawn[row] == 0
        drawn[row] += member_weights[member]
    weights = np.empty(count)
    for at in range(count):
        weights[at], drawn[rows[at]] = drawn[rows[at]], 0
    return rows[:count], weights
