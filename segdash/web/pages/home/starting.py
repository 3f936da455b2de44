"""The ways into a new project: a survey file, an example, or a project file."""

from pathlib import Path
from typing import Any

from dash import Dash, Input, Output, dcc, html, no_update
from dash.development.base_component import Component

from segdash.errors import InputError
from segdash.examples import EXAMPLES
from segdash.projects import archive
from segdash.projects.job import Job
from segdash.projects.project import Project
from segdash.survey.account import has_questions
from segdash.web import access
from segdash.web.address import Address, navigate
from segdash.web.components import Markup, card, fragment
from segdash.web.job_panel import job_done, job_panel
from segdash.web.pages.home import listing
from segdash.web.upload import received, upload_zone, uploaded

FORMATS = f"CSV, Excel, SPSS or Stata, or a project exported as {archive.EXTENSION}"


def layout(address: Address) -> list[Component]:
    zone = upload_zone("home-upload", "Drop a survey here, or choose a file", FORMATS)
    examples = Markup(
        fragment("home_examples.html", examples=EXAMPLES), id="home-examples", className="home-examples"
    )
    return [
        html.Div([zone, examples], className="home-start"),
        html.Div(_resumed(address), id="home-opening"),
    ]


def register(app: Dash) -> None:
    @app.callback(Output("home-opening", "children"), uploaded("home-upload"), prevent_initial_call=True)
    def take_file(upload: Any) -> Any:
        with received(upload) as path:
            if path.suffix.lower() == archive.EXTENSION:
                navigate(listing.entrance(access.import_project(path)))
                return None
            project = access.create_project(_name_for(path), upload=path)
        return _reading(project, project.create_job("read"))

    @app.callback(
        Output("home-projects", "html", allow_duplicate=True), job_done("read"), prevent_initial_call=True
    )
    def open_when_read(job: dict[str, Any] | None) -> Any:
        if not job:
            return no_update
        project = access.open_project(job["project"], access.EDIT)
        if not project.ready:
            return listing.table()
        navigate(Address("data" if has_questions(project.survey()) else "build", project.id))
        return no_update

    @app.callback(
        Input("home-examples", "action"),
        running=[(Output("home-examples", "className"), "home-examples is-busy", "home-examples")],
        prevent_initial_call=True,
    )
    def open_example(action: dict[str, Any]) -> None:
        access.require_member()
        if (example := EXAMPLES.get(action["example"])) is None:
            raise InputError("There is no such example. Reload the page.")
        project = access.create_project(example.title, survey=example.survey(), simulated=True)
        navigate(Address("build", project.id))


def _name_for(path: Path) -> str:
    return path.stem.replace("_", " ").strip() or "Survey"


def _resumed(address: Address) -> Component | None:
    """The reading that a project's link in the list leads back to."""
    if "reading" not in address.query:
        return None
    project = access.open_project(address.query["reading"], access.EDIT)
    if project.ready:
        return dcc.Link(f"“{project.name}” has been read. Open it.", href=listing.entrance(project).href)
    return _reading(project, project.latest_job("read") or project.create_job("read"))


def _reading(project: Project, job: Job) -> Component:
    by_hand = dcc.Link(
        "Choose how the file is read", href=Address("data", project.id).href, className="home-by-hand"
    )
    return card(f"Reading {project.record.upload}", job_panel(job, "read"), by_hand, className="stack")
