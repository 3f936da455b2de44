"""The frozen result of a recipe."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any, cast

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.fitted import Fitted
from segdash.errors import InputError
from segdash.progress import Progress, silent
from segdash.segments.basis import among, basis_answers, in_file_order, placeable
from segdash.segments.branches import Branch, leaves_under, list_branches
from segdash.segments.methods import METHODS
from segdash.segments.recipe import Recipe
from segdash.stats.sums import sum_segments
from segdash.survey.codebook import Variable
from segdash.survey.survey import Survey

Cut = int | Sequence[int]
"""A number of segments, or the ids of branches that hold everyone once."""

USUAL_LEVEL = 5


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """Answers for every number of segments that it covers. Arrays over respondents are in file order."""

    recipe: Recipe
    variables: tuple[Variable, ...]
    """The basis, in the order of the fitted arrays."""
    fitted: Fitted

    def __repr__(self) -> str:
        return f"<Solution: {self.recipe.method}, {self.levels[0]} to {self.levels[-1]} segments>"

    @property
    def levels(self) -> tuple[int, ...]:
        return self.fitted.levels

    @cached_property
    def branches(self) -> tuple[Branch, ...]:
        return list_branches(self.fitted)

    @property
    def first_level(self) -> int:
        """Where to start looking: the one number asked for, or the best by the recipe's criterion."""
        if len(self.recipe.levels) == 1:
            return min(self.recipe.levels[0], self.levels[-1])
        offered = [k for k in self.levels if k > 1 and k in self.recipe.levels] or [self.levels[-1]]
        if self.recipe.criterion in self.fitted.criteria:
            return min(offered, key=lambda k: self.criterion(self.recipe.criterion, k))
        return min(offered, key=lambda k: abs(k - USUAL_LEVEL))

    def cut(self, cut: Cut) -> tuple[int, ...]:
        """The branch ids of a cut. Those of a level come in the order of their numbers."""
        if isinstance(cut, Integral):
            k = self.levels[self._row(int(cut))]
            alive = [branch for branch in self.branches if branch.level <= k <= branch.last_level]
            return tuple(branch.id for branch in sorted(alive, key=lambda branch: branch.number))
        ids = tuple(int(branch) for branch in cast(Sequence[int], cut))
        if ids and all(0 <= branch < len(self.branches) for branch in ids):
            ends = sorted(leaf for branch in ids for leaf in leaves_under(self.branches, branch))
            if ends == sorted(self.cut(self.levels[-1] if self.fitted.tree else self.branches[ids[0]].level)):
                return ids
        raise InputError("These segments are not a cut of this run. Choose a number of segments again.")

    def members(self, branch: int) -> np.ndarray:
        place = self.branches[branch]
        return self.fitted.placement.labels[place.row] == place.number

    def labels(self, cut: Cut) -> np.ndarray:
        """Each respondent's segment: 1 to k in the order of the cut, and 0 for not assigned."""
        labels = np.zeros(self.fitted.placement.labels.shape[1], np.int64)
        for number, branch in enumerate(self.cut(cut), start=1):
            labels[self.members(branch)] = number
        return labels

    def certainty(self, cut: Cut) -> np.ndarray | None:
        """The vote share or probability of each respondent's own segment, where the method has one."""
        shares = self.fitted.placement.certainty
        if shares is None:
            return None
        certainty = np.full(shares.shape[1], np.nan)
        for branch in self.cut(cut):
            members = self.members(branch)
            certainty[members] = shares[self.branches[branch].row, members]
        return certainty

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Values (respondents, ...) added up within every branch: (branches, ...)."""
        labels, ones = self.fitted.placement.labels, np.ones(len(values))
        if self.fitted.tree is None:
            return np.concatenate(
                [sum_segments(labels[row], k, values, ones) for row, k in enumerate(self.levels)]
            )
        ends = sum_segments(labels[-1], self.levels[-1], values, ones)
        below = [leaves_under(self.branches, branch.id) for branch in self.branches]
        return np.stack([ends[[self.branches[leaf].number - 1 for leaf in ids]].sum(axis=0) for ids in below])

    def selected(self, k: int) -> list[str]:
        """The basis variables that shape the k segments: all of them, unless the method selects."""
        row, selection = self._row(k), self.fitted.selection
        kept = {v.name for at, v in enumerate(self.variables) if not selection or selection.kept[row, at]}
        return [name for name in self.recipe.basis if name in kept]

    def criterion(self, name: str, k: int) -> float:
        if name not in self.fitted.criteria:
            raise InputError(f"The method “{self.recipe.method}” gives no {name.replace('_', '-')}.")
        return float(self.fitted.criteria[name][self._row(k)])

    def log_likelihood(self, k: int) -> float:
        return self.criterion("log_likelihood", k)

    def probabilities(self, survey: Survey, k: int) -> np.ndarray:
        """(respondents, k): everyone's chance of each segment, where the method is a probability model."""
        model: Any = self.fitted.model
        if "log_likelihood" not in self.fitted.criteria:
            raise InputError(f"The method “{self.recipe.method}” gives no probabilities.")
        answers = basis_answers(survey, self.variables, None)
        chances = model.probabilities(answers, self._row(k))
        return np.where(placeable(survey, answers)[:, None], chances, np.nan)

    def answers(self, survey: Survey) -> Answers:
        """The basis of every row of the file."""
        return basis_answers(survey, self.variables, self.recipe.weight)

    def place(self, survey: Survey) -> "Solution":
        """The same segments for other respondents, whose survey follows the recipe's codebook."""
        answers = basis_answers(survey, self.variables, None)
        rows = placeable(survey, answers)
        if not rows.any():
            raise InputError("Nobody in this file passes the filter and answered a basis question.")
        placement = in_file_order([(rows, self.fitted.model.place(among(answers, rows)))])
        return replace(self, fitted=replace(self.fitted, placement=placement))

    def refit(self, answers: Answers, seed: int, progress: Progress = silent, **options: Any) -> Fitted:
        """The recipe's method on other answers. Keywords override its `Options`."""
        changed = replace(self.recipe.options(), **{"seed": seed, "refit": True, **options})
        return METHODS[self.recipe.method].fit(answers, changed, progress)

    def _row(self, k: int) -> int:
        if k not in self.levels:
            covered = f"{self.levels[0]} to {self.levels[-1]}" if len(self.levels) > 1 else self.levels[0]
            raise InputError(f"This solution has {covered} segments, not {k}. Choose a number that it has.")
        return self.levels.index(k)
