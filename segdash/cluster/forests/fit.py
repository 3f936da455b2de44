"""The four methods. Boxes come from clustering each resample again, with the trees as they are."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.draws import streams
from segdash.cluster.fitted import Fitted, Selection
from segdash.cluster.flat import flat_fit, holdable_levels
from segdash.cluster.forests.inputs import Coding
from segdash.cluster.forests.medoids import MOST_COMPARED, find_medoids
from segdash.cluster.forests.predictive import grow_predictive
from segdash.cluster.forests.spaces import LeafPoints, NearestPrototype, SharedLeaves
from segdash.cluster.forests.unsupervised import grow_forest
from segdash.cluster.latent.fit import fit_latent_class
from segdash.cluster.options import Options
from segdash.cluster.runs import base_runs
from segdash.errors import InputError
from segdash.progress import Progress, portion

LEAST_IMPORTANCE = 2.0
STARTS, REFIT_STARTS = 100, 5
MOST_CLUSTERED = 10_000

Space = SharedLeaves | LeafPoints
Clustering = Callable[
    [Space, np.ndarray, np.ndarray, tuple[int, ...], bool, np.random.Generator], tuple[np.ndarray, ...]
]
"""From described respondents, weights, levels and whether to be quick, to each level's prototypes."""


def fit_forest_cull(answers: Answers, options: Options, progress: Progress) -> Fitted:
    inputs = Coding.of(answers).inputs(answers)
    forest = grow_forest(inputs, answers.weights, options, portion(progress, 0, 0.7), tested=True)
    importances = forest.importances()
    kept = importances >= LEAST_IMPORTANCE
    kept[list(options.forced)] = True
    if not kept.any() and not options.refit:
        raise InputError(
            f"No basis variable reaches an importance of {LEAST_IMPORTANCE:g} in the forest, so none is "
            "left to form segments. Choose variables that are related, or another method."
        )
    fitted = fit_latent_class(answers, replace(options, select=False), portion(progress, 0.7, 1), kept)
    rows = (len(fitted.levels), 1)
    return replace(fitted, selection=Selection(np.tile(kept, rows), np.tile(importances, rows)))


def fit_forest_pam(answers: Answers, options: Options, progress: Progress) -> Fitted:
    def shared_leaves(answers: Answers, inputs: np.ndarray, options: Options, progress: Progress) -> Space:
        return SharedLeaves(grow_forest(inputs, answers.weights, options, progress).trees)

    return _fit(answers, options, progress, shared_leaves, _medoids)


def fit_tree_pam(answers: Answers, options: Options, progress: Progress) -> Fitted:
    return _fit(answers, options, progress, grow_predictive, _medoids)


def fit_tree_kmeans(answers: Answers, options: Options, progress: Progress) -> Fitted:
    return _fit(answers, options, progress, grow_predictive, _centres)


def _fit(
    answers: Answers,
    options: Options,
    progress: Progress,
    grow_space: Callable[[Answers, np.ndarray, Options, Progress], Space],
    cluster: Clustering,
) -> Fitted:
    coding, rng = Coding.of(answers), np.random.default_rng(options.seed)
    inputs = coding.inputs(answers)
    space = grow_space(answers, inputs, options, portion(progress, 0, 0.6))
    sample = np.sort(rng.permutation(len(answers))[:MOST_CLUSTERED])
    described, wanted = space.describe(inputs[sample]), holdable_levels(answers, options.levels)
    found = cluster(space, described, answers.weights[sample], wanted, options.refit, rng)
    # The trees may tell fewer respondents apart than their answers do.
    prototypes = tuple(own for k, own in zip(wanted, found, strict=True) if len(own) == k) or found[:1]
    model, levels = NearestPrototype(coding, space, prototypes), tuple(map(len, prototypes))

    def refit(rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        drawn, position = np.unique(rows, return_inverse=True)
        again = described[drawn] if len(sample) == len(answers) else space.describe(inputs[drawn])
        moved = cluster(space, again, np.bincount(position, answers.weights[rows]), levels, True, rng)
        return replace(model, prototypes=moved).nearest(again)[:, position]

    return flat_fit(model, levels, answers, options, refit, portion(progress, 0.7, 1))


def _medoids(
    space: Space,
    described: np.ndarray,
    weights: np.ndarray,
    levels: tuple[int, ...],
    quick: bool,
    rng: np.random.Generator,
) -> tuple[np.ndarray, ...]:
    return find_medoids(
        described, weights, space.distances, levels, rng, MOST_COMPARED // (2 if quick else 1)
    )


def _centres(
    space: Space,
    described: np.ndarray,
    weights: np.ndarray,
    levels: tuple[int, ...],
    quick: bool,
    rng: np.random.Generator,
) -> tuple[np.ndarray, ...]:
    rows, no_gaps, found = np.arange(len(described)), np.zeros(0, np.int64), []
    for k in levels:
        seeds = streams(REFIT_STARTS if quick else STARTS, int(rng.integers(2**63)), k)
        runs = base_runs(np.ascontiguousarray(described), no_gaps, rows, weights, 0, k, 0, 0.0, seeds)
        best = runs.explained.argmax()
        found.append(runs.centres[best][runs.held[best] > 0].astype(np.float32))
    return tuple(found)
