"""A job as it is stored: a status file in its project, and a ticket in the queue until it has ended."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from segdash.errors import InputError
from segdash.projects.files import DISK_FULL, locked, read_model, write_model

INTERRUPTED = (
    "The job was interrupted: its process was ended from outside, by a restart of the server or because "
    "the machine ran out of memory. Nothing that was saved is lost. Try again."
)


class Job(BaseModel):
    """The state at the time of reading."""

    id: str
    project_id: str
    task: str
    args: dict[str, Any] = {}
    status: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    progress: float = 0
    step: str = ""
    error: str | None = None
    result: dict[str, Any] | None = None

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")


@dataclass(frozen=True)
class JobFiles:
    data_dir: Path
    project_id: str
    job_id: str

    @property
    def status(self) -> Path:
        return self.data_dir / "projects" / self.project_id / "jobs" / f"{self.job_id}.json"

    @property
    def ticket(self) -> Path:
        return self.data_dir / "queue" / f"{self.job_id}-{self.project_id}.ticket"

    def pulse(self) -> FileLock:
        """Held by the job's process. However that ends, and on whichever machine, the system lets go."""
        return FileLock(self.ticket.with_suffix(".pulse"))

    def enqueue(self, job: Job) -> None:
        self.ticket.touch()
        # On a full disk not even a failure could be written, so that is written now and then only renamed.
        write_model(self._spare, job.model_copy(update={"status": "failed", "error": DISK_FULL}))
        write_model(self.status, job)

    def dequeue(self) -> None:
        self._spare.unlink(missing_ok=True)
        self.ticket.unlink(missing_ok=True)
        # Windows keeps the file while a cancelled job's process is still ending.
        with suppress(PermissionError):
            self.ticket.with_suffix(".pulse").unlink(missing_ok=True)

    def stored(self) -> Job | None:
        return read_model(self.status, Job)

    def read(self) -> Job | None:
        """As stored, except that a job without its process or its ticket has failed."""
        job = self.stored()
        if job and job.active and not self._alive(job):
            # It may have moved on since the first look.
            earlier, job = job.status, self.stored()
            if job and job.status == earlier:
                return job.model_copy(update={"status": "failed", "error": INTERRUPTED})
        return job

    def update(self, **changes: Any) -> bool:
        """Change a job unless it has ended: the first ending counts. Returns whether it has changed."""
        if not self.status.exists():
            return False
        with locked(self.status.parent):
            job = self.stored()
            if job is None or not job.active:
                return False
            try:
                write_model(self.status, job.model_copy(update=changes))
            except InputError:
                if "status" in changes:
                    self._spare.replace(self.status)
                return False
        return True

    @property
    def _spare(self) -> Path:
        return self.ticket.with_suffix(".spare")

    def _alive(self, job: Job) -> bool:
        if not self.ticket.exists():
            return False
        try:
            if job.status == "running":
                with self.pulse().acquire(blocking=False):
                    return False
        except Timeout:
            pass
        return True


def tickets(data_dir: Path) -> list[JobFiles]:
    """The jobs of all projects that are in the queue, oldest first."""
    names = sorted(path.stem.split("-") for path in (data_dir / "queue").glob("*.ticket"))
    return [JobFiles(data_dir, project_id, job_id) for job_id, project_id in names]


def queue_lock(data_dir: Path) -> FileLock:
    return locked(data_dir / "queue")
