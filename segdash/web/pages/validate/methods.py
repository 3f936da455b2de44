"""The paper's comparison of methods, on the run's own basis."""

from typing import Any

from dash import Output, html
from dash.development.base_component import Component

from segdash.analysis.validation.methods import DOCUMENT, LEVELS, PAPER_RUNS, QUICK_RUNS, MethodComparison
from segdash.figures.reruns import MEASURES, measure_figure, sizes_figure
from segdash.web.components import Chart, Markup, card, fragment
from segdash.web.context import Scene
from segdash.web.pages.validate import work

CHARTS = (*MEASURES, "Segment sizes")
OUTPUTS = [
    Output("validate-methods-intro", "html"),
    Output("validate-methods-table", "html"),
    *(Output(f"validate-methods-{at}", "figure") for at in range(len(CHARTS))),
]


def layout(scene: Scene) -> list[Component]:
    charts = [Chart(id=f"validate-methods-{at}", title=title) for at, title in enumerate(CHARTS)]
    return [
        card(
            "Which method gives the same segments twice?",
            Markup(id="validate-methods-intro"),
            work.panel(scene.run, "compare_methods"),
            Markup(id="validate-methods-table"),
            html.Div(charts, className="columns pairs"),
        )
    ]


def draw(scene: Scene) -> list[Any]:
    comparison = scene.run.documents.read(DOCUMENT, MethodComparison)
    busy = work.busy(scene.run, "compare_methods")
    intro = fragment(
        "validate_methods.html",
        scene=scene,
        comparison=comparison,
        busy=busy,
        quick=QUICK_RUNS,
        full=PAPER_RUNS,
    )
    if comparison is None:
        return [intro, "", *[None] * len(CHARTS)]
    k = min(LEVELS, key=lambda k: abs(k - len(scene.view.segments)))
    return [
        intro,
        fragment("validate_reruns.html", comparison=comparison, k=k),
        *(measure_figure(comparison, measure) for measure in MEASURES),
        sizes_figure(comparison, k),
    ]
