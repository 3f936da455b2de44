"""The list of projects, with renaming and deleting."""

from dataclasses import dataclass
from typing import Any

from dash import Dash, Input, Output
from dash.development.base_component import Component

from segdash.errors import InputError
from segdash.projects.project import Project
from segdash.projects.sharing import Right
from segdash.web import access
from segdash.web.address import Address
from segdash.web.components import Markup, fragment, toast
from segdash.web.pages.home import sharing


@dataclass(frozen=True)
class Row:
    id: str
    name: str
    can_delete: bool
    can_rename: bool = False
    can_share: bool = False
    href: str = ""
    created: str = ""
    runs: int | str = ""
    tags: tuple[str, ...] = ()
    problem: str = ""


def layout() -> Component:
    return Markup(table(), id="home-projects", className="card")


def register(app: Dash) -> None:
    @app.callback(
        Output("home-projects", "html"), Input("home-projects", "action"), prevent_initial_call=True
    )
    def act(action: dict[str, Any]) -> str:
        name, project_id = action["action"], action["project"]
        if name.startswith("ask-"):
            return table(project_id, name.removeprefix("ask-"))
        if name == "rename":
            access.open_project(project_id, access.EDIT).rename(action["value"]["name"])
        elif name == "delete":
            access.delete_project(project_id)
            toast("The project and its data are deleted.")
        elif name != "close":
            sharing.act(access.open_project(project_id, access.OWN), action)
            return table(project_id, "share")
        return table()


def table(asked: str = "", question: str = "") -> str:
    """With a question (rename, share or delete) under one project's row."""
    rows = [_row(project_id, right) for project_id, right in access.visible_projects().items()]
    panel = sharing.panel(access.open_project(asked, access.OWN)) if question == "share" else None
    return fragment("home_projects.html", rows=rows, asked=asked, question=question, sharing=panel)


def entrance(project: Project) -> Address:
    """Where work on a project goes on."""
    if not project.ready:
        return Address(query={"reading": project.id})
    explorable = any(run.done for run in project.runs()) or access.right_to(project.id) < access.ROWS
    return Address("explore" if explorable else "build", project.id)


def _row(project_id: str, right: Right) -> Row:
    try:
        project = access.open_project(project_id, access.VIEW)
        reading = None if project.ready else project.latest_job("read")
    except InputError as error:
        return Row(project_id, "A project that cannot be opened", right >= access.OWN, problem=str(error))
    tags = {
        "Simulated data": project.simulated,
        "Shared with you": right < access.OWN,
        "Being read" if reading and reading.active else "Not read": not project.ready,
    }
    created = project.record.created.astimezone()
    return Row(
        project_id,
        project.name,
        can_delete=right >= access.OWN,
        can_rename=right >= access.EDIT,
        can_share=right >= access.OWN and access.account() is not None,
        href=entrance(project).href,
        created=f"{created.day} {created:%b %Y, %H:%M}",
        runs=sum(run.done for run in project.runs()),
        tags=tuple(tag for tag, applies in tags.items() if applies),
        problem=(reading and reading.error) or "",
    )
