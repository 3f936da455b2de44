"""A survey with its solution, and one segmentation of the two: what every table starts from."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from segdash.analysis.basis_profiles import BasisProfiles, profile_branches
from segdash.analysis.naming import name_branches
from segdash.segments.segmentation import Segmentation
from segdash.segments.solution import Cut, Solution
from segdash.survey.codebook import Variable
from segdash.survey.survey import Survey

Result = TypeVar("Result")


@dataclass(frozen=True)
class Segment:
    number: int
    """1 to k, in the order shown."""
    branch: int
    name: str
    colour: str
    note: str
    respondents: int
    share: float
    """Weighted, of those assigned."""
    centres: int | None
    stability: float | None


class Study:
    """Holds what is computed once for all branches, so that a change of cut is a look-up."""

    def __init__(self, survey: Survey, solution: Solution) -> None:
        self.survey = survey
        self.solution = solution
        self._memos: dict[Any, Any] = {}
        self._lock = threading.RLock()

    @cached_property
    def assigned(self) -> np.ndarray:
        return self.solution.fitted.placement.labels[0] > 0

    @cached_property
    def weights(self) -> np.ndarray:
        """0 for those who count in no table: not assigned, or without a usable weight."""
        return self.survey.weights(self.solution.recipe.weight) * self.assigned

    @property
    def weighted(self) -> bool:
        return self.solution.recipe.weight is not None

    @cached_property
    def background(self) -> tuple[Variable, ...]:
        """The variables that describe the segments without having formed them."""
        recipe = self.solution.recipe
        taken = {*recipe.basis, recipe.weight}
        return tuple(
            variable
            for variable in self.survey.variables
            if variable.analysable
            and variable.role not in ("ignore", "weight")
            and variable.name not in taken
        )

    @cached_property
    def respondents(self) -> np.ndarray:
        """The head count of each branch."""
        return self.solution.sums(self.assigned).round().astype(np.int64)

    @cached_property
    def shares(self) -> np.ndarray:
        """The weighted share of each branch."""
        return self.solution.sums(self.weights) / self.weights.sum()

    @cached_property
    def filtered_out(self) -> int:
        return int((~self.survey.included()).sum())

    @cached_property
    def unassigned(self) -> int:
        """Those who pass the filter but gave no usable basis answer."""
        return len(self.survey) - int(self.assigned.sum()) - self.filtered_out

    @cached_property
    def profiles(self) -> BasisProfiles:
        return profile_branches(self.solution, self.solution.answers(self.survey), self.weights)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The automatic name of each branch."""
        return name_branches(self.solution.branches, self.profiles)

    def memo(self, compute: Callable[["Study"], Result]) -> Result:
        """`compute(study)`, worked out once."""
        if compute not in self._memos:
            with self._lock:
                if compute not in self._memos:
                    self._memos[compute] = compute(self)
        return self._memos[compute]

    def view(self, choice: Segmentation | Cut, stability: Mapping[int, float] | None = None) -> "View":
        if not isinstance(choice, Segmentation):
            choice = Segmentation(branches=self.solution.cut(choice))
        styles, tree = choice.styles, self.solution.fitted.tree
        branches = [self.solution.branches[branch] for branch in self.solution.cut(choice.branches)]
        branches.sort(key=lambda branch: styles.position(branch.number))
        segments = tuple(
            Segment(
                number=number,
                branch=branch.id,
                name=styles.names.get(branch.id) or self.names[branch.id],
                colour=styles.colour(branch.number),
                note=styles.notes.get(branch.id, ""),
                respondents=int(self.respondents[branch.id]),
                share=float(self.shares[branch.id]),
                centres=int(tree.centres[branch.row, branch.number - 1]) if tree else None,
                stability=(stability or {}).get(branch.id),
            )
            for number, branch in enumerate(branches, start=1)
        )
        return View(self, choice, segments)


@dataclass(frozen=True, eq=False)
class View:
    study: Study
    segmentation: Segmentation
    segments: tuple[Segment, ...]

    @property
    def branches(self) -> list[int]:
        """Branch ids in the order shown: an index into anything computed per branch."""
        return [segment.branch for segment in self.segments]

    @property
    def even(self) -> bool:
        """Whether the cut is a level, not shaped by hand."""
        return set(self.branches) == set(self.study.solution.cut(len(self.segments)))

    @property
    def address(self) -> str:
        """The shortest name of the cut in a URL."""
        return str(len(self.segments)) if self.even else self.segmentation.address

    def labels(self) -> np.ndarray:
        return self.study.solution.labels(self.branches)

    def certainty(self) -> np.ndarray | None:
        return self.study.solution.certainty(self.branches)

    def frozen(self) -> Segmentation:
        """The segmentation with the names on screen written in, so that a new wave keeps them."""
        names = {segment.branch: segment.name for segment in self.segments}
        styles = self.segmentation.styles.model_copy(update={"names": names})
        return self.segmentation.model_copy(update={"styles": styles})
