"""Bagged clustering in its two forms."""

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.bagged.agglomerative import merge_centres, top_splits
from segdash.cluster.bagged.boxes import branch_boxes
from segdash.cluster.bagged.divisive import Division
from segdash.cluster.bagged.effort import Effort, default_effort, published_effort
from segdash.cluster.bagged.numbering import settle
from segdash.cluster.bagged.panel import draw_panel
from segdash.cluster.bagged.replicates import run_replicates
from segdash.cluster.bagged.splits import Splits, ancestors
from segdash.cluster.bagged.votes import BaggedModel, cast_ballots
from segdash.cluster.fitted import Fitted, Tree
from segdash.cluster.options import Options
from segdash.cluster.space import Space, fit_space
from segdash.cluster.threads import Report, saying, unheard
from segdash.progress import Progress, portion, silent

MOST_LEAVES = 250


def fit_bagged(answers: Answers, options: Options, progress: Progress = silent) -> Fitted:
    """A divisive tree over the centres of many replicates, which vote on each respondent."""
    return _fit(answers, options, progress, by_vote=True)


def fit_published(answers: Answers, options: Options, progress: Progress = silent) -> Fitted:
    """An agglomerative tree over the centres; a respondent goes with the nearest of them all."""
    return _fit(answers, options, progress, by_vote=False)


def _fit(answers: Answers, options: Options, progress: Progress, by_vote: bool) -> Fitted:
    space, points = fit_space(answers)
    effort = (default_effort if by_vote else published_effort)(points, options)
    runs = run_replicates(
        points,
        answers.weights,
        effort,
        options,
        saying(portion(progress, 0, 0.7), "Clustering bootstrap samples"),
    )
    progress(0.7, "Building the tree")
    used, all_centres = runs.held > 0, runs.centres.astype(np.float32)
    centres, held = all_centres[used], runs.held[used]
    if by_vote:
        grow = Division(centres, held, space.variances, draw_panel(points, all_centres, used)).grow
    else:
        merges = merge_centres(centres, options.linkage)

        def grow(leaves: int, report: Report = unheard) -> Splits:
            return top_splits(merges, leaves)

    def leaf_table(splits: Splits) -> np.ndarray:
        table = np.zeros(used.shape, np.uint8)
        table[used] = splits.leaf_of
        return table

    # Leaves that win no respondent are given up. A few spare ones, or else a deeper tree, make up for them.
    wanted = min(max(options.levels), len(points))
    leaves, attempt = wanted + wanted // 6, portion(progress, 0.7, 0.99)
    while True:
        grown = grow(leaves, saying(portion(attempt, 0, 0.3), "Building the tree"))
        placing = saying(portion(attempt, 0.3, 0.8), "Placing respondents")
        ballots = cast_ballots(points, all_centres, leaf_table(grown), len(grown), placing)
        splits, ballots = settle(grown, ballots, centres, points.weights, by_vote, wanted)
        if len(splits) == wanted or len(grown) < leaves or leaves >= min(4 * wanted, MOST_LEAVES):
            break
        leaves, attempt = min(2 * leaves, MOST_LEAVES), portion(attempt, 0.8, 1)

    model = BaggedModel(space, all_centres, leaf_table(splits), splits.parents, by_vote)
    per_leaf = np.bincount(splits.leaf_of)
    counts = np.array([np.bincount(holders, per_leaf, len(splits)) for holders in ancestors(splits.parents)])
    boxes = None
    if not options.refit:
        noise = _sampling_variance(space, centres, held, effort) if effort.sampled < 1 else None
        boxes = branch_boxes(space, centres, splits, noise, effort.sampled)
    levels = tuple(range(1, len(splits) + 1))
    dendrogram = Tree(splits.parents + 1, splits.heights, counts.astype(int))
    return Fitted(levels, model, model.placement(points, ballots), boxes, dendrogram)


def _sampling_variance(space: Space, centres: np.ndarray, held: np.ndarray, effort: Effort) -> np.ndarray:
    """(centres, axes): the variance left within the centres, over the respondents that each was fitted to."""
    within = np.maximum(space.variances - np.average(np.square(centres), 0, held), 0)
    respondents = held / held.sum() * effort.replicates * effort.draws
    return within / np.maximum(respondents, 1)[:, None]
