"""Run one job in this process, and record how it went."""

import logging
import traceback
from collections.abc import Callable
from importlib import import_module

from segdash.errors import InputError
from segdash.jobs.queue import places
from segdash.jobs.watch import Watch
from segdash.progress import Progress
from segdash.projects.job import Job, JobFiles, queue_lock
from segdash.projects.store import Store
from segdash.settings import Settings

log = logging.getLogger("segdash")

UNEXPECTED = "segdash met a fault of its own ({kind}). Try again; if it recurs, the server's log says where."
OUT_OF_MEMORY = "The machine ran out of memory. Use fewer variables or respondents, or try again later."


def run_job(settings: Settings, project_id: str, job_id: str) -> None:
    """Run the job if it is its turn. A limit or a cancel ends the whole process."""
    files = JobFiles(settings.data_dir, project_id, job_id)
    pulse = files.pulse()
    with queue_lock(settings.data_dir):
        job = files.stored()
        if job is None or places(settings).get(files) != 0:
            return
        pulse.acquire()
        if not files.update(status="running", step="Starting"):
            return
    with Watch(settings, files, job) as progress:
        perform(files, job, progress)
    pulse.release()


def perform(files: JobFiles, job: Job, progress: Progress) -> None:
    try:
        task: Callable = import_module(f"segdash.jobs.tasks.{job.task}").run
        result = task(Store(files.data_dir).open(job.project_id), progress, **job.args)
        files.update(status="done", progress=1.0, step="", result=result)
    except Exception as error:
        files.update(status="failed", error=_explain(error, job))


def log_fault(where: str, error: BaseException) -> None:
    """The kind and the place of a fault, without its message, which may quote somebody's answers."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s in %s\n%s", type(error).__name__, where, frames)


def _explain(error: Exception, job: Job) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    log_fault(f"the {job.task} job {job.id}", error)
    return UNEXPECTED.format(kind=type(error).__name__)
