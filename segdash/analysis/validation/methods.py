"""Dolnicar and Leisch's comparison of methods (their sections 5.1 to 5.3), on any survey.

Every method is rerun on the same answers with other seeds. That shows how much a result owes to chance in
the method, and says nothing on whether the survey holds segments.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from pydantic import BaseModel

from segdash.analysis.validation.report import Spread
from segdash.analysis.validation.sample import scatter_of, units_of
from segdash.cluster.answers import Answers
from segdash.cluster.options import Base, Options
from segdash.cluster.threads import Report, map_reporting, saying
from segdash.progress import Progress, portion, silent
from segdash.segments.methods import METHODS
from segdash.stats.agreement import adjusted_rand_of, contingency, kappa_of
from segdash.stats.indices import Scatter

DOCUMENT = "method-comparison"
LEVELS = tuple(range(2, 11))
QUICK_RUNS = 20
PAPER_RUNS = 100
LOCAL_MINIMUM = 1.1
"""A plain run whose error is this many times the best one's is dropped, as in the paper."""


@dataclass(frozen=True)
class Contender:
    title: str
    method: str
    base: Base
    plain: bool = False


CONTENDERS = (
    Contender("k-means", "kmeans", "kmeans", plain=True),
    Contender("LVQ", "lvq", "lvq", plain=True),
    Contender("Published bagged k-means", "bagged-published", "kmeans"),
    Contender("Published bagged LVQ", "bagged-published", "lvq"),
    Contender("Bagged k-means", "bagged", "kmeans"),
    Contender("Bagged LVQ", "bagged", "lvq"),
)


class Reruns(BaseModel):
    """One method at one number of segments."""

    k: int
    kept: int
    kappa: Spread
    rand: Spread
    ratkowsky_lance: float
    sizes: tuple[Spread, ...]
    """The share of the smallest segment, the second smallest, and so on."""


class MethodResult(BaseModel):
    title: str
    levels: tuple[Reruns, ...]


class MethodComparison(BaseModel):
    runs: int
    respondents: int
    methods: tuple[MethodResult, ...] = ()

    @property
    def complete(self) -> bool:
        return len(self.methods) == len(CONTENDERS)


def compare_methods(
    answers: Answers,
    runs: int = QUICK_RUNS,
    seed: int = 0,
    progress: Progress = silent,
    publish: Callable[[MethodComparison], None] | None = None,
) -> MethodComparison:
    """`publish` hears the comparison so far after each method."""
    comparison = MethodComparison(runs=runs, respondents=len(answers))
    for at, contender in enumerate(CONTENDERS):
        part = portion(progress, at / len(CONTENDERS), (at + 1) / len(CONTENDERS))
        methods = (*comparison.methods, rerun(contender, answers, runs, seed, part))
        comparison = comparison.model_copy(update={"methods": methods})
        if publish:
            publish(comparison)
    return comparison


def rerun(
    contender: Contender, answers: Answers, runs: int, seed: int = 0, progress: Progress = silent
) -> MethodResult:
    """A plain method gets one random start a run; a bagged one its usual number of replicates."""

    def once(run_seed: int, report: Report) -> dict[int, np.ndarray]:
        options = Options(
            levels=LEVELS if contender.plain else (1, *LEVELS),
            seed=int(run_seed),
            replicates=1 if contender.plain else None,
            base=contender.base,
            refit=True,
            thorough=not contender.plain,
        )
        fitted = METHODS[contender.method].fit(answers, options, lambda done, _: report(done))
        return dict(zip(fitted.levels, fitted.placement.labels, strict=True))

    seeds = np.random.SeedSequence(seed).generate_state(runs)
    fits = map_reporting(once, seeds, saying(progress, f"Rerunning {contender.title}"))
    scatter, levels = scatter_of(answers, units_of(answers)), []
    for k in LEVELS:
        partitions = [fit[k] for fit in fits if k in fit]
        if contender.plain and partitions:
            partitions = without_local_minima(partitions, scatter)
        if len(partitions) > 1:
            levels.append(summarise(k, partitions, scatter))
    return MethodResult(title=contender.title, levels=tuple(levels))


def without_local_minima(partitions: list[np.ndarray], scatter: Scatter) -> list[np.ndarray]:
    errors = [max(1 - scatter.variance_explained(labels), 1e-9) for labels in partitions]
    limit = LOCAL_MINIMUM * min(errors)
    return [labels for labels, error in zip(partitions, errors, strict=True) if error <= limit]


def summarise(k: int, partitions: list[np.ndarray], scatter: Scatter) -> Reruns:
    weights = scatter.weights
    own_pairs = float(weights @ weights)
    tables = [contingency(first, second, weights) for first, second in combinations(partitions, 2)]
    sizes = np.sort([np.bincount(labels, weights, k + 1)[1:] for labels in partitions]) / weights.sum()
    return Reruns(
        k=k,
        kept=len(partitions),
        kappa=Spread.of(np.array([kappa_of(table) for table in tables])),
        rand=Spread.of(np.array([adjusted_rand_of(table, own_pairs) for table in tables])),
        ratkowsky_lance=float(np.mean([scatter.ratkowsky_lance(labels) for labels in partitions])),
        sizes=tuple(map(Spread.of, sizes.T)),
    )
