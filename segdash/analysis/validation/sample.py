"""The respondents that a solution is checked on."""

from functools import cached_property

import numpy as np

from segdash.analysis.study import Study
from segdash.cluster.answers import Answers
from segdash.cluster.space import fit_space
from segdash.stats.indices import Scatter

MOST_CELLS = 150_000
FEWEST_RESPONDENTS = 1_500
MOST_RESPONDENTS = 10_000
TREE_LEVELS_JUDGED = 10


def units_of(answers: Answers) -> np.ndarray:
    """Per column, the step in which the methods measure distances."""
    return fit_space(answers)[0].units


def scatter_of(answers: Answers, units: np.ndarray) -> Scatter:
    return Scatter(answers.columns() / units, answers.weights)


def spread_evenly(rows: np.ndarray, most: int) -> np.ndarray:
    """All the rows, or a random `most` of them, in order and the same every time."""
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


class Sample:
    """Everyone who counts, or of a large survey as many as its number of basis variables allows."""

    def __init__(self, study: Study, everyone: bool = False) -> None:
        self.solution = solution = study.solution
        counted = np.flatnonzero(study.weights > 0)
        most = int(np.clip(MOST_CELLS // len(solution.variables), FEWEST_RESPONDENTS, MOST_RESPONDENTS))
        self.rows = counted if everyone else spread_evenly(counted, most)
        self.answers = solution.answers(study.survey).take(self.rows)
        self.cuts = {k: solution.cut(k) for k in solution.levels}
        deepest = max(TREE_LEVELS_JUDGED, *solution.recipe.levels)
        self.judged = tuple(k for k in solution.levels if 1 < k <= deepest)
        self.bounded = not {"metric", "count"} & set(self.answers.scales)
        """Whether every answer is one of a few categories, so that there are no outliers."""
        self._labels = dict(zip(solution.levels, solution.fitted.placement.labels[:, self.rows], strict=True))

    def labels(self, k: int) -> np.ndarray:
        return self._labels[k]

    @cached_property
    def units(self) -> np.ndarray:
        return units_of(self.answers)

    @cached_property
    def shaping(self) -> np.ndarray:
        """bool (columns,): those that shape the segments at some level; all, if the method kept none."""
        selection, owners = self.solution.fitted.selection, self.answers.owners()
        kept = selection.kept[:, owners].sum(axis=0) > 0 if selection else np.zeros(len(owners), bool)
        return kept if kept.any() else ~kept

    @cached_property
    def scatter(self) -> Scatter:
        return Scatter((self.answers.columns() / self.units)[:, self.shaping], self.answers.weights)
