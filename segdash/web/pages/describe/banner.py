"""The banner tab, and the chart of the question that was clicked."""

from dataclasses import replace
from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html, no_update
from dash.development.base_component import Component

from segdash.analysis.banner import banner
from segdash.analysis.crosstabs import crosstabs
from segdash.figures.banner import HOW_TO_READ, banner_table
from segdash.figures.question import question_chart
from segdash.web.address import STORE, Address
from segdash.web.components import Chart, Markup, fragment
from segdash.web.context import Scene, open_view
from segdash.web.pages.describe.panel import Panel, body_width, is_wide
from segdash.web.paging import paging

SWITCHES = {"sort": "Sort by effect", "significant": "Only significant", "plain": "Hide index"}
# The chart's part of the width, as in describe.css.
DOCK_SHARE = 0.39
TABS_WITH_CHART = ("banner", "ranking")


def banner_panel(scene: Scene) -> Panel:
    query, whole = scene.address.query, banner(scene.view)
    found = whole.select(query.get("search", ""), "significant" in query, "sort" in query)
    page = paging(scene.address, len(found.questions))
    shown = replace(found, questions=found.questions[page.part])
    controls = fragment(
        "describe_banner.html",
        query=query,
        switches=SWITCHES,
        whole=len(whole.questions),
        found=len(found.questions),
        paging=page.controls,
    )
    return Panel(HOW_TO_READ, controls, banner_table(shown, "plain" not in query, clickable=True))


def dock() -> Component:
    parts = [
        Markup(id="describe-question"),
        Chart(id="describe-question-chart"),
        dcc.Store(id="describe-charted"),
    ]
    return html.Section(parts, id="describe-dock", className="describe-dock", hidden=True)


def register(app: Dash) -> None:
    app.callback(
        Output("describe-charted", "data"),
        Input("describe-html", "action"),
        Input("describe-question", "action"),
        Input("describe-chart-0", "clickData"),
        Input("describe-chart-1", "clickData"),
        State("describe-charted", "data"),
        prevent_initial_call=True,
    )(choose_question)
    app.callback(
        Output("describe-dock", "hidden"),
        Output("describe-question", "html"),
        Output("describe-question-chart", "figure"),
        Output("describe-question-chart", "title"),
        Input("describe-charted", "data"),
        Input(STORE, "data"),
        prevent_initial_call=True,
    )(draw_question)


def choose_question(*values: Any) -> Any:
    charted, event = values[-1] or {}, ctx.triggered[0]["value"] or {}
    if event.get("action") in ("bars", "mosaic"):
        return {**charted, "mosaic": event["action"] == "mosaic"}
    if event.get("action") == "close":
        return {**charted, "variable": None}
    name = event["points"][0].get("customdata") if "points" in event else event.get("variable")
    return {**charted, "variable": name} if name else no_update


def draw_question(charted: dict[str, Any] | None, data: dict[str, Any]) -> tuple[Any, ...]:
    address, closed = Address.parse(data), (True, "", None, no_update)
    if not charted or not charted.get("variable") or address.query.get("tab") not in TABS_WITH_CHART:
        return closed
    view = open_view(address)
    table = next((table for table in crosstabs(view) if table.variable.name == charted["variable"]), None)
    if table is None:
        return closed
    mosaic = bool(charted.get("mosaic"))
    figure = question_chart(
        table, view.segments, round(DOCK_SHARE * body_width(address)), mosaic, is_wide(address)
    )
    return False, fragment("describe_question.html", table=table, mosaic=mosaic), figure, table.variable.label
