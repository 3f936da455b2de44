"""The read options, and reading the upload again with others."""

from typing import Any

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from segdash.projects.project import Project
from segdash.survey.codebook import SEPARATORS, ReadOptions
from segdash.survey.read import read_options
from segdash.survey.survey import Survey
from segdash.survey.table import Reading
from segdash.web.access import Right, open_project
from segdash.web.address import STORE, Address, navigate
from segdash.web.components import Markup, fragment
from segdash.web.job_panel import job_done, job_panel

SLOT = "reread"
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows, Western European",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
    "cp1253": "Windows, Greek",
    "cp1254": "Windows, Turkish",
    "cp1257": "Windows, Baltic",
    "iso-8859-15": "Latin-9",
    "macintosh": "Mac, Western European",
    "cp850": "DOS, Western European",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
}


def layout(project: Project, survey: Survey | None, editable: bool) -> list[Component]:
    """Without a survey, the first reading failed or has not ended, and every option is offered."""
    reading = survey.table.reading if survey is not None else Reading(format="")
    if project.upload is None or not editable or reading.format == "Parquet":
        return []
    job = project.latest_job("read")
    form = fragment(
        "data_reading.html",
        reading=reading,
        chosen=survey.codebook.options if survey is not None else ReadOptions(),
        sheets={name: name for name in reading.sheets},
        separators=SEPARATORS,
        encodings=ENCODINGS,
    )
    status = job_panel(job, SLOT) if job and (job.active or survey is None) else None
    return [html.Div(status, id="data-reread"), Markup(form, id="data-options")]


def register(app: Dash) -> None:
    address = State(STORE, "data")
    app.callback(
        Output("data-reread", "children"), Input("data-options", "action"), address, prevent_initial_call=True
    )(reread)
    app.callback(job_done(SLOT), address, prevent_initial_call=True)(show_reading)


def reread(action: dict[str, Any], data: dict[str, Any]) -> Component:
    project = open_project(Address.parse(data).project, Right.EDIT)
    options = read_options(**{name: value for name, value in action["value"].items() if value != ""})
    return job_panel(project.create_job("read", **options.model_dump(exclude_none=True)), SLOT)


def show_reading(ended: dict[str, Any] | None, data: dict[str, Any]) -> None:
    if ended and ended["status"] == "done":
        navigate(Address.parse(data), reload=True)
