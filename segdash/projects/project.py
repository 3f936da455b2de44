"""A project's folder: the upload, its readings, the runs and the jobs."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from segdash.errors import InputError
from segdash.progress import Progress, portion, silent
from segdash.projects.cache import forget_deleted, remembered
from segdash.projects.documents import Documents
from segdash.projects.files import atomic, is_id, locked, new_id, read_bytes, read_model, remove, write_model
from segdash.projects.job import Job, JobFiles, queue_lock
from segdash.projects.run import Run, RunRecord, checked_name
from segdash.projects.sharing import Sharing
from segdash.segments.methods import METHODS
from segdash.segments.recipe import Recipe
from segdash.survey.codebook import Codebook
from segdash.survey.storage import load_survey, save_table
from segdash.survey.survey import Survey

FORMAT_VERSION = 1
NO_PROJECT = "This project does not exist, or it has not been shared with you."
NOT_READ = "This project's file has not been read yet. See the list of projects for how that went."


class Stamp(BaseModel):
    """What project.json holds in every format version."""

    format: int
    name: str = "Project"


class ProjectRecord(Stamp):
    created: datetime
    simulated: bool = False
    upload: str | None = None


class Reading(BaseModel):
    """One file names both, so that a codebook never meets the wrong table."""

    table: str
    codebook: Codebook


def read_record(folder: Path) -> ProjectRecord:
    stamp = read_model(folder / "project.json", Stamp)
    if stamp and stamp.format > FORMAT_VERSION:
        raise InputError(
            f"“{stamp.name}” was stored by a newer segdash (format {stamp.format}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade segdash to open it."
        )
    record = read_model(folder / "project.json", ProjectRecord)
    if record is None:
        raise InputError(NO_PROJECT)
    return record


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name
        self.record = read_record(folder)
        self.documents = Documents(folder / "documents")
        self.files = folder / "files"
        self.data_dir = folder.parent.parent

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def simulated(self) -> bool:
        return self.record.simulated

    @property
    def upload(self) -> Path | None:
        """The uploaded file, untouched. An example has none."""
        return self.folder / "upload" / Path(self.record.upload).name if self.record.upload else None

    @property
    def ready(self) -> bool:
        """Whether the upload has been read."""
        return self._reading.exists()

    def rename(self, name: str) -> None:
        self.record = self.record.model_copy(update={"name": checked_name(name)})
        write_model(self.folder / "project.json", self.record)

    def share(self, change: Callable[[Sharing], None]) -> None:
        with locked(self.folder):
            sharing = read_model(self.folder / "sharing.json", Sharing) or Sharing()
            change(sharing)
            write_model(self.folder / "sharing.json", sharing)

    def survey(self) -> Survey:
        """The current table under the current codebook."""
        content = read_bytes(self._reading)
        if content is None:
            raise InputError(NOT_READ)

        def load() -> Survey:
            reading = Reading.model_validate_json(content)
            return self.read_table(reading.table, reading.codebook)

        return remembered(self._reading, content, load, _cells)

    def read_table(self, table: str, codebook: Codebook) -> Survey:
        if not is_id(table):
            raise InputError("This project is damaged. Restore it from a backup.")
        folder = self.folder / "tables" / table
        return remembered(folder, None, lambda: load_survey(folder, codebook), _cells).with_codebook(codebook)

    def update_codebook(self, change: Callable[[Codebook], Codebook]) -> Codebook:
        """Change the latest codebook, with other writers held off."""
        with locked(self.folder):
            reading = self._current()
            codebook = change(reading.codebook)
            write_model(self._reading, Reading(table=reading.table, codebook=codebook))
        return codebook

    def reread(self, progress: Progress = silent, **options: Any) -> Survey:
        """Read the upload again. If that fails, the earlier reading stays."""
        from segdash.survey.read import read_survey

        if self.upload is None:
            raise InputError("An example has no file to read again.")
        survey = read_survey(self.upload, portion(progress, 0, 0.9), **options)
        progress(0.9, "Saving the survey")
        self.save_survey(survey)
        return survey

    def save_survey(self, survey: Survey) -> None:
        """Make this the project's survey. Earlier runs keep the table that they were fitted on."""
        table = new_id()
        with locked(self.folder):
            with atomic(self.folder / "tables" / table) as draft:
                draft.mkdir()
                save_table(survey, draft)
            write_model(self._reading, Reading(table=table, codebook=survey.codebook))
            used = {table, *(run.record.table for run in self.runs())}
            for unused in {*_ids(self.folder / "tables")} - used:
                remove(self.folder / "tables" / unused)
        forget_deleted()

    def runs(self) -> list[Run]:
        """Newest first."""
        runs = []
        for run_id in _ids(self.folder / "runs"):
            with suppress(InputError):
                runs.append(self.run(run_id))
        return runs

    def run(self, run_id: str) -> Run:
        return Run(self, run_id)

    def create_run(self, recipe: Recipe, name: str | None = None) -> Run:
        run_id = new_id()
        with locked(self.folder), atomic(self.folder / "runs" / run_id) as draft:
            name = checked_name(name or self._next_run_name(recipe))
            (draft / "documents").mkdir(parents=True)
            (draft / "files").mkdir()
            write_model(draft / "recipe.json", recipe)
            record = RunRecord(name=name, created=datetime.now(UTC), table=self._current().table)
            write_model(draft / "run.json", record)
        return self.run(run_id)

    def create_job(self, task: str, **args: Any) -> Job:
        """Queue a task. If the very same one is waiting or running, that is the job."""
        job = Job(id=new_id(), project_id=self.id, task=task, args=args)
        job = Job.model_validate_json(job.model_dump_json())
        with queue_lock(self.data_dir):
            twin = self.latest_job(task, **job.args)
            if twin and twin.active and twin.args == job.args:
                return twin
            self.job_files(job.id).enqueue(job)
        return job

    def jobs(self) -> Iterator[Job]:
        """Newest first."""
        return filter(None, (self.job_files(job_id).read() for job_id in _ids(self.folder / "jobs")))

    def job(self, job_id: str) -> Job:
        job = self.job_files(job_id).read() if is_id(job_id) else None
        if job is None:
            raise InputError("This job does not exist any more. Reload the page.")
        return job

    def latest_job(self, task: str, **args: Any) -> Job | None:
        """The newest job of a task that has at least these arguments."""
        return next(
            (job for job in self.jobs() if job.task == task and args.items() <= job.args.items()), None
        )

    def cancel_job(self, job_id: str) -> None:
        """Its process sees the new status and ends."""
        self.job_files(self.job(job_id).id).update(status="cancelled")

    def job_files(self, job_id: str) -> JobFiles:
        return JobFiles(self.data_dir, self.id, job_id)

    @property
    def _reading(self) -> Path:
        return self.folder / "survey.json"

    def _current(self) -> Reading:
        reading = read_model(self._reading, Reading)
        if reading is None:
            raise InputError(NOT_READ)
        return reading

    def _next_run_name(self, recipe: Recipe) -> str:
        taken = [run.name for run in self.runs()]
        number = len(taken) + 1
        while any(name.startswith(f"Run {number}:") for name in taken):
            number += 1
        return f"Run {number}: {METHODS[recipe.method].title}"


def _ids(folder: Path) -> list[str]:
    return sorted((path.stem for path in folder.glob("*") if is_id(path.stem)), reverse=True)


def _cells(survey: Survey) -> int:
    return len(survey) * len(survey.variables)
