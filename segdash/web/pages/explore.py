"""Explore: move the cut, while sizes, box plots and cross-tabs follow."""

from typing import Any

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from segdash.analysis.profiles import profile, shown_columns
from segdash.figures.boxes import boxes_by_segment, boxes_by_variable
from segdash.figures.crosstabs import crosstab_table
from segdash.web.access import Right
from segdash.web.address import STORE, Address, navigate
from segdash.web.components import Chart, Markup, filled, fragment
from segdash.web.context import Scene, holds, open_scene
from segdash.web.cut_pane import CutPane, inspector
from segdash.web.paging import paging
from segdash.web.segments_download import register_download, segments_href

TABS = {"segments": "By segment", "variables": "By variable", "background": "Background"}
BOXES = {"segments": boxes_by_segment, "variables": boxes_by_variable}
# The split of the window between the two sides, and what their padding takes, as in explore.css.
TREE_SHARE = 0.37
PADDING = 56

pane = CutPane("explore")
OUTPUTS = [
    *pane.outputs(),
    *(Output(f"explore-{part}", "html") for part in ("tools", "inspector", "tabs", "table")),
    Output("explore-table", "highlight"),
    Output("explore-boxes", "figure"),
    Output("explore-boxes", "className"),
]


def layout(address: Address) -> Component:
    scene = open_scene(address)
    left = [Markup(id="explore-tools", className="explore-tools"), pane.tree(scene), pane.segments()]
    details = [Chart(id="explore-boxes", title="Box plots"), Markup(id="explore-table")]
    right = [
        Markup(id="explore-inspector"),
        Markup(id="explore-tabs", className="explore-tabs"),
        html.Div(details, className="explore-details", tabIndex=0),
    ]
    page = html.Div([html.Div(side, className="card") for side in (left, right)], className="explore")
    return filled(page, OUTPUTS, _contents(scene))


def register(app: Dash) -> None:
    pane.register(app)
    register_download(app)
    app.callback(*OUTPUTS, Input(STORE, "data"), prevent_initial_call=True)(draw)
    app.callback(Input("explore-boxes", "clickData"), State(STORE, "data"), prevent_initial_call=True)(
        highlight
    )


def draw(data: dict[str, Any]) -> list[Any]:
    return _contents(open_scene(Address.parse(data)))


def _contents(scene: Scene) -> list[Any]:
    """Values for OUTPUTS."""
    address, view = scene.address, scene.view
    tab = address.choice("tab", TABS)
    width = round(address.width * (1 - TREE_SHARE)) - PADDING
    boxes = BOXES[tab](view, width, scene.focus, address.number("item")) if tab in BOXES else None
    profiles = profile(view)
    hidden = len(profiles.columns) - len(shown_columns(profiles))
    download = segments_href(address.changed(cut=view.address)) if holds(address, Right.ROWS) else None
    page = paging(address, len(view.study.background))
    return [
        *pane.draw(scene, round(address.width * TREE_SHARE) - PADDING),
        fragment("explore_tools.html", scene=scene, view=view),
        inspector(scene),
        fragment(
            "explore_tabs.html",
            scene=scene,
            tabs=TABS,
            tab=tab,
            download=download,
            hidden=hidden,
            paging=page.controls,
        ),
        "" if boxes else crosstab_table(view, page.part),
        scene.focus,
        boxes,
        f"shows-{tab}",
    ]


def highlight(click: dict[str, Any], data: dict[str, Any]) -> None:
    """A second click on the same segment or variable clears the highlight."""
    address = open_scene(Address.parse(data)).address
    for key, value in (click["points"][0].get("customdata") or {}).items():
        navigate(address.changed(**{key: None if address.number(key) == value else value}))
