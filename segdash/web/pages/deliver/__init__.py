"""Deliver: the client's files, the typing tool, the next wave, and the project as one file."""

from typing import Any

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from segdash.exports.wording import stability_text
from segdash.web.access import ROWS
from segdash.web.address import STORE, Address
from segdash.web.components import Markup, fragment
from segdash.web.context import cut_bar, open_scene
from segdash.web.pages.deliver import downloads, files, handover, typing_tool, waves
from segdash.web.validation_watch import STAGE

TABS = {
    "files": ("Files for the client", files.panel),
    "typing": ("Typing tool", typing_tool.panel),
    "wave": ("Score a new wave", waves.panel),
    "project": ("Move or reproduce", handover.panel),
}


def layout(address: Address) -> Component:
    open_scene(address, ROWS)
    parts = [
        Markup(id="deliver-head", className="card"),
        html.Div(id="deliver-body"),
        dcc.Store(downloads.START),
    ]
    return html.Div(parts, className="page deliver")


def register(app: Dash) -> None:
    address = Input(STORE, "data")
    app.callback(Output("deliver-head", "html"), address, Input(STAGE, "data"))(draw_head)
    app.callback(Output("deliver-body", "children"), address)(draw_body)
    for part in (downloads, files, typing_tool, waves, handover):
        part.register(app)


def draw_head(data: dict[str, Any], _stage: int) -> str:
    scene = open_scene(Address.parse(data), ROWS)
    return fragment(
        "deliver_head.html",
        scene=scene,
        cut_bar=cut_bar(scene.view),
        stability_text=stability_text,
        tabs={name: title for name, (title, _) in TABS.items()},
        tab=scene.address.choice("tab", TABS),
    )


def draw_body(data: dict[str, Any]) -> Component:
    scene = open_scene(Address.parse(data), ROWS)
    return TABS[scene.address.choice("tab", TABS)][1](scene)
