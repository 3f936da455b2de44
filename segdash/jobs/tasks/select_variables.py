"""Rank candidate variables by how well they tell segments apart."""

from typing import Any

from segdash.analysis.selection import DOCUMENT, Ranking, rank_variables
from segdash.progress import Progress
from segdash.projects.project import Project
from segdash.segments.recipe import Recipe


def run(project: Project, progress: Progress, basis: list[str], levels: list[int], **settings: Any) -> None:
    progress(0, "Reading the answers")
    survey = project.survey()
    ranking = rank_variables(
        survey, Recipe.of(survey, basis, "latent-class", levels, select=True, **settings), progress
    )

    def with_earlier_overrides(earlier: Ranking) -> Ranking:
        overrides = {name: choice for name, choice in earlier.overrides.items() if name in ranking.basis}
        return ranking.model_copy(update={"overrides": overrides})

    project.documents.update(DOCUMENT, Ranking, with_earlier_overrides)
