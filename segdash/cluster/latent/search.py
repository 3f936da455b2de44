"""The search for the best classes at one level: many short runs, of which ever fewer go on."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from segdash.cluster.latent import micl
from segdash.cluster.latent.design import NO_PRIOR, Design
from segdash.cluster.latent.em import Em, Runs
from segdash.cluster.latent.starts import (
    associations,
    founders,
    rearrangements,
    search_sample,
    variable_groups,
)
from segdash.cluster.options import Options
from segdash.cluster.threads import Report

GROUP_STEPS = 3
PHASE_IN_STEPS = 8
SHARPNESS = 1.3
SAME_SCORE = 0.5
NEARLY_AS_GOOD = 5.0
SELECTING_TOLERANCE = 0.1
"""Climbing further gains a fraction of a log unit, along a ridge that leads back to overlapping classes."""
HALFWAY_STEPS = 60
"""The steps that a level takes are not known beforehand. After so many, it counts as half done."""


@dataclass(frozen=True)
class Effort:
    starts: int
    contenders: int
    finalists: int
    """The contenders that go on from a search sample to everyone."""
    cycles: int
    rearrangements: int
    final_cycles: int
    tolerance: float


THOROUGH = Effort(60, 12, 3, cycles=8, rearrangements=3, final_cycles=300, tolerance=1e-5)
QUICK = Effort(18, 3, 1, cycles=4, rearrangements=0, final_cycles=8, tolerance=0.05)


class Search:
    """What the levels of one fit share. Each level has a random stream of its own."""

    def __init__(self, design: Design, values: np.ndarray, scales: tuple[str, ...], options: Options) -> None:
        self.options = options
        self.effort = QUICK if options.quick else THOROUGH
        self.rough = design.rough()
        self.exact = self.rough if options.quick else design
        self.sample, patterns = search_sample(self.rough, np.random.default_rng([options.seed, 0]))
        self.strength = associations(self.sample, values[patterns], scales)
        self.usable = design.parameters > 0
        self.forced = self.usable & np.isin(np.arange(design.variables), options.forced)
        self._on_step: Callable[[], None] | None = None

    def level(self, classes: int, report: Report) -> Runs:
        """One run, at a maximum of the likelihood."""
        # Levels run side by side, so each counts its steps in a copy.
        own, steps = copy(self), count(HALFWAY_STEPS)
        own._on_step = lambda: report(1 - HALFWAY_STEPS / next(steps))
        return own._best(classes)

    def _best(self, classes: int) -> Runs:
        if classes == 1:
            return self._one_class(1)
        if not self.options.select:
            return self._finish(self._finalists(classes, self.usable), self.usable)
        finalists = self._finalists(classes, None)
        kept = None
        if finalists.score.max() <= (classes - 1) * np.log(self.rough.size) / 2 and not self.forced.any():
            # No better than one class. Fewer classes pay less for a variable, and may still find some.
            kept = self._best(min(classes - 1, 3)).kept[0]
            if not kept.any():
                return self._one_class(classes)
            finalists = self._finalists(classes, kept)
        if self.options.criterion == "micl":
            values, choices = micl.climb(self.rough, finalists.coefficients, self.forced, self.usable)
            kept = choices[values.argmax()]
            if not kept.any():
                return self._one_class(classes)
        return self._finish(finalists, kept)

    def _em(self, design: Design, classes: int, fixed: np.ndarray | None) -> Em:
        # A search sample shows its share of each gain, but chance gains as large as the whole's.
        penalties = self.rough.penalties(classes) * design.size / self.rough.size
        if design is self.sample and design is not self.rough:
            penalties = np.maximum(penalties, 1.5 * (classes - 1) * design.parameters)
        return Em(design, np.where(self.forced, -np.inf, penalties), fixed, on_step=self._on_step)

    def _finalists(self, classes: int, fixed: np.ndarray | None) -> Runs:
        effort, rng = self.effort, np.random.default_rng([self.options.seed, classes])
        em = self._em(self.sample, classes, fixed)
        runs = em.converge(
            self._short_runs(em, classes, rng).best(effort.contenders).sums, effort.cycles, 0.05
        )
        for _ in range(effort.rearrangements):
            if (runs.score > runs.score.max() - SAME_SCORE).mean() >= 0.25:
                break
            starts = rearrangements(self.sample, runs.best().sums[0], effort.contenders, rng)
            runs = runs.join(em.converge(starts, effort.cycles, 0.05)).best(effort.contenders)
        if self.sample is self.rough:
            return runs
        sums = _distinct(runs, effort.finalists).sums * (self.rough.size / self.sample.size)
        return self._em(self.rough, classes, fixed).converge(sums, effort.cycles, 0.05)

    def _short_runs(self, em: Em, classes: int, rng: np.random.Generator) -> Runs:
        groups = variable_groups(self.strength, self.effort.starts, rng)
        groups[:: 7 if em.fixed is None else 2] = True
        if em.fixed is not None:
            groups &= em.fixed
        narrow = replace(em, fixed=groups)
        runs = replace(narrow, prior=1.0).step(founders(em.design, len(groups), classes, rng))
        for _ in range(GROUP_STEPS):
            runs = narrow.step(runs.sums)
        for step in range(1, PHASE_IN_STEPS + 1):
            runs = em.step(runs.sums, severity=step / PHASE_IN_STEPS)
        return runs

    def _finish(self, finalists: Runs, fixed: np.ndarray | None) -> Runs:
        classes, effort = finalists.sums.shape[1], self.effort
        em = self._em(self.rough, classes, fixed)
        if self.options.select:
            best = self._crispest(em, finalists)
        else:
            close = _distinct(finalists, effort.finalists)
            best = (
                replace(em, prior=1e-3).converge(close.sums, 2 * effort.cycles, 100 * effort.tolerance).best()
            )
        final = replace(self._em(self.exact, classes, fixed), prior=1e-3 if self.options.quick else NO_PRIOR)
        # What is negligible in the likelihood grows with the sample.
        tolerance = effort.tolerance * max(self.rough.size / 1000, 1)
        if self.options.select:
            tolerance = max(tolerance, SELECTING_TOLERANCE)
        return final.converge(best.sums.astype(self.exact.features.dtype), effort.final_cycles, tolerance)

    def _crispest(self, em: Em, finalists: Runs) -> Runs:
        """Of maxima that fit about as well, the one whose classes overlap least.

        Where variables are correlated within a segment, the highest maximum often cuts that segment in two
        and merges two others. Sharpened memberships lead away from such cuts.
        """
        if em.fixed is not None:
            finalists = em.converge(finalists.sums, 2, 0.05)
        cycles = self.effort.cycles
        sharp = replace(em, sharpness=SHARPNESS).converge(finalists.sums, cycles * 3 // 4, 0.1).best()
        crisp, best = em.converge(sharp.sums, 4 * cycles, SELECTING_TOLERANCE), finalists.best()
        return crisp if crisp.score[0] > best.score[0] - NEARLY_AS_GOOD else best

    def _one_class(self, classes: int) -> Runs:
        """Everyone in the first class."""
        sums = np.zeros((1, classes, len(self.exact.totals)), self.exact.features.dtype)
        sums[0, 0] = self.exact.totals
        kept = self.forced if self.options.select else self.usable
        return replace(self._em(self.exact, classes, kept), prior=NO_PRIOR).step(sums)


def _distinct(runs: Runs, most: int) -> Runs:
    """The best runs, without those that repeat a better one."""
    runs = runs.best(len(runs.score))
    return runs.take(np.flatnonzero(np.diff(runs.score, prepend=np.inf) < -0.01)[:most])
