"""Runs a queued job in the test's own process, outside the queue and its limits."""

from segdash.jobs.runner import perform
from segdash.progress import silent
from segdash.projects.job import JobFiles


def run_here(store, job):
    files = JobFiles(store.data_dir, job.project_id, job.id)
    with files.pulse():
        files.update(status="running")
        perform(files, job, silent)
    return store.open(job.project_id).job(job.id)
