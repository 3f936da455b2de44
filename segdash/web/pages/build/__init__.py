"""Build: choose the basis and the method, and start a run."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from segdash.errors import InputError
from segdash.figures.sample import sample_table
from segdash.survey.advice import basis_warnings
from segdash.web.access import Right, open_project
from segdash.web.address import STORE, Address
from segdash.web.components import Markup, card, notice
from segdash.web.context import holds
from segdash.web.pages.build import form, runs, selection


def layout(address: Address) -> Component:
    project = open_project(address.project, Right.ROWS)
    survey = project.survey()
    draft = form.opening_draft(project)
    editable = holds(address, Right.EDIT)
    basis = card(
        "What should form the segments?",
        Markup(form.basis_html(survey, draft)),
        hint="Tick the basis questions. All the others become background, which describes the segments.",
        className="build-basis",
    )
    start = html.Button("Find segments", id="build-start", className="button primary", disabled=not editable)
    method = card(
        "How?",
        Markup(form.method_html(survey, draft)),
        html.Div([start, html.Span(id="build-count", className="hint")], className="row build-start"),
        html.Div(id="build-advice", className="stack"),
        runs.status(project),
    )
    sample = card(
        "The sample",
        Markup(id="build-sample"),
        hint="The basis, then the background, before any segmenting.",
    )
    right = [method, selection.panel(address) if editable else None, runs.listing(address, project), sample]
    choices = dcc.Store(id=form.FORM, data=draft.model_dump())
    return html.Div(
        [html.H1("Build", className="visually-hidden"), choices, basis, html.Div(right, className="stack")],
        className="page build",
    )


def register(app: Dash) -> None:
    runs.register(app)
    selection.register(app)
    app.callback(
        Output("build-count", "children"),
        Output("build-advice", "children"),
        Output("build-sample", "html"),
        Input(form.FORM, "data"),
        State(STORE, "data"),
    )(preview)


def preview(choices: dict[str, Any], data: dict[str, Any]) -> tuple[str, list[Component], str]:
    address = Address.parse(data)
    project = open_project(address.project, Right.ROWS)
    draft = form.Draft.model_validate(choices)
    if holds(address, Right.EDIT):
        form.keep(project, draft)
    survey = project.survey()
    count = f"{survey.included().sum():,} respondents · {len(draft.basis):,} basis variables"
    advice = basis_warnings(survey, draft.basis) if draft.basis else ["Tick the questions to segment on."]
    try:
        sample = sample_table(survey, draft.basis, draft.weight or None)
    except InputError as error:
        advice, sample = [str(error), *advice], ""
    return count, [notice(line, "warning") for line in advice], sample
