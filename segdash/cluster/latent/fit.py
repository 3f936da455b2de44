"""Latent classes at a range of levels, with the criteria that compare them."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import entr

from segdash.cluster.answers import Answers
from segdash.cluster.fitted import Fitted, Selection
from segdash.cluster.flat import Renumbered, bootstrap_boxes, holdable_levels, stable_numbers
from segdash.cluster.latent import micl
from segdash.cluster.latent.design import Design
from segdash.cluster.latent.em import Em, Runs
from segdash.cluster.latent.model import LatentClasses
from segdash.cluster.latent.search import Search
from segdash.cluster.options import Options
from segdash.cluster.threads import map_reporting, one_blas_thread, saying
from segdash.progress import Progress, portion

ROWS_REFITTED_TOGETHER = 20_000
BOX_CYCLES = 2


def fit_latent_class(
    answers: Answers, options: Options, progress: Progress, variables: np.ndarray | None = None
) -> Fitted:
    """`variables` is a mask of those to model, if not all. The others still get boxes."""
    modelled = answers
    if variables is not None:
        modelled = replace(answers, values=np.where(variables, answers.values, np.nan))
    with one_blas_thread():
        return _fit(answers, modelled, options, progress)


def _fit(answers: Answers, modelled: Answers, options: Options, progress: Progress) -> Fitted:
    levels = holdable_levels(modelled, options.levels)
    design, values, pattern = Design.of(modelled)
    search = Search(design, values, answers.scales, options)
    fitting = saying(portion(progress, 0, 0.8), "Fitting classes")
    # The slowest first, so that the threads finish together.
    runs = map_reporting(search.level, levels[::-1], fitting)[::-1]

    model = LatentClasses(design.families, tuple(run.coefficients[0].astype(float) for run in runs))
    placement = model.place(answers)
    numbers = stable_numbers(placement.labels, levels, answers.weights)
    placement = Renumbered(model, numbers).renumber(placement)
    orders = (np.argsort(row[1 : k + 1]) for row, k in zip(numbers, levels, strict=True))
    model = replace(model, coefficients=tuple(map(partial(np.take, axis=0), model.coefficients, orders)))

    selection = None
    if options.select:
        power = [_power(search, run) for run in runs]
        selection = Selection(np.concatenate([run.kept for run in runs]), np.array(power))
    if options.refit:
        return Fitted(levels, model, placement, selection=selection)

    constant = sum(family.constant(values, design.weights) for family in design.families)
    rows = [
        _criteria(search, run, model.shares(design.features, at), constant) for at, run in enumerate(runs)
    ]
    criteria = {name: np.array([row[name] for row in rows]) for name in rows[0]}

    def refit(resamples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return _continue_on(search.rough, runs, pattern[resamples], answers.weights[resamples])

    together = ROWS_REFITTED_TOGETHER // len(answers) if len(answers) < 2000 else 1
    boxes = bootstrap_boxes(
        answers, placement.labels, levels, refit, options.seed, portion(progress, 0.8, 1), together
    )
    return Fitted(levels, model, placement, boxes, selection=selection, criteria=criteria)


def _power(search: Search, run: Runs) -> np.ndarray:
    """How much likelier, as a log, the criterion finds it that each variable differs between the classes."""
    design = search.rough
    if search.options.criterion == "micl":
        sums, _ = design.expect(run.coefficients.astype(np.float32), hard=True)
        power = (design.evidence(sums) - design.evidence(design.totals[None, None]))[0]
    else:
        gains = design.gains(run.sums, design.maximise(run.sums, 1e-3))[0]
        power = gains - design.penalties(run.sums.shape[1])
    return np.where(search.usable, power, power[search.usable].min(initial=0) - 1)


def _criteria(search: Search, run: Runs, shares: np.ndarray, constant: float) -> dict[str, float]:
    design, classes, kept = search.exact, len(shares), run.kept[0]
    likelihood = run.likelihood[0] + design.totals @ design.baseline + constant
    parameters = classes - 1 + design.parameters @ np.where(kept, classes, 1)
    bic = parameters * np.log(design.size) - 2 * likelihood
    entropy = entr(shares).sum(axis=0) @ design.weights
    least = search.forced if search.options.select else search.usable
    integrated, _ = micl.climb(design, run.coefficients, least, search.usable)
    return {
        "log_likelihood": likelihood,
        "parameters": parameters,
        "bic": bic,
        "icl": bic - 2 * np.log(shares.max(axis=0)) @ design.weights,
        "micl": -2 * (integrated[0] + constant),
        "entropy": 1 - entropy / (design.size * np.log(classes)) if classes > 1 and kept.any() else np.nan,
    }


def _continue_on(design: Design, runs: list[Runs], patterns: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Labels (resamples, levels, rows) after EM has gone on from each level's fit, on each resample."""
    used, position = np.unique(patterns, return_inverse=True)
    counts = np.array([np.bincount(*pair, len(used)) for pair in zip(position, weights, strict=True)])
    resampled = design.reweighted(used, counts)
    labels = []
    for run in runs:
        em = Em(resampled, np.zeros(design.variables), run.kept[0])
        ended = em.converge(run.sums.astype(np.float32).repeat(len(patterns), axis=0), BOX_CYCLES, 0.1)
        labels.append(
            np.take_along_axis((ended.coefficients @ resampled.features).argmax(axis=1), position, 1)
        )
    return np.stack(labels, axis=1) + 1
