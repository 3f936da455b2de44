"""The deck, the tables, the report and the data."""

from typing import Any

from dash import Dash, Input, State, html
from dash.development.base_component import Component

from segdash.exports import shelf
from segdash.web.access import EDIT, open_project
from segdash.web.address import STORE, Address, navigate
from segdash.web.context import Scene
from segdash.web.pages.deliver.downloads import offer, tile
from segdash.web.upload import received, upload_zone, uploaded


def panel(scene: Scene) -> Component:
    tiles = [
        tile(
            "PowerPoint deck",
            "An overview, a slide per segment, box plots, background differences, stability and a method "
            "note. The client can edit every chart and table.",
            offer(scene, "deck", "Download the deck"),
        ),
        tile(
            "Excel tables",
            "Sizes, profiles and the full banner with its tests, indices and bases.",
            offer(scene, "tables", "Download the tables"),
        ),
        tile(
            "HTML report",
            "One file that works offline, where the reader can move the cut. It holds no respondent's row.",
            offer(scene, "report", "Download the report"),
        ),
        _template(scene),
        tile(
            "Data with segments",
            "Every original row in its order, with the segment, its name and its certainty. Segment 0 is "
            "“not assigned”.",
            offer(scene, "data", "Data with segments"),
        ),
        tile(
            "ID and segment",
            "Only the identifier and the segment, to merge into the client's own file.",
            offer(scene, "ids", "ID and segment"),
        ),
    ]
    return html.Div(tiles, className="tiles")


def _template(scene: Scene) -> Component:
    project, title = scene.run.project, "Your agency's template"
    if shelf.template_path(project).exists():
        remove = html.Button(
            "Remove the template", id="deliver-untemplate", className="button", disabled=not scene.can_edit
        )
        return tile(
            title,
            "This project's decks use the template that was uploaded.",
            html.Div(remove, className="offer"),
        )
    zone = upload_zone(
        "deliver-template", "Choose a template", ".pptx or .potx", project_id=project.id, accept=".pptx,.potx"
    )
    text = "The deck takes its layouts, fonts and logo. Slides in it are left out."
    return tile(title, text, zone if scene.can_edit else None)


def register(app: Dash) -> None:
    @app.callback(uploaded("deliver-template"), State(STORE, "data"), prevent_initial_call=True)
    def use_template(upload: Any, data: dict[str, Any]) -> None:
        from segdash.exports.deck.template import open_template

        if upload:
            address = Address.parse(data)
            with received(upload, address.project) as path:
                open_template(path)
                shelf.keep(path, shelf.template_path(open_project(address.project, EDIT)))
            navigate(address, replace=True)

    @app.callback(Input("deliver-untemplate", "n_clicks"), State(STORE, "data"), prevent_initial_call=True)
    def remove_template(clicks: int | None, data: dict[str, Any]) -> None:
        if clicks:
            address = Address.parse(data)
            shelf.template_path(open_project(address.project, EDIT)).unlink(missing_ok=True)
            navigate(address, replace=True)
