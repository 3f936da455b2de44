"""Pairs of refits to bootstrap samples, of the data and of the two references."""

from dataclasses import dataclass

import numpy as np

from segdash.analysis.validation.references import References
from segdash.analysis.validation.report import Contest, Effort, Spread
from segdash.analysis.validation.sample import Sample, scatter_of
from segdash.cluster.answers import Answers
from segdash.cluster.threads import Report, map_reporting, saying
from segdash.errors import InputError
from segdash.progress import Progress, portion, silent
from segdash.stats.agreement import adjusted_rand, contingency, jaccard

SOURCES = ("data", "shuffled", "continuum")
REFERENCES_SHARE = 0.3


@dataclass(frozen=True)
class Trial:
    """One pair of refits. NaN stands for a level that a sample could not hold."""

    stability: np.ndarray
    """(judged levels,): the ARI between the two."""
    separation: np.ndarray
    """(judged levels,): the variance that they explain, on average."""
    jaccards: np.ndarray | None
    """(2, branches), for the data alone."""


class Trials:
    """Each pair has its own random stream, so neither threads nor the order of work change a result."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self._done: dict[tuple[str, int, int | None, bool], Trial] = {}
        self._references: References | None = None

    def run(self, source: str, effort: Effort, progress: Progress = silent) -> list[Trial]:
        if source != "data" and self._references is None:
            self._references = References(self.sample.answers, portion(progress, 0, REFERENCES_SHARE))
            progress = portion(progress, REFERENCES_SHARE, 1)

        def once(pair: int, report: Report) -> Trial:
            key = (source, pair, effort.replicates, effort.full)
            if key not in self._done:
                self._done[key] = self._trial(source, pair, effort, lambda done, _: report(done))
            return self._done[key]

        step = "Refitting new samples" if source == "data" else f"Refitting the {source} reference"
        return map_reporting(once, range(effort.pairs), saying(progress, step))

    def _trial(self, source: str, pair: int, effort: Effort, progress: Progress) -> Trial:
        sample = self.sample
        random = np.random.default_rng([sample.solution.recipe.seed, SOURCES.index(source), pair])
        real = source == "data"
        # A new reference for every pair, so that their spread shows how surveys without segments differ.
        answers = sample.answers if real else getattr(self._references, source)(random)
        levels = sample.solution.levels if real else sample.judged
        first, second = (
            self._refit(answers, levels, effort, random, portion(progress, at, at + 0.5)) for at in (0, 0.5)
        )

        scatter = scatter_of(answers, sample.units)
        stability, separation = np.full((2, len(sample.judged)), np.nan)
        for row, k in enumerate(sample.judged):
            one, other = (_compared(fit, k, real) for fit in (first, second))
            if one is not None and other is not None:
                # Two fits that each put everyone in one segment have agreed on nothing.
                divides = np.count_nonzero(np.bincount(one)[1:]) > 1
                stability[row] = divides * adjusted_rand(one, other, answers.weights)
                separation[row] = (scatter.variance_explained(one) + scatter.variance_explained(other)) / 2
        jaccards = np.stack([best_jaccards(sample, fit) for fit in (first, second)]) if real else None
        return Trial(stability, separation, jaccards)

    def _refit(
        self,
        answers: Answers,
        levels: tuple[int, ...],
        effort: Effort,
        random: np.random.Generator,
        progress: Progress,
    ) -> dict[int, np.ndarray]:
        """Everyone's labels by level, from a fit to one bootstrap sample."""
        solution = self.sample.solution
        drawn = answers.take(random.integers(len(answers), size=len(answers)))
        options = {"replicates": effort.replicates} if effort.replicates else {}
        try:
            fitted = solution.refit(
                drawn, int(random.integers(2**31)), progress, levels=levels, thorough=effort.full, **options
            )
        except InputError:
            # A small sample may have drawn too few different respondents to split.
            return {}
        return dict(zip(fitted.levels, fitted.model.place(answers).labels, strict=True))


def _deepest(refit: dict[int, np.ndarray], k: int) -> np.ndarray | None:
    """The labels at k, or at the most segments that the refit could hold below it."""
    held = [level for level in refit if level <= k]
    return refit[max(held)] if held else None


def _compared(refit: dict[int, np.ndarray], k: int, real: bool) -> np.ndarray | None:
    """The labels by which a refit counts at k, if it does.

    A method may find few segments or none in a reference, and that is what the data has to beat. A sample of
    the data counts where it holds the level, and against the method where it found nothing.
    """
    return refit.get(k) if real and list(refit) != [1] else _deepest(refit, k)


def best_jaccards(sample: Sample, refit: dict[int, np.ndarray]) -> np.ndarray:
    """Each branch's largest Jaccard with a segment of the refit, at the levels where it is a segment."""
    best = np.zeros(len(sample.solution.branches))
    for k in sample.solution.levels:
        if (labels := _deepest(refit, k)) is not None:
            table = contingency(sample.labels(k), labels, sample.answers.weights)
            branches = list(sample.cuts[k][: len(table)])
            best[branches] = np.maximum(best[branches], jaccard(table).max(axis=1, initial=0))
    return best


def contest(trials: dict[str, list[Trial]], statistic: str, row: int) -> Contest | None:
    """None where too few samples held the level to show a spread."""
    spreads = {}
    for source in SOURCES:
        values = np.array([getattr(trial, statistic)[row] for trial in trials[source]])
        if np.isfinite(values).sum() < 2:
            return None
        spreads[source] = Spread.of(values[np.isfinite(values)])
    return Contest(**spreads)
