"""The same jobs on two Celery workers and a real Redis."""

import sys

import psutil
import pytest

from tests.jobs.servers import Installation, ended, free_port, gone, until
from tests.manual import command
from tests.projects.samples import fitted_run, new_run, small_project


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, program):
    redis, port, folder = program("redis-server"), free_port(), tmp_path_factory.mktemp("celery")
    installation = Installation(folder, jobs=2, redis_url=f"redis://127.0.0.1:{port}/0")
    try:
        installation.spawn(redis, "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", folder)
        installation.workers = [start_worker(installation, name) for name in ("first", "second")]
        installation.serve()
        yield installation
    finally:
        installation.close()


@pytest.fixture
def project(cluster):
    yield small_project(cluster.store)
    cluster.clear()


def start_worker(installation, name):
    return installation.spawn(sys.executable, "-m", *command("celery .*").split(), "--hostname", name)


def worker_of(cluster, pid):
    (worker,) = (worker for worker in cluster.workers if worker.pid == psutil.Process(pid).ppid())
    return worker


def test_a_run_started_on_the_page_gives_the_segments_of_a_local_fit(cluster, project):
    choices = {"basis": project.survey().proposed_basis(), "replicates": "4", "centres": "8"}
    ending = cluster.client().run_to_the_end(project.id, choices)
    assert ending["status"] == "done"
    remote, local = project.run(ending["result"]["run_id"]), fitted_run(project)
    assert (remote.study().solution.labels(4) == local.study().solution.labels(4)).all()


def test_progress_and_cancel(cluster, project):
    run = new_run(project)
    trap = cluster.trap_run(run)
    job = project.create_job("fit", run_id=run.id)
    process = trap.caught()
    assert worker_of(cluster, process)
    until(lambda: project.job(job.id).step == "Reading the answers")
    project.cancel_job(job.id)
    until(lambda: gone(process))
    assert project.job(job.id).status == "cancelled" and not run.done


@pytest.mark.parametrize("moment", ["run", "save"])
def test_the_other_worker_takes_over_from_a_killed_one(cluster, project, moment):
    if len(cluster.workers) < 2:
        cluster.workers.append(start_worker(cluster, "restarted"))
    earlier, run = fitted_run(project), new_run(project)
    trap = cluster.trap_run(run) if moment == "run" else cluster.trap_save(rf"{run.id}/solution")
    job = project.create_job("fit", run_id=run.id)
    worker = worker_of(cluster, trap.caught())
    cluster.kill(worker)
    cluster.workers.remove(worker)
    trap.release()
    assert "was interrupted" in ended(project, job).error and earlier.done and not run.done
    cluster.assert_every_project_opens()
    assert ended(project, project.create_job("fit", run_id=run.id)).status == "done" and run.done
