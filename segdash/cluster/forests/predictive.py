"""Buttrey and Whitaker's tree clustering: a tree for each variable, predicted from all the others.

Their fourth dissimilarity is used. In one tree, two leaves are as far apart as the share of the variable's
variance that is explained below the node where their paths part; the trees' distances add up. A variable that
the others cannot predict is pruned to nothing.
"""

from typing import Any

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.forests.spaces import LeafPoints
from segdash.cluster.forests.trees import LEAF, Trees, grow
from segdash.cluster.options import Options
from segdash.cluster.threads import map_threads, saying
from segdash.errors import InputError
from segdash.progress import Progress

MOST_LEAVES = 16
SMALLEST_LEAF = 7
LEAST_GAIN = 0.01
"""rpart's complexity parameter: the share of the variance that a split must explain."""
MOST_GROWN_ON, MOST_REFITTED_ON = 3000, 600


def grow_predictive(answers: Answers, inputs: np.ndarray, options: Options, progress: Progress) -> LeafPoints:
    most = MOST_REFITTED_ON if options.quick else MOST_GROWN_ON
    order = np.random.default_rng(options.seed).permutation(len(answers))

    def pruned_tree(variable: int) -> tuple[Any, int]:
        """The tree, and the number of its nodes that cross-validation supports."""
        rows = order[~np.isnan(answers.values[order, variable])][:most]
        targets = answers.only(variable).take(rows).columns().astype(float)
        if len(rows) < 4 or not np.ptp(targets, axis=0).any():
            return None, 1
        targets = (targets - targets.mean(axis=0)) / np.sqrt(targets.var(axis=0).mean())
        predictors, weights = inputs[rows], answers.weights[rows]
        predictors[:, variable] = 0
        state = np.random.RandomState(np.random.default_rng([options.seed, variable]).integers(2**32))
        leaf = min(SMALLEST_LEAF, len(rows) // 4)
        limits = {"max_leaf_nodes": MOST_LEAVES, "min_samples_leaf": leaf}

        def grown_on(part: np.ndarray | slice) -> Any:
            sample = predictors[part], targets[part], weights[part]
            return grow(*sample, state, min_impurity_decrease=LEAST_GAIN, **limits)

        tree, errors = grown_on(slice(None)), np.zeros(MOST_LEAVES)
        folds = 5 if len(rows) <= 1000 and not options.quick else 2
        for fold in range(folds if tree.node_count > 1 else 0):
            out = np.arange(len(rows)) % folds == fold
            errors += _errors_by_size(grown_on(~out), predictors[out], targets[out], weights[out])
        return tree, min(2 * int(errors.argmin()) + 1, tree.node_count)

    found = map_threads(pruned_tree, range(inputs.shape[1]), saying(progress, "Growing trees"))
    supported = [(tree, size) for tree, size in found if size > 1]
    if not supported and options.refit:
        # A shuffled reference sample has no structure on purpose: everyone is at one point.
        stump = grow(inputs[:1], np.zeros(1), np.ones(1), np.random.RandomState(0))
        return LeafPoints(Trees.of([stump]), (np.zeros((1, 1), np.float32),))
    if not supported:
        raise InputError(
            "No basis variable can be predicted from the others, so trees find no segments. Choose variables "
            "that are related, or another method."
        )
    grown, sizes = zip(*supported, strict=True)
    return LeafPoints(Trees.of(grown, sizes), tuple(map(_leaf_points, grown, sizes)))


def _errors_by_size(tree: Any, inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The squared error with 1, 2... leaves. The best split comes first, and makes the next two nodes."""
    reached = _ancestry(tree, tree.node_count)[tree.apply(inputs)].T * weights
    predicted = tree.value[:, :, 0]
    # The squares of the targets are the same at every size.
    errors = reached.sum(axis=1) * np.vecdot(predicted, predicted) - 2 * np.vecdot(
        reached @ targets, predicted
    )
    splits = np.flatnonzero(tree.children_left != LEAF)
    left, right = tree.children_left[splits], tree.children_right[splits]
    changes = np.zeros(MOST_LEAVES)
    changes[right // 2] = errors[left] + errors[right] - errors[splits]
    return np.cumsum(changes)


def _ancestry(tree: Any, size: int) -> np.ndarray:
    """bool (nodes, nodes): whether the column's node is on the way to the row's, itself included."""
    ancestry = np.eye(size, dtype=bool)
    for node, children in enumerate(zip(tree.children_left[:size], tree.children_right[:size], strict=True)):
        if 0 < children[0] < size:
            ancestry[list(children)] |= ancestry[node]
    return ancestry


def _leaf_points(tree: Any, size: int) -> np.ndarray:
    """Points whose squared distances are the leaves' dissimilarities, by classical scaling."""
    ancestry = _ancestry(tree, size)
    leaves = np.flatnonzero(ancestry.sum(axis=0) == 1)
    paths = ancestry[leaves]
    scatter = (tree.impurity * tree.weighted_n_node_samples)[:size]
    explained = (scatter - scatter[leaves] @ paths) / scatter[0]
    apart = np.where(paths[:, None] & paths, explained, np.inf).min(axis=2)
    centring = np.eye(len(leaves)) - 1 / len(leaves)
    values, vectors = np.linalg.eigh(centring @ apart @ centring / -2)
    points = np.zeros((size, len(leaves) - 1), np.float32)
    points[leaves] = vectors[:, 1:] * np.sqrt(values[1:].clip(0))
    return points
