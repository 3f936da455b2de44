"""The page's two jobs: starting them, and noticing when they have written more."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update, set_props
from dash.development.base_component import Component

from segdash.analysis.validation import methods, report
from segdash.projects.run import Run
from segdash.web.access import EDIT, VIEW, open_run
from segdash.web.address import STORE, Address
from segdash.web.job_panel import job_done, job_panel

NEWS = "validate-news"
"""The id of a store that changes whenever there is more to draw."""
TASKS = ("validate", "compare_methods")
POLL_MILLISECONDS = 400


def layout(run: Run) -> list[Component]:
    news, idle = _look(run)
    return [dcc.Store(NEWS, data=news), dcc.Interval("validate-poll", POLL_MILLISECONDS, disabled=idle)]


def busy(run: Run, task: str) -> bool:
    job = run.project.latest_job(task, run_id=run.id)
    return bool(job and job.active)


def panel(run: Run, task: str) -> Component:
    job = run.project.latest_job(task, run_id=run.id)
    return html.Div(job_panel(job, task) if job and job.status != "done" else None, id=f"validate-job-{task}")


def register(app: Dash) -> None:
    app.callback(
        Output(NEWS, "data"),
        Output("validate-poll", "disabled"),
        Input("validate-poll", "n_intervals"),
        *map(job_done, TASKS),
        State(NEWS, "data"),
        State(STORE, "data"),
        prevent_initial_call=True,
    )(listen)
    for control in ("validate-verdict", "validate-methods-intro"):
        app.callback(Input(control, "action"), State(STORE, "data"), prevent_initial_call=True)(start)


def listen(*values: Any) -> tuple[Any, bool]:
    *_, known, data = values
    address = Address.parse(data)
    news, idle = _look(open_run(address.project, address.run, VIEW))
    return no_update if news == known else news, idle


def _look(run: Run) -> tuple[list[Any], bool]:
    """What there is to draw, and whether no more is to come."""
    # Jobs first: one that ends between the two looks has then written all that it will.
    working = [busy(run, task) for task in TASKS]
    validation = run.documents.read(report.DOCUMENT, report.Validation)
    comparison = run.documents.read(methods.DOCUMENT, methods.MethodComparison)
    news = [*working, validation and repr(validation.effort), comparison and len(comparison.methods)]
    return news, not any(working)


def start(action: dict[str, Any], data: dict[str, Any]) -> None:
    address = Address.parse(data)
    run = open_run(address.project, address.run, EDIT)
    full = action.get("value") == "full"
    if action["action"] == "validate":
        job = run.project.create_job("validate", run_id=run.id, full=full)
    else:
        runs = methods.PAPER_RUNS if full else methods.QUICK_RUNS
        job = run.project.create_job("compare_methods", run_id=run.id, runs=runs)
    set_props(f"validate-job-{job.task}", {"children": job_panel(job, job.task)})
    set_props("validate-poll", {"disabled": False})
