"""One fit in a project: its recipe, its solution, and what was made of it."""

from __future__ import annotations

from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from segdash.analysis.study import Study
from segdash.errors import InputError
from segdash.projects.cache import forget_deleted, remembered
from segdash.projects.documents import Documents
from segdash.projects.files import atomic, is_id, read_model, remove, write_model
from segdash.segments.recipe import Recipe
from segdash.segments.solution import Solution
from segdash.segments.storage import load_solution, save_solution
from segdash.survey.survey import Survey

if TYPE_CHECKING:
    from segdash.projects.project import Project

NO_RUN = "This run does not exist any more. Choose another on the Build page."


class RunRecord(BaseModel):
    name: str
    created: datetime
    table: str
    """The reading of the upload that the run was fitted on."""


class Run:
    def __init__(self, project: Project, run_id: str) -> None:
        record = (
            read_model(project.folder / "runs" / run_id / "run.json", RunRecord) if is_id(run_id) else None
        )
        if record is None:
            raise InputError(NO_RUN)
        self.id = run_id
        self.project = project
        self.record = record
        self.folder = project.folder / "runs" / run_id
        self.files = self.folder / "files"
        self.documents = Documents(self.folder / "documents")

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def created(self) -> datetime:
        return self.record.created

    @property
    def done(self) -> bool:
        return self._solution.exists()

    @cached_property
    def recipe(self) -> Recipe:
        recipe = read_model(self.folder / "recipe.json", Recipe)
        if recipe is None:
            raise InputError(NO_RUN)
        return recipe

    def survey(self) -> Survey:
        """The table and the codebook as they stood when the run was made."""
        return self.project.read_table(self.record.table, self.recipe.codebook)

    def save_solution(self, solution: Solution) -> None:
        with atomic(self._solution) as draft:
            save_solution(solution, draft)

    def study(self) -> Study:
        if not self.done:
            raise InputError("This run has no result yet. Follow it on the Build page.")
        return remembered(
            self.folder,
            None,
            lambda: Study(self.survey(), load_solution(self._solution)),
            lambda study: len(study.survey) * len(study.survey.variables),
        )

    def rename(self, name: str) -> None:
        self.record = self.record.model_copy(update={"name": checked_name(name)})
        write_model(self.folder / "run.json", self.record)

    def delete(self) -> None:
        for job in self.project.jobs():
            if job.active and job.args.get("run_id") == self.id:
                self.project.cancel_job(job.id)
        remove(self.folder)
        forget_deleted()

    @property
    def _solution(self) -> Path:
        return self.folder / "solution.npz"


def checked_name(name: str | None) -> str:
    name = " ".join((name or "").split())
    if not 0 < len(name) <= 200:
        raise InputError("Give it a name of 1 to 200 characters.")
    return name
