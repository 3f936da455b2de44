"""Whose turn it is. The queue is a folder of tickets, so it outlives every process."""

from segdash.errors import InputError
from segdash.projects.job import Job, JobFiles, queue_lock, tickets
from segdash.settings import Settings

BACKGROUND_TASKS = frozenset({"validate"})
"""They start unasked, so they have a lane of their own and never keep a fit or an export waiting."""


def in_background(job: Job) -> bool:
    return job.task in BACKGROUND_TASKS


def lane_width(settings: Settings, background: bool) -> int:
    return max(1, settings.jobs // 2) if background else settings.jobs


def places(settings: Settings) -> dict[JobFiles, int]:
    """Each waiting job's place in its lane: 0 if it may start now, 1 if it is next, and so on."""
    active = {files: job for files in tickets(settings.data_dir) if (job := _if_active(files))}
    found: dict[JobFiles, int] = {}
    for background in (False, True):
        lane = [files for files, job in active.items() if in_background(job) == background]
        waiting = [files for files in lane if active[files].status == "queued"]
        if background:  # The newest run is the one that somebody is looking at.
            waiting.reverse()
        free = max(0, lane_width(settings, background) - (len(lane) - len(waiting)))
        found |= {files: max(0, position - free) for position, files in enumerate(waiting, 1)}
    return found


def clear_ended(settings: Settings) -> None:
    """Take the tickets of ended, killed and deleted jobs out of the queue."""
    if not tickets(settings.data_dir):
        return
    with queue_lock(settings.data_dir):
        for files in tickets(settings.data_dir):
            if not _if_active(files):
                files.dequeue()


def _if_active(files: JobFiles) -> Job | None:
    try:
        job = files.read()
    except InputError:  # One damaged status file must not stop everybody's queue.
        return None
    return job if job and job.active else None
