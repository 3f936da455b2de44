"""Data: how the file was read, the codebook, and preparation."""

from collections.abc import Callable
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html, set_props
from dash.development.base_component import Component

from segdash.errors import InputError
from segdash.survey.codebook import Codebook
from segdash.survey.survey import Survey
from segdash.web.access import Right, open_project
from segdash.web.address import STORE, Address
from segdash.web.components import Markup, card, toast
from segdash.web.context import holds
from segdash.web.pages.data import actions, grid, panels, reading

SELECTED = "data-selected"


def layout(address: Address) -> Component:
    project = open_project(address.project, Right.ROWS)
    editable = holds(address, Right.EDIT)
    title = html.H1("Data", className="visually-hidden")
    if not project.ready:
        unread = card("This file has not been read yet", *reading.layout(project, None, editable))
        return html.Div([title, unread], className="page")
    survey = project.survey()
    account = card(
        "How the file was read",
        Markup(panels.summary_html(address, survey), id="data-summary"),
        *reading.layout(project, survey, editable),
    )
    look = card("What needs a look", Markup(panels.findings_html(survey, editable), id="data-findings"))
    search = dcc.Input(id="data-search", type="search", placeholder="Search the codebook")
    codebook = card(
        "Codebook",
        html.Label(
            [html.Span("Search the codebook", className="visually-hidden"), search], className="data-search"
        ),
        grid.layout(survey, editable),
        hint="Double-click a cell to edit it. Edits change neither your file nor a stored run.",
        className="data-codebook",
    )
    side = [
        Markup(panels.selection_html(survey, [], editable), id="data-selection", className="card"),
        Markup(panels.steps_html(survey, editable), id="data-steps", className="card"),
    ]
    return html.Div(
        [
            title,
            dcc.Store(id=SELECTED, data=[]),
            html.Div([account, look], className="columns data-account"),
            html.Div([codebook, html.Div(side, className="stack")], className="data-work"),
        ],
        className="page",
    )


def register(app: Dash) -> None:
    address, selected = State(STORE, "data"), State(SELECTED, "data")
    reading.register(app)
    app.clientside_callback(
        ClientsideFunction("data", "search"), Input("data-search", "value"), prevent_initial_call=True
    )
    app.clientside_callback(
        ClientsideFunction("data", "names"),
        Output(SELECTED, "data"),
        Input(grid.GRID, "selectedRows"),
        prevent_initial_call=True,
    )
    app.callback(
        Output("data-selection", "html"), Input(SELECTED, "data"), address, prevent_initial_call=True
    )(select)
    app.callback(Input(grid.GRID, "cellValueChanged"), selected, address, prevent_initial_call=True)(
        edit_cells
    )
    for panel in ("data-findings", "data-selection", "data-steps"):
        app.callback(Input(panel, "action"), selected, address, prevent_initial_call=True)(act)


def select(names: list[str], data: dict[str, Any]) -> str:
    address = Address.parse(data)
    survey = open_project(address.project, Right.ROWS).survey()
    return panels.selection_html(survey, names, holds(address, Right.EDIT))


def edit_cells(cells: list[dict[str, Any]], names: list[str], data: dict[str, Any]) -> None:
    edited = {cell["data"]["name"] for cell in cells}
    _change(Address.parse(data), names, lambda survey: actions.edit_cells(survey, cells), edited)


def act(action: dict[str, Any], names: list[str], data: dict[str, Any]) -> None:
    _change(Address.parse(data), names, lambda survey: actions.perform(survey, action, names), set())


def _change(
    address: Address, names: list[str], change: Callable[[Survey], Codebook], edited: set[str]
) -> None:
    """Stores a change and redraws what it touches. A refused one puts the edited cells back."""
    project = open_project(address.project, Right.EDIT)
    before = project.survey()
    try:
        project.update_codebook(lambda codebook: change(before.with_codebook(codebook)))
    except InputError as error:
        toast(str(error), "error")
    survey = project.survey()
    set_props(grid.GRID, grid.update(before, survey, edited))
    set_props("data-summary", {"html": panels.summary_html(address, survey)})
    set_props("data-findings", {"html": panels.findings_html(survey, True)})
    set_props("data-steps", {"html": panels.steps_html(survey, True)})
    set_props("data-selection", {"html": panels.selection_html(survey, names, True)})
    if (added := len(survey.variables) - len(before.variables)) > 0:
        toast(f"Added {added:,} prepared variable(s) below the selected ones.")
