"""Validate a solution, reporting what is known as soon as it is known."""

from collections.abc import Callable

import numpy as np

from segdash.analysis.study import Study
from segdash.analysis.validation.proposals import propose
from segdash.analysis.validation.report import Effort, Level, Spread, Validation
from segdash.analysis.validation.sample import Sample, spread_evenly
from segdash.analysis.validation.trials import SOURCES, Trial, Trials, contest
from segdash.analysis.validation.verdict import structure_of, verdict_on
from segdash.errors import InputError
from segdash.progress import Progress, portion, silent
from segdash.stats.indices import silhouettes

PAIRS = 20
FULL_PAIRS = 100
DRAFT_PAIRS = 6
DRAFT_REPLICATES = 30
MOST_REFIT_REPLICATES = 250
"""For a run whose replicates were set by hand. Otherwise the method has a rule for its refits."""
SILHOUETTE_RESPONDENTS = 3_000
DRAFT_SHARE = 0.15
MOST_COLUMNS = 2_500
"""Simulating a continuum takes time with the cube of the columns."""


def validate(
    study: Study,
    progress: Progress = silent,
    publish: Callable[[Validation], None] | None = None,
    *,
    full: bool = False,
    pairs: int | None = None,
    replicates: int | None = None,
) -> Validation:
    """The finished validation. `publish` first hears the table, and then a provisional verdict.

    `full` asks for 100 pairs of refits as thorough as the run itself, on all respondents.
    """
    sample = Sample(study, everyone=full)
    if (columns := len(sample.answers.owners())) > MOST_COLUMNS:
        raise InputError(
            f"The basis has {columns:,} variables and categories, and segments can be validated on at most "
            f"{MOST_COLUMNS:,}. Choose a smaller basis, or do without validation."
        )
    effort = _plan(sample, full, pairs, replicates)
    progress(0, "Measuring the segments")
    levels = _measure_levels(study, sample)
    trials = Trials(sample)
    if publish:
        # Information criteria need no refit, so their proposals need not wait.
        early = propose(levels, None) if study.solution.fitted.criteria else ()
        publish(Validation(levels=levels, proposals=early))
        publish(_judge(levels, trials, _draft(sample, effort), portion(progress, 0, DRAFT_SHARE)))
        progress = portion(progress, DRAFT_SHARE, 1)
    return _judge(levels, trials, effort, progress).model_copy(update={"complete": True})


def _plan(sample: Sample, full: bool, pairs: int | None, replicates: int | None) -> Effort:
    chosen = sample.solution.recipe.replicates
    if chosen and sample.solution.fitted.tree and not full:
        replicates = replicates or min(chosen, MOST_REFIT_REPLICATES)
    pairs = pairs or (FULL_PAIRS if full else PAIRS)
    return Effort(pairs=pairs, respondents=len(sample.rows), replicates=replicates, full=full)


def _draft(sample: Sample, effort: Effort) -> Effort:
    """A bagged refit can be made light. Other methods start with a few of their pairs, which count again."""
    if sample.solution.fitted.tree:
        replicates = min(effort.replicates or DRAFT_REPLICATES, DRAFT_REPLICATES)
        return effort.model_copy(update={"replicates": replicates})
    return effort.model_copy(update={"pairs": min(effort.pairs, DRAFT_PAIRS)})


def _measure_levels(study: Study, sample: Sample) -> tuple[Level, ...]:
    """The part of the table that needs no refit."""
    if not sample.judged:
        return ()
    solution, scatter = study.solution, sample.scatter
    few = spread_evenly(np.arange(len(sample.rows)), SILHOUETTE_RESPONDENTS)
    partitions = [sample.labels(k)[few] for k in sample.judged]
    widths = silhouettes(scatter.deviations[few], partitions, scatter.weights[few])
    levels = []
    for k, width in zip(sample.judged, widths, strict=True):
        shares = study.shares[list(sample.cuts[k])]
        criteria = {name: solution.criterion(name, k) for name in solution.fitted.criteria}
        levels.append(
            Level(
                k=k,
                smallest=shares.min(),
                largest=shares.max(),
                variance_explained=scatter.variance_explained(sample.labels(k)),
                ratkowsky_lance=scatter.ratkowsky_lance(sample.labels(k)),
                silhouette=width,
                criteria={name: value for name, value in criteria.items() if np.isfinite(value)},
            )
        )
    return tuple(levels)


def _judge(levels: tuple[Level, ...], trials: Trials, effort: Effort, progress: Progress) -> Validation:
    if not levels:
        return Validation(verdict=verdict_on(levels))
    results = {
        source: trials.run(source, effort, portion(progress, at / len(SOURCES), (at + 1) / len(SOURCES)))
        for at, source in enumerate(SOURCES)
    }
    levels = tuple(_judge_level(level, results, row, trials.sample) for row, level in enumerate(levels))
    verdict = verdict_on(levels)
    jaccards = np.vstack([trial.jaccards for trial in results["data"] if trial.jaccards is not None])
    spreads = dict(enumerate(map(Spread.of, jaccards.T)))
    return Validation(
        levels=levels,
        verdict=verdict,
        proposals=propose(levels, verdict.structure),
        stability={branch: spread.mean for branch, spread in spreads.items()},
        stability_boxes={branch: spread.quantiles for branch, spread in spreads.items()},
        effort=effort,
    )


def _judge_level(level: Level, results: dict[str, list[Trial]], row: int, sample: Sample) -> Level:
    stability, separation = contest(results, "stability", row), contest(results, "separation", row)
    if not (stability and separation):
        return level
    structure = structure_of(stability, separation, len(sample.judged), sample.bounded)
    return level.model_copy(update={"stability": stability, "separation": separation, "structure": structure})
