"""Job processes as Windows and macOS start them: from scratch, without a fork server."""

import os
from multiprocessing import forkserver

import pytest

from segdash.jobs import processes
from segdash.jobs.runner import run_job
from segdash.projects.store import Store
from segdash.settings import Settings
from tests.jobs.servers import ended, until
from tests.projects.samples import new_run, small_project


@pytest.mark.parametrize(
    ("settings", "error"), [({}, None), ({"job_minutes": 0.0001}, "time limit of 0.0001 minutes")]
)
def test_a_spawned_job_runs_within_its_time(tmp_path, monkeypatch, settings, error):
    monkeypatch.setattr(processes, "_FORKS", False)
    project = small_project(Store(tmp_path))
    run = new_run(project, replicates=10_000 if error else 4)
    job = project.create_job("fit", run_id=run.id)
    processes.start(run_job, Settings(data_dir=tmp_path, **settings), project.id, job.id)
    job = ended(project, job)
    assert (job.status, run.done) == (("failed", False) if error else ("done", True))
    assert error is None or error in job.error


def test_a_job_starts_although_the_fork_server_ends_before_it_answers(tmp_path, monkeypatch, caplog):
    def nobody_answers(descriptors):
        (answer, its_end), (_, request) = os.pipe(), os.pipe()
        os.close(its_end)
        return answer, request

    monkeypatch.setattr(processes, "_FORKS", True)
    monkeypatch.setattr(forkserver, "connect_to_new_process", nobody_answers)
    processes.start(os.mkdir, tmp_path / "started")
    until((tmp_path / "started").exists)
    assert "EOFError in the fork server" in caplog.text
