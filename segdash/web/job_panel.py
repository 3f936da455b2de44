"""A job on a page: its place in the queue, its progress, cancel, and what to do when it fails."""

import threading
import time
from typing import Any

from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component
from flask import request

from segdash.errors import InputError
from segdash.jobs.queue import in_background, places
from segdash.projects.job import Job
from segdash.projects.project import Project
from segdash.web.access import EDIT, VIEW, open_project, right_to
from segdash.web.components import notice
from segdash.web.site import site

POLL_MILLISECONDS = 200
AT_ONCE_MILLISECONDS = 10
HOLD_SECONDS = 0.25

# The server's other threads stay free for pages, however many people wait for a job.
_holders = threading.Semaphore(2)


def job_panel(job: Job, slot: str) -> Component:
    """Follows a job. The slot names the panel, and must be the only one of that name on the page.

    A job that is done shows nothing.
    """
    right = right_to(job.project_id)
    if not right:
        return (
            notice("This is still being worked out. Reload the page in a while.")
            if job.active
            else html.Div()
        )
    project = open_project(job.project_id, VIEW)
    if job.status == "queued":
        site().workers.wake()
    status, cancel_hidden, retry_hidden = _appearance(project, job)
    return html.Div(
        [
            dcc.Store(_id("job", slot), data=_ids(job)),
            dcc.Store(_id("launched", slot)),
            dcc.Store(_id("done", slot)),
            dcc.Interval(_id("poll", slot), interval=AT_ONCE_MILLISECONDS, disabled=not job.active),
            dcc.Store(_id("tick", slot)),
            dcc.Store(_id("answered", slot)),
            html.Div(status, id=_id("status", slot), className="job-status"),
            html.Button("Cancel", id=_id("cancel", slot), hidden=cancel_hidden, className="button"),
            html.Button("Try again", id=_id("retry", slot), hidden=retry_hidden, className="button primary"),
        ],
        className="job-panel",
    )


def job_done(slot: Any) -> Input:
    """Fires when the panel's job ends. The value has its id, project, task, args, status and result.

    As with any new component, it may also fire with None when the panel appears.
    """
    return Input(_id("done", slot), "data", allow_optional=True)


def register(app: Dash) -> None:
    def part(name: str) -> dict[str, Any]:
        return _id(name, MATCH)

    @app.callback(Output(part("launched"), "data"), Input(part("job"), "data"), background=True, interval=100)
    def launch(ids: dict[str, str]) -> None:
        """The manager starts the job's process if it is its turn: see `workers`."""

    # A background callback's own body runs outside the request, too late to ask who sent it.
    entry = app.callback_map[next(reversed(app.callback_map))]
    unchecked = entry["callback"]

    def checked(ids: dict[str, str], **context: Any) -> Any:
        # A request with a key only asks whether the launch is over, and carries no ids.
        if not request.args.get("cacheKey"):
            open_project(ids["project"], VIEW)
        return unchecked(ids, **context)

    entry["callback"] = checked

    # Even the first poll comes from the timer. As an initial call it would descend from the callback that
    # made the panel, and if that one also listens to `job_done`, Dash would drop it as circular.
    app.clientside_callback(
        ClientsideFunction("jobs", "tick"),
        Output(part("tick"), "data"),
        Output(part("poll"), "interval", allow_duplicate=True),
        Input(part("poll"), "n_intervals"),
        State(part("tick"), "data"),
        State(part("answered"), "data"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output(part("status"), "children"),
        Output(part("cancel"), "hidden"),
        Output(part("retry"), "hidden"),
        Output(part("poll"), "disabled"),
        Output(part("done"), "data"),
        Output(part("answered"), "data"),
        Output(part("poll"), "interval"),
        Input(part("tick"), "data"),
        State(part("job"), "data"),
        prevent_initial_call=True,
    )
    def follow(tick: Any, ids: dict[str, str]) -> tuple:
        try:
            project = open_project(ids["project"], VIEW)
            job, held = _await_end(project, ids["id"])
        except InputError as error:  # Deleted, or no longer shared: say so once, and stop asking.
            return notice(str(error)), True, True, True, no_update, tick, no_update
        ended = _ids(job) | job.model_dump(include={"task", "args", "status", "result"})
        done = no_update if job.active else ended
        pause = AT_ONCE_MILLISECONDS if held else POLL_MILLISECONDS
        return *_appearance(project, job), not job.active, done, tick, pause

    @app.callback(Input(part("cancel"), "n_clicks"), State(part("job"), "data"), prevent_initial_call=True)
    def cancel(clicks: int | None, ids: dict[str, str]) -> None:
        if clicks:
            open_project(ids["project"], EDIT).cancel_job(ids["id"])

    @app.callback(
        Output(part("job"), "data"),
        Output(part("poll"), "disabled", allow_duplicate=True),
        Input(part("retry"), "n_clicks"),
        State(part("job"), "data"),
        prevent_initial_call=True,
    )
    def retry(clicks: int | None, ids: dict[str, str]) -> Any:
        if not clicks:
            return no_update
        project = open_project(ids["project"], EDIT)
        failed = project.job(ids["id"])
        return _ids(project.create_job(failed.task, **failed.args)), False


def _await_end(project: Project, job_id: str) -> tuple[Job, bool]:
    """Holds the answer back for a moment, so that a job's end shows at once. Also says whether it could."""
    job, deadline = project.job(job_id), time.monotonic() + HOLD_SECONDS
    if in_background(job) or not _holders.acquire(blocking=False):
        return job, False
    try:
        while job.active and time.monotonic() < deadline:
            time.sleep(0.015)
            job = project.job(job_id)
    finally:
        _holders.release()
    return job, True


def _id(part: str, slot: Any) -> dict[str, Any]:
    return {"type": f"job-{part}", "slot": slot}


def _ids(job: Job) -> dict[str, str]:
    return {"project": job.project_id, "id": job.id}


def _appearance(project: Project, job: Job) -> tuple[Any, bool, bool]:
    """The status, and whether Cancel and Try again are hidden."""
    may_edit = right_to(project.id) >= EDIT
    stopped = job.status in ("failed", "cancelled")
    return _status(project, job), not (may_edit and job.active), not (may_edit and stopped)


def _status(project: Project, job: Job) -> Any:
    if job.status == "failed":
        return notice(job.error, "error")
    if job.status == "cancelled":
        return notice("Cancelled.")
    if job.status == "done":
        return None
    if job.status == "running":
        text = f"{job.step} · {job.progress:.0%}"
    elif place := places(site().settings).get(project.job_files(job.id)):
        text = f"Waiting for other jobs: place {place} in the queue"
    else:
        text = "Waiting for a worker" if site().settings.redis_url else "Starting"
    bar = html.Progress(value=str(job.progress), max=1, title="Progress")
    return [bar, html.Span(text, role="status")]
