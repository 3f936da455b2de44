"""Whose turn it is. The queue is a folder of tickets, so it outlives every process."""

from segdash.errors import InputError
from segdash.projects.job import Job, JobFiles, queue_lock, tickets
from segdash.settings import Settings

MAIN = "main"
LANES = (MAIN, "validate", "compare_methods")
"""The tasks that refit many times have a lane each, and never keep a fit or an export waiting."""


def lane_of(job: Job) -> str:
    return job.task if job.task in LANES else MAIN


def in_background(job: Job) -> bool:
    return lane_of(job) != MAIN


def lane_width(settings: Settings, lane: str) -> int:
    return settings.jobs if lane == MAIN else max(1, settings.jobs // 2)


def places(settings: Settings) -> dict[JobFiles, int]:
    """Each waiting job's place in its lane: 0 if it may start now, 1 if it is next, and so on."""
    active = {files: job for files in tickets(settings.data_dir) if (job := _if_active(files))}
    found: dict[JobFiles, int] = {}
    for lane in LANES:
        members = [files for files, job in active.items() if lane_of(job) == lane]
        waiting = [files for files in members if active[files].status == "queued"]
        if lane == "validate":  # They start unasked, and the newest run is the one that somebody looks at.
            waiting.reverse()
        free = max(0, lane_width(settings, lane) - (len(members) - len(waiting)))
        found |= {files: max(0, position - free) for position, files in enumerate(waiting, 1)}
    return found


def clear_ended(settings: Settings) -> None:
    """Take the tickets of ended, killed and deleted jobs out of the queue."""
    # A starting job needs the lock too, so it is not taken for nothing.
    if all(map(_if_active, tickets(settings.data_dir))):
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
