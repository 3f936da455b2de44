"""Validate: are the segments real, how many should be taken, and how do they compare?"""

from typing import Any

from dash import Dash, Input, Output, html, no_update
from dash.development.base_component import Component

from segdash.web.address import STORE, Address
from segdash.web.components import Markup, filled, fragment
from segdash.web.context import cut_bar, open_scene
from segdash.web.pages.validate import findings, methods, moves, work

TABS = {
    "findings": ("This run", findings),
    "methods": ("Compare methods", methods),
    "moves": ("Compare segmentations", moves),
}
OUTPUTS = [
    Output("validate-tabs", "html"),
    *(Output(f"validate-{key}", "hidden") for key in TABS),
    *(output for _, tab in TABS.values() for output in tab.OUTPUTS),
]


def layout(address: Address) -> Component:
    scene = open_scene(address)
    tabs = [
        html.Div(tab.layout(scene), id=f"validate-{key}", className="stack") for key, (_, tab) in TABS.items()
    ]
    page = html.Div([Markup(id="validate-tabs"), *tabs, *work.layout(scene.run)], className="page validate")
    return filled(page, OUTPUTS, draw(address.data))


def register(app: Dash) -> None:
    work.register(app)
    app.callback(*OUTPUTS, Input(STORE, "data"), Input(work.NEWS, "data"), prevent_initial_call=True)(draw)


def draw(data: dict[str, Any], _news: Any = None) -> list[Any]:
    address = Address.parse(data)
    scene = open_scene(address)
    shown = address.choice("tab", TABS)
    bar = fragment("validate_tabs.html", scene=scene, tabs=TABS, shown=shown, cut_bar=cut_bar(scene.view))
    values = [bar, *(key != shown for key in TABS)]
    for key, (_, tab) in TABS.items():
        values += tab.draw(scene) if key == shown else [no_update] * len(tab.OUTPUTS)
    return values
