"""The four methods. Boxes come from clustering each resample again, with the trees as they are."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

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
from segdash.cluster.runs import whole_runs
from segdash.cluster.threads import Report, map_reporting, saying, unheard
from segdash.errors import InputError
from segdash.progress import Progress, portion

LEAST_IMPORTANCE = 2.0
STARTS, REFIT_STARTS = 100, 5
MOST_CLUSTERED = 10_000
MOST_BYTES_KEPT = 100_000_000
"""Everyone is sent down the trees just once where their descriptions fit into this."""

Space = SharedLeaves | LeafPoints


class _Task(NamedTuple):
    """Respondents to be clustered, as a space describes them."""

    space: Space
    described: np.ndarray
    weights: np.ndarray
    levels: tuple[int, ...]
    quick: bool
    rng: np.random.Generator
    report: Report = unheard


Clustering = Callable[[_Task], tuple[np.ndarray, ...]]
"""Gives each level's prototypes."""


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
    space = grow_space(answers, inputs, options, portion(progress, 0, 0.5))
    sample = np.sort(rng.permutation(len(answers))[:MOST_CLUSTERED])
    described, wanted = space.describe(inputs[sample]), holdable_levels(answers, options.levels)
    report = saying(portion(progress, 0.5, 0.6), "Forming segments")
    found = cluster(_Task(space, described, answers.weights[sample], wanted, options.quick, rng, report))
    # The trees may tell fewer respondents apart than their answers do.
    prototypes = tuple(own for k, own in zip(wanted, found, strict=True) if len(own) == k) or found[:1]
    model, levels = NearestPrototype(coding, space, prototypes), tuple(map(len, prototypes))

    everyone = described if len(sample) == len(answers) else None
    if everyone is None and not options.refit and described[0].nbytes * len(answers) <= MOST_BYTES_KEPT:
        everyone = space.describe(inputs)

    def refit(rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        drawn, position = np.unique(rows, return_inverse=True)
        again = space.describe(inputs[drawn]) if everyone is None else everyone[drawn]
        moved = cluster(_Task(space, again, np.bincount(position, answers.weights[rows]), levels, True, rng))
        return replace(model, prototypes=moved).nearest(again)[:, position]

    placement = model.place(answers, saying(portion(progress, 0.6, 0.7), "Placing respondents"))
    return flat_fit(model, levels, answers, options, refit, portion(progress, 0.7, 1), placement)


def _medoids(task: _Task) -> tuple[np.ndarray, ...]:
    most = MOST_COMPARED // (2 if task.quick else 1)
    return find_medoids(task.described, task.weights, task.space.distances, task.levels, task.rng, most)


def _centres(task: _Task) -> tuple[np.ndarray, ...]:
    points, no_gaps = np.ascontiguousarray(task.described), np.zeros(0, np.int64)
    starts = REFIT_STARTS if task.quick else STARTS
    seeds = {k: streams(starts, int(task.rng.integers(2**63)), k) for k in task.levels}

    def best_centres(k: int, report: Report) -> np.ndarray:
        runs = whole_runs(points, no_gaps, np.arange(len(points)), task.weights, k, 0, seeds[k], report)
        best = runs.explained.argmax()
        return runs.centres[best][runs.held[best] > 0].astype(np.float32)

    return tuple(map_reporting(best_centres, task.levels, task.report))
