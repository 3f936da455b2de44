"""Describe: what sets each segment apart, who is in it, and which to go after."""

from collections.abc import Callable
from typing import Any

from dash import Dash, Input, Output, html
from dash.development.base_component import Component

from segdash.web.address import STORE, Address
from segdash.web.components import Chart, Markup, fragment
from segdash.web.context import Scene, cut_bar, open_scene
from segdash.web.pages.describe import banner, overview, targeting
from segdash.web.pages.describe.panel import Panel

TABS: dict[str, tuple[str, Callable[[Scene], Panel]]] = {
    "cards": ("Cards", overview.cards_panel),
    "profile": ("Profile plot", overview.profile_panel),
    "heat": ("Heat map", overview.heat_panel),
    "ranking": ("Ranking", overview.ranking_panel),
    "banner": ("Banner", banner.banner_panel),
    "targeting": ("Targeting", targeting.targeting_panel),
}
CHARTS = ("describe-chart-0", "describe-chart-1")


def layout(address: Address) -> Component:
    # A run that cannot be opened fails here, where the shell shows the reason as a page.
    open_scene(address)
    top = [html.H1("Describe"), Markup(id="describe-tabs"), Markup(id="describe-cut", className="push")]
    region: dict[str, Any] = {"tabIndex": 0, "role": "region", "aria-label": "Description of the segments"}
    body = [Markup("<p class='hint'>Counting…</p>", id="describe-html"), *(Chart(id=name) for name in CHARTS)]
    scrolling = html.Div(body, id="describe-body", className="describe-body", **region)
    parts = [
        html.Div(top, className="row describe-top"),
        Markup(id="describe-controls"),
        html.P(id="describe-hint", className="hint"),
        html.Div([scrolling, banner.dock()], className="describe-sides"),
    ]
    return html.Div(html.Div(parts, className="card"), className="describe")


def register(app: Dash) -> None:
    app.callback(
        *(Output(f"describe-{part}", "html") for part in ("tabs", "cut", "controls", "html")),
        Output("describe-hint", "children"),
        Output("describe-body", "className"),
        *(Output(name, prop) for name in CHARTS for prop in ("title", "figure")),
        Input(STORE, "data"),
    )(draw)
    banner.register(app)
    targeting.register(app)


def draw(data: dict[str, Any]) -> list[Any]:
    scene = open_scene(Address.parse(data))
    tab = scene.address.choice("tab", TABS)
    panel = TABS[tab][1](scene)
    charts = [*panel.charts, *[("Chart", None)] * (len(CHARTS) - len(panel.charts))]
    titles = {key: title for key, (title, _) in TABS.items()}
    return [
        fragment("describe_tabs.html", tabs=titles, tab=tab),
        cut_bar(scene.view),
        panel.controls,
        panel.html,
        panel.hint,
        f"describe-body shows-{tab}",
        *(prop for chart in charts for prop in chart),
    ]
