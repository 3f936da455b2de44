"""Breiman's unsupervised forest, which learns to tell respondents from shuffled imitations of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from segdash.cluster.compiled import kernel
from segdash.cluster.forests.trees import LEAF, Trees, grow
from segdash.cluster.options import Options
from segdash.cluster.threads import map_threads, saying
from segdash.progress import Progress

TREES, REFIT_TREES = 500, 100
TREES_PER_TASK = 20
MOST_IN_BAG = 1000
MOST_TESTED = 200
PROXIMITY_LEAVES, IMPORTANCE_LEAVES = 20, 80
"""A leaf holds at least this part of a tree's respondents. In small leaves nearly everyone is a stranger."""


@dataclass(frozen=True)
class Forest:
    trees: Trees
    losses: np.ndarray
    """(trees, variables): the accuracy out of bag that shuffling a variable costs. Zero unless tested."""

    def importances(self) -> np.ndarray:
        """Scaled as R's randomForest scales them: the mean loss over its standard error."""
        error = self.losses.std(axis=0) / np.sqrt(len(self.losses))
        return np.divide(self.losses.mean(axis=0), error, out=np.zeros_like(error), where=error > 0)


def grow_forest(
    inputs: np.ndarray, weights: np.ndarray, options: Options, progress: Progress, tested: bool = False
) -> Forest:
    """Each tree gets half the respondents, and as many imitations of its own."""
    respondents, variables = inputs.shape
    bag = min(max(respondents // 2, 1), MOST_IN_BAG // (3 if options.quick else 1))
    trial = min(respondents - bag, MOST_TESTED)
    chances = weights / weights.sum()
    leaf = max(bag // (IMPORTANCE_LEAVES if tested else PROXIMITY_LEAVES), 1)
    # No single variable tells the two apart, so the best threshold fits only noise. A random one costs less.
    limits = {"max_features": "sqrt", "splitter": "random", "min_samples_leaf": leaf}

    def batch(first: int) -> list[tuple[Any, np.ndarray]]:
        rng = np.random.default_rng([options.seed, first])
        state, grown = np.random.RandomState(rng.integers(2**32)), []
        donors = inputs[rng.choice(respondents, 4 * (bag + trial), p=chances)]
        imitations = rng.permuted(donors, axis=0)

        def mixed(rows: np.ndarray, fakes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            real = np.repeat([1.0, 0.0], len(rows))
            both = np.vstack([inputs[rows], imitations[fakes]])
            return both, real, np.append(weights[rows] / weights[rows].mean(), np.ones(len(rows)))

        for _ in range(min(TREES_PER_TASK, count - first)):
            rows, fakes = (
                rng.choice(size, bag + trial, replace=False) for size in (respondents, len(donors))
            )
            tree = grow(*mixed(rows[:bag], fakes[:bag]), state, **limits)
            losses = np.zeros(variables)
            if tested and trial:
                errors = ((tree.value[:, 0] > 0.5) != [False, True]).astype(float)
                others = rng.integers(2 * trial, size=2 * trial + variables)
                held_out = mixed(rows[bag:], fakes[bag:])
                _shuffle_losses(*Trees.of([tree]).arrays[1:], errors, *held_out, others, losses)
            grown.append((tree, losses))
        return grown

    count = options.replicates or (REFIT_TREES if options.quick else TREES)
    batches = map_threads(batch, range(0, count, TREES_PER_TASK), saying(progress, "Growing trees"))
    trees, losses = zip(*(grown for part in batches for grown in part), strict=True)
    return Forest(Trees.of(trees), np.array(losses))


@kernel
def _shuffle_losses(
    variables: np.ndarray,
    thresholds: np.ndarray,
    children: np.ndarray,
    errors: np.ndarray,
    inputs: np.ndarray,
    real: np.ndarray,
    weights: np.ndarray,
    others: np.ndarray,
    losses: np.ndarray,
) -> None:
    """Only a variable on a respondent's path can change the leaf, and only from where it first occurs."""
    last_seen, path = np.full(len(losses), -1), np.empty(len(variables), np.int64)
    for row in range(len(inputs)):
        leaf, length = 0, 0
        while variables[leaf] != LEAF:
            if last_seen[variables[leaf]] != row:
                last_seen[variables[leaf]], path[length] = row, leaf
                length += 1
            leaf = children[leaf, int(inputs[row, variables[leaf]] > thresholds[leaf])]
        for step in range(length):
            node = path[step]
            shuffled = variables[node]
            while variables[node] != LEAF:
                source = others[row + shuffled] if variables[node] == shuffled else row
                node = children[node, int(inputs[source, variables[node]] > thresholds[node])]
            truth = int(real[row])
            losses[shuffled] += weights[row] * (errors[node, truth] - errors[leaf, truth]) / len(inputs)
