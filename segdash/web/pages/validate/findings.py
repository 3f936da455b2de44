"""The verdict on a run, its table by number of segments, and how its segments hold."""

from typing import Any

from dash import Output, html
from dash.development.base_component import Component

from segdash.analysis.validation.certainty import SURE, gorge
from segdash.analysis.validation.components import segment_map
from segdash.analysis.validation.moves import stability_from_previous
from segdash.analysis.validation.proposals import CRITERIA
from segdash.analysis.validation.report import Validation, badge
from segdash.figures.gorge import gorge_figure
from segdash.figures.segment_map import map_figure
from segdash.figures.stability import contest_figure, index_figure, segment_stability_figure
from segdash.web.components import Chart, Markup, card, fragment
from segdash.web.context import Scene
from segdash.web.pages.validate import work

PLANES = {"1 and 2": (0, 1), "1 and 3": (0, 2), "2 and 3": (1, 2)}
PAGE_WIDTH, PADDING = 1560, 110
TEXTS = ("verdict", "levels", "segments", "certainty", "planes")
CHARTS = {
    "stability": "Stability in new samples",
    "separation": "Separation",
    "ratkowsky": "Ratkowsky-Lance index",
    "silhouette": "Silhouette",
    "jaccards": "Stability of each segment",
    "gorge": "Gorge plot",
    "map": "Map of the segments",
}
OUTPUTS = [
    *(Output(f"validate-{name}", "html") for name in TEXTS),
    *(Output(f"validate-{name}", "figure") for name in CHARTS),
]


def layout(scene: Scene) -> list[Component]:
    text = {name: Markup(id=f"validate-{name}") for name in TEXTS}
    chart = {name: Chart(id=f"validate-{name}", title=title) for name, title in CHARTS.items()}

    def side_by_side(*parts: Component) -> Component:
        return html.Div(list(parts), className="columns")

    return [
        card(
            "Is there structure at all?",
            text["verdict"],
            work.panel(scene.run, "validate"),
            side_by_side(chart["stability"], chart["separation"]),
        ),
        card("How many segments?", text["levels"], side_by_side(chart["ratkowsky"], chart["silhouette"])),
        card("Which segments hold?", side_by_side(text["segments"], chart["jaccards"])),
        card("How certain is each respondent’s segment?", text["certainty"], chart["gorge"]),
        card("Map of the segments", text["planes"], chart["map"]),
    ]


def draw(scene: Scene) -> list[Any]:
    view, found = scene.view, scene.validation or Validation()
    certainty = gorge(view)
    plane = scene.address.choice("plane", PLANES)
    values = {
        "scene": scene,
        "view": view,
        "found": found,
        "busy": work.busy(scene.run, "validate"),
        "criteria": {
            name: title for name, title in CRITERIA.items() if name in view.study.solution.fitted.criteria
        },
        "certainty": certainty,
        "sure": SURE,
        "across": stability_from_previous(view),
        "badge": badge,
        "planes": PLANES,
        "plane": plane,
    }
    charts = {"map": map_figure(view, segment_map(view, PLANES[plane]))}
    if certainty:
        charts["gorge"] = gorge_figure(view, certainty, min(scene.address.width, PAGE_WIDTH) - PADDING)
    if len(found.levels) > 1:
        charts["ratkowsky"] = index_figure(found, "ratkowsky_lance", "Ratkowsky-Lance")
        charts["silhouette"] = index_figure(found, "silhouette", "Silhouette")
    if found.stability:
        charts["stability"] = contest_figure(found, "stability")
        charts["separation"] = contest_figure(found, "separation")
        charts["jaccards"] = segment_stability_figure(view, found)
    return [*(fragment(f"validate_{name}.html", **values) for name in TEXTS), *map(charts.get, CHARTS)]
