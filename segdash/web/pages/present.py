"""Presentation mode: large type and no settings, with the cut, splitting and renaming still live."""

from collections.abc import Callable
from typing import Any

from dash import Dash, Input, Output, html
from dash.development.base_component import Component

from segdash.analysis.cards import cards
from segdash.analysis.ranking import ranking
from segdash.analysis.targeting import DOCUMENT, Axes, complete_axes, targeting
from segdash.figures.base import Figure
from segdash.figures.cards import cards_html
from segdash.figures.item_grid import heat_map
from segdash.figures.ranking import ranking_chart
from segdash.figures.targeting import targeting_chart
from segdash.web.address import STORE, Address
from segdash.web.components import Chart, Markup, fragment
from segdash.web.context import Scene, open_scene
from segdash.web.cut_pane import CutPane, inspector

# The stage is laid out 1366 pixels wide and scaled to the screen, so type is as large on any projector.
CHART_WIDTH = 1290
CHART_HEIGHT = 640
TREE_WIDTH = 660
MOST_RANKED = 14


def _profiles(scene: Scene) -> Figure:
    return heat_map(scene.view, CHART_WIDTH, large=True)


def _ranking(scene: Scene) -> Figure:
    return ranking_chart(ranking(scene.view).basis, CHART_WIDTH, large=True, most=MOST_RANKED)


def _targeting(scene: Scene) -> Figure:
    axes = complete_axes(scene.view, scene.run.documents.read(DOCUMENT, Axes))
    return targeting_chart(targeting(scene.view, axes.x, axes.y), CHART_WIDTH, CHART_HEIGHT, large=True)


COMPARISONS: dict[str, tuple[str, Callable[[Scene], Figure]]] = {
    "profiles": ("The segments side by side", _profiles),
    "ranking": ("What separates them most", _ranking),
    "targeting": ("Which to go for", _targeting),
}

pane = CutPane("present", large=True)


def layout(address: Address) -> Component:
    scene = open_scene(address)
    sizes = html.Div([pane.segments(), Markup(id="present-inspector")], className="present-sizes")
    overview = html.Div([pane.tree(scene), sizes], id="present-overview", className="present-overview")
    slide = html.Div(
        [Markup(id="present-card"), Chart(id="present-chart", title="Comparison")],
        id="present-slide",
        tabIndex=0,
    )
    return html.Div([Markup(id="present-bar", className="present-bar"), overview, slide], className="present")


def register(app: Dash) -> None:
    pane.register(app)
    app.callback(
        *pane.outputs(),
        *(Output(f"present-{part}", "html") for part in ("bar", "inspector", "card")),
        Output("present-chart", "figure"),
        Output("present-overview", "hidden"),
        Output("present-slide", "hidden"),
        Input(STORE, "data"),
    )(draw)


def draw(data: dict[str, Any]) -> list[Any]:
    scene = open_scene(Address.parse(data))
    view = scene.view
    slides, at = _slides(scene)
    name = slides[at]["slide"]
    segment = view.segments[at - 1] if name == "card" else None
    title, chart = COMPARISONS.get(name, (f"{len(view.segments)} segments", None))
    bar = fragment(
        "present_bar.html", scene=scene, view=view, slides=slides, at=at, title=title, segment=segment
    )
    return [
        *pane.draw(scene, TREE_WIDTH),
        bar,
        inspector(scene) if at == 0 else "",
        cards_html([cards(view)[at - 1]], large=True) if segment else "",
        chart(scene) if chart else None,
        at != 0,
        at == 0,
    ]


def _slides(scene: Scene) -> tuple[list[dict[str, Any]], int]:
    """What each slide puts in the address, and the index of the one shown."""
    slides: list[dict[str, Any]] = [
        {"slide": "", "focus": None},
        *({"slide": "card", "focus": branch} for branch in scene.view.branches),
        *({"slide": name, "focus": None} for name in COMPARISONS),
    ]
    names, wanted = [slide["slide"] for slide in slides], scene.address.query.get("slide", "")
    if wanted == "card" and scene.focus is not None:
        return slides, 1 + scene.view.branches.index(scene.focus)
    return slides, names.index(wanted) if wanted in names else 0
