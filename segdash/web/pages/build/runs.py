"""Starting a run, following it, and the list of a project's runs."""

from typing import Any

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from segdash.projects.project import Project
from segdash.segments.recipe import Recipe
from segdash.web.access import Right, open_project, open_run
from segdash.web.address import STORE, Address, navigate
from segdash.web.components import Markup, fragment
from segdash.web.context import holds
from segdash.web.job_panel import job_done, job_panel
from segdash.web.pages.build.form import FORM, Draft

SLOT = "fit"


def status(project: Project) -> Component:
    """The newest fit while it runs or has failed, whichever tab or colleague started it."""
    job = project.latest_job("fit")
    unfinished = {run.id for run in project.runs() if not run.done}
    shown = job and job.status != "cancelled" and job.args["run_id"] in unfinished
    return html.Div(job_panel(job, SLOT) if job and shown else None, id="build-status")


def listing(address: Address, project: Project) -> Component:
    jobs = {job.args["run_id"]: job for job in reversed(list(project.jobs())) if job.task == "fit"}
    editable = holds(address, Right.EDIT)
    runs = fragment("build_runs.html", address=address, runs=project.runs(), jobs=jobs, editable=editable)
    return Markup(runs, id="build-runs")


def start_run(project: Project, recipe: Recipe) -> Component:
    """Queue the fit. The panel returned belongs in "build-status"; Explore opens when the fit ends."""
    return job_panel(project.create_job("fit", run_id=project.create_run(recipe).id), SLOT)


def register(app: Dash) -> None:
    address = State(STORE, "data")
    app.callback(
        Output("build-status", "children", allow_duplicate=True),
        Input("build-start", "n_clicks"),
        State(FORM, "data"),
        address,
        prevent_initial_call=True,
        running=[(Output("build-start", "disabled"), True, False)],
    )(start)
    app.callback(job_done(SLOT), address, prevent_initial_call=True)(open_result)
    app.callback(Input("build-runs", "action"), address, prevent_initial_call=True)(manage)


def start(_clicks: int, choices: dict[str, Any], data: dict[str, Any]) -> Component:
    project = open_project(Address.parse(data).project, Right.EDIT)
    return start_run(project, Draft.model_validate(choices).recipe(project.survey()))


def open_result(ended: dict[str, Any] | None, data: dict[str, Any]) -> None:
    address = Address.parse(data)
    project = open_project(address.project, Right.ROWS)
    if ended and (job := project.job(ended["id"])).status == "done":
        navigate(address.to("explore", run=job.args["run_id"], cut=None))


def manage(action: dict[str, Any], data: dict[str, Any]) -> None:
    address = Address.parse(data)
    run = open_run(address.project, action["run"], Right.EDIT)
    match action["action"]:
        case "rename":
            run.rename(action["value"])
            return
        case "retry":
            run.project.create_job("fit", run_id=run.id)
        case "delete":
            run.delete()
            address = address.changed(run=None, cut=None) if address.run == run.id else address
    navigate(address, reload=True)
