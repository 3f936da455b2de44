"""The queue and its failures, against a real gunicorn that runs one job at a time."""

import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests

from segdash.projects.files import DISK_FULL
from segdash.segments.workshop import DOCUMENT, Workshop
from segdash.web.job_panel import AT_ONCE_MILLISECONDS, POLL_MILLISECONDS
from tests.jobs.servers import Installation, ended, gone, until
from tests.projects.samples import SECRET, fitted_run, new_run, small_project
from tests.web.caller import answer, complaint


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("jobs"), jobs=1, job_memory_mb=900)
    try:
        installation.serve()
        yield installation
    finally:
        installation.close()


@pytest.fixture
def server(installation):
    yield installation
    installation.clear()


@pytest.fixture
def project(server):
    return small_project(server.store)


def held_fit(server, project, then="wait"):
    run = new_run(project)
    trap = server.trap_run(run, then)
    return run, trap, project.create_job("fit", run_id=run.id)


def press(server, button, job):
    values = {f"job-{button}.n_clicks": 1, "job-job.data": {"project": job.project_id, "id": job.id}}
    return server.client().fire(f"job-{button}.n_clicks", values)


def panel(server, job):
    return (
        server.client()
        .fire("job-tick.data", {"job-job.data": {"project": job.project_id, "id": job.id}})
        .text
    )


def save_as(server, run, name):
    address = {"path": f"/p/{run.project.id}/explore", "query": {"run": run.id, "cut": "3"}}
    edit = {"edit": "save", "editor": "one tab", "value": {"name": name}}
    return server.client().fire("edit.data", {"edit.data": edit, "address.data": address})


def saved(run):
    return list(run.documents.read(DOCUMENT, Workshop).saved)


def test_overlapping_jobs_of_four_clients_all_finish(server):
    projects = [small_project(server.store) for _ in range(4)]

    def work(project):
        choices = {"basis": project.survey().proposed_basis(), "replicates": "4", "centres": "8"}
        client = server.client()
        return [client.run_to_the_end(project.id, {**choices, "seed": str(seed)}) for seed in range(2)]

    with ThreadPoolExecutor(4) as pool:
        endings = [ending for endings in pool.map(work, projects) for ending in endings]
    assert [ending["status"] for ending in endings] == ["done"] * 8
    assert [[run.done for run in project.runs()] for project in projects] == [[True, True]] * 4


def test_waiting_jobs_see_their_place_and_move_up_on_a_cancel(server, project):
    run, trap, first = held_fit(server, project)
    process = trap.caught()
    _, second_trap, second = held_fit(server, project)
    _, _, third = held_fit(server, project)
    assert "place 1 in the queue" in panel(server, second)
    assert "place 2 in the queue" in panel(server, third)
    until(lambda: "Reading the answers" in panel(server, first))
    assert psutil.Process(process).nice() >= 10

    press(server, "cancel", first)
    until(lambda: gone(process))
    second_trap.caught()
    assert "Cancelled" in panel(server, first) and not run.done
    assert "place 1 in the queue" in panel(server, third)


def test_validations_never_keep_a_fit_waiting(server, project):
    runs = [fitted_run(project) for _ in range(2)]
    traps = [server.trap_run(run) for run in runs]
    validations = [project.create_job("validate", run_id=runs[0].id)]
    assert psutil.Process(traps[0].caught()).nice() == 19
    validations.append(project.create_job("validate", run_id=runs[1].id))
    run = new_run(project)
    assert ended(project, project.create_job("fit", run_id=run.id)).status == "done"
    assert [project.job(job.id).status for job in validations] == ["running", "queued"]
    assert "place 1 in the queue" in panel(server, project.latest_job("validate", run_id=run.id))
    assert "place 2 in the queue" in panel(server, validations[1])


@pytest.mark.parametrize("moment", ["run", "save"])
def test_a_killed_job_says_so_and_can_be_tried_again(server, project, moment):
    run = new_run(project)
    trap = server.trap_run(run) if moment == "run" else server.trap_save(rf"{run.id}/solution")
    job = project.create_job("fit", run_id=run.id)
    os.kill(trap.caught(), signal.SIGKILL)
    trap.release()
    assert ended(project, job).status == "failed" and not run.done
    assert "was interrupted" in server.client().page(f"/p/{project.id}/build").text
    server.assert_every_project_opens()

    answer(press(server, "retry", job))
    assert ended(project, project.latest_job("fit")).status == "done" and run.done


def test_a_job_over_its_memory_is_stopped(server, project):
    _, trap, job = held_fit(server, project, "hoard memory")
    assert "memory limit of 900 MB" in ended(project, job).error
    until(lambda: gone(trap.caught()))


def test_deleting_a_project_ends_its_job_and_leaves_nothing(server, project):
    _, trap, job = held_fit(server, project)
    process = trap.caught()
    server.store.delete(project.id)
    assert "does not exist" in panel(server, job) and '"disabled":true' in panel(server, job)
    until(lambda: gone(process) and not any((server.store.data_dir / "queue").glob(f"*{project.id}*")))
    assert not any((server.store.data_dir / "projects").iterdir())


def test_a_disk_that_fills_while_a_job_saves(server, project):
    earlier, run = fitted_run(project), new_run(project)
    server.fill_disk_at(rf"{run.id}/\.draft.*npz")
    assert ended(project, project.create_job("fit", run_id=run.id)).error == DISK_FULL
    assert earlier.done and not run.done and not any(run.folder.glob(".draft*"))
    server.assert_every_project_opens()


def test_a_job_that_meets_a_full_disk_at_its_start_does_not_wait_for_ever(server, project):
    _, trap, _ = held_fit(server, project)
    process = trap.caught()
    job = project.create_job("fit", run_id=new_run(project).id)
    server.fill_disk_at(r"jobs/\.draft")
    os.kill(process, signal.SIGKILL)
    assert ended(project, job).error == DISK_FULL


def test_a_disk_that_fills_while_an_edit_is_saved(server, project):
    run = fitted_run(project)
    assert not complaint(save_as(server, run, "Before"))
    trap = server.fill_disk_at(rf"{run.id}/documents/\.draft")
    response = save_as(server, run, "During")
    trap.release()
    psutil.Process(trap.caught()).rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert DISK_FULL in response.text and saved(run) == ["Before"]
    save_as(server, run, "After")
    assert saved(run) == ["Before", "After"]


def test_a_web_worker_killed_during_a_run_and_a_save_loses_neither_the_run_nor_earlier_edits(server, project):
    edited = fitted_run(project)
    save_as(server, edited, "Confirmed")
    run, job_trap, job = held_fit(server, project)
    job_trap.caught()
    save_trap = server.trap_save(rf"{edited.id}/documents/workshop")
    with ThreadPoolExecutor(1) as pool:
        saving = pool.submit(save_as, server, edited, "Unconfirmed")
        os.kill(save_trap.caught(), signal.SIGKILL)
        assert isinstance(saving.exception(), requests.ConnectionError)
    save_trap.release()
    job_trap.release()
    assert ended(project, job).status == "done" and run.done

    server.wait_for_health()
    save_as(server, edited, "Later")
    assert saved(edited) == ["Confirmed", "Later"]
    server.assert_every_project_opens()


def test_after_a_power_cut_the_run_says_what_happened_and_the_queue_goes_on(server, project):
    confirmed, interrupted, waiting = fitted_run(project), new_run(project), new_run(project)
    save_as(server, confirmed, "Confirmed")
    trap = server.trap_save(rf"{interrupted.id}/solution")
    jobs = [project.create_job("fit", run_id=run.id) for run in (interrupted, waiting)]
    trap.caught()
    server.kill(server.web)
    server.serve()
    assert ended(project, jobs[1]).status == "done"
    assert "was interrupted" in panel(server, jobs[0]) and not interrupted.done
    assert saved(confirmed) == ["Confirmed"]
    server.assert_every_project_opens()


def test_the_log_holds_nothing_of_a_survey(server, project):
    # Python's own message for this fault quotes the argument.
    job = ended(project, project.create_job("fit", **{SECRET: 1}))
    assert "TypeError" in job.error and SECRET not in job.error
    server.client().fire("edit.data", {"address.data": {"path": "/", "width": SECRET}})
    log = server.log.read_text()
    assert "TypeError in the fit job" in log and "ValueError" in log and SECRET not in log


def test_a_comparison_of_methods_keeps_neither_a_fit_nor_a_validation_waiting(server, project):
    compared, run = fitted_run(project), new_run(project)
    trap = server.trap_run(compared)
    comparison = project.create_job("compare_methods", run_id=compared.id, runs=2)
    trap.caught()
    assert ended(project, project.create_job("fit", run_id=run.id)).status == "done"
    until(lambda: project.latest_job("validate", run_id=run.id).status != "queued")
    assert project.job(comparison.id).status == "running"


def test_only_a_job_that_somebody_waits_for_is_polled_without_a_pause(server, project):
    _, trap, fit = held_fit(server, project)
    run = fitted_run(project)
    validation_trap = server.trap_run(run)
    validation = project.create_job("validate", run_id=run.id)
    assert trap.caught() and validation_trap.caught()
    assert f'"interval":{AT_ONCE_MILLISECONDS}}}' in panel(server, fit)
    assert f'"interval":{POLL_MILLISECONDS}}}' in panel(server, validation)
