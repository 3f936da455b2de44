"""A later wave, placed in the segments of a frozen model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from pydantic import BaseModel

from segdash.analysis.study import Study, View
from segdash.errors import InputError
from segdash.segments.segmentation import Segmentation
from segdash.segments.solution import Solution
from segdash.survey.survey import Survey
from segdash.survey.waves import Mismatch, align

Z_95 = 1.96


class Size(BaseModel):
    """One segment in both waves. Shares run from 0 to 1."""

    before: float
    now: float
    margin: float
    """Half the 95% interval of the new share."""
    respondents: int

    @property
    def change(self) -> float:
        return self.now - self.before


class Sizes(BaseModel):
    segments: tuple[Size, ...]
    unassigned: int
    filtered_out: int
    weighted: bool


@dataclass(frozen=True)
class Wave:
    """A new file beside the solution that is to score it."""

    solution: Solution
    survey: Survey
    """As it was read."""
    aligned: Survey
    mismatches: list[Mismatch]

    def score(self, segmentation: Segmentation, allow_missing: bool = False) -> View:
        """With `allow_missing`, a basis variable that the file lacks counts as unanswered."""
        if obstacles := blocking(self.mismatches, allow_missing):
            others = f" ({len(obstacles) - 1} more do not match.)" if len(obstacles) > 1 else ""
            raise InputError(f"This file cannot be scored as it is. {obstacles[0]}{others}")
        return Study(self.aligned, self.solution.place(self.aligned)).view(segmentation)

    def as_read(self, scored: View) -> View:
        """The scored segments over the file's own columns and coding, to write out."""
        return replace(scored, study=Study(self.survey, scored.study.solution))


def check_wave(solution: Solution, survey: Survey) -> Wave:
    recipe = solution.recipe
    aligned, mismatches = align(survey, recipe.codebook, recipe.basis)
    try:
        aligned.weights(recipe.weight)
    except InputError:
        message = (
            f"The file has no usable weight “{recipe.weight}”. That changes nobody's segment, but the new "
            "sizes are unweighted, and the earlier ones weighted."
        )
        mismatches.append(Mismatch(str(recipe.weight), "missing variable", message, len(survey)))
        solution = replace(solution, recipe=recipe.model_copy(update={"weight": None}))
    return Wave(solution, survey, aligned, mismatches)


def blocking(mismatches: Sequence[Mismatch], allow_missing: bool = False) -> list[Mismatch]:
    return [m for m in mismatches if m.blocking and not (allow_missing and m.problem == "missing variable")]


def compare_sizes(before: Sequence[float], scored: View) -> Sizes:
    study = scored.study
    effective = study.weights.sum() ** 2 / (study.weights**2).sum()
    sizes = tuple(
        Size(
            before=share,
            now=segment.share,
            margin=Z_95 * np.sqrt(abs(segment.share * (1 - segment.share)) / effective),
            respondents=segment.respondents,
        )
        for share, segment in zip(before, scored.segments, strict=True)
    )
    return Sizes(
        segments=sizes, unassigned=study.unassigned, filtered_out=study.filtered_out, weighted=study.weighted
    )
