"""The base method on bootstrap samples."""

import numpy as np

from segdash.cluster.bagged.effort import Effort
from segdash.cluster.draws import streams
from segdash.cluster.options import Options
from segdash.cluster.runs import Runs, base_runs, joined
from segdash.cluster.space import Points
from segdash.cluster.threads import Report, map_threads, thread_count

SETTLED = 0.004
"""k-means ends when no more than this share of a sample changes centre in a pass."""
PRESENTATIONS_PER_CENTRE, PRESENTATIONS_PER_DRAW = 500, 3
BATCH_CELLS = 5_000_000


def run_replicates(
    points: Points,
    weights: np.ndarray,
    effort: Effort,
    options: Options,
    report: Report,
) -> Runs:
    """Respondents are drawn with equal chance and carry their weights, so centres show the sampling error."""
    replicates, draws = effort.replicates, effort.draws
    usable = points.pattern_of >= 0
    members, weights = points.pattern_of[usable], weights[usable].astype(float)
    count = min(options.centres, len(points))
    presentations = 0
    if options.base == "lvq":
        presentations = max(PRESENTATIONS_PER_CENTRE * count, PRESENTATIONS_PER_DRAW * draws)

    def run(batch: np.ndarray) -> Runs:
        return base_runs(
            points.features, points.gaps, members, weights, draws, count, presentations, SETTLED, batch
        )

    # Batches are short enough for progress to move, and several to a thread so that all end together.
    batches = max(replicates * draws * points.features.shape[1] // BATCH_CELLS, 5 * thread_count())
    seeds = np.array_split(streams(replicates, options.seed), min(batches, replicates))
    return joined(map_threads(run, seeds, report))
