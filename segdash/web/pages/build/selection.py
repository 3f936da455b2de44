"""The "Which variables matter?" panel."""

from typing import Any

from dash import Dash, Input, Output, State, html, no_update
from dash.development.base_component import Component

from segdash.analysis.selection import DOCUMENT, Ranking, fingerprint
from segdash.errors import InputError
from segdash.projects.project import Project
from segdash.web.access import Right, open_project
from segdash.web.address import STORE, Address
from segdash.web.components import Markup, card, fragment, notice, toast
from segdash.web.job_panel import job_done, job_panel
from segdash.web.pages.build.form import FORM, Draft
from segdash.web.pages.build.runs import start_run

TASK = "select_variables"
SLOT = "selection"


def panel(address: Address) -> Component:
    project = open_project(address.project, Right.EDIT)
    job = project.latest_job(TASK)
    unfinished = job and job.status not in ("done", "cancelled")
    return card(
        "Which variables matter?",
        html.Button("Rank the ticked variables", id="selection-start", className="button"),
        html.Div(job_panel(job, SLOT) if job and unfinished else None, id="selection-status"),
        html.Div(id="selection-stale"),
        Markup(_ranking_html(project), id="selection-ranking"),
        hint="With many variables, most only hide the segments. Latent classes find those that show them.",
        className="selection",
    )


def register(app: Dash) -> None:
    address, form = State(STORE, "data"), State(FORM, "data")
    ranking = Output("selection-ranking", "html", allow_duplicate=True)
    app.callback(
        Output("selection-status", "children"),
        Input("selection-start", "n_clicks"),
        form,
        address,
        prevent_initial_call=True,
    )(start)
    app.callback(ranking, job_done(SLOT), address, prevent_initial_call=True)(show_result)
    app.callback(
        ranking,
        Output("build-status", "children", allow_duplicate=True),
        Input("selection-ranking", "action"),
        form,
        address,
        prevent_initial_call=True,
    )(act)
    app.callback(
        Output("selection-stale", "children"),
        Input("selection-ranking", "html"),
        Input(FORM, "data"),
        address,
    )(warn_if_stale)


def start(_clicks: int, choices: dict[str, Any], data: dict[str, Any]) -> Component:
    project = open_project(Address.parse(data).project, Right.EDIT)
    recipe = Draft.model_validate(choices).recipe(project.survey(), method="latent-class")
    settings = recipe.model_dump(mode="json", include={"basis", "levels", "weight", "seed", "criterion"})
    return job_panel(project.create_job(TASK, **settings), SLOT)


def show_result(ended: dict[str, Any] | None, data: dict[str, Any]) -> Any:
    project = open_project(Address.parse(data).project, Right.EDIT)
    return _ranking_html(project) if ended else no_update


def act(action: dict[str, Any], choices: dict[str, Any], data: dict[str, Any]) -> tuple[Any, Any]:
    project = open_project(Address.parse(data).project, Right.EDIT)
    if action["action"] == "override":
        project.documents.update(
            DOCUMENT, Ranking, lambda old: old.overridden(action["name"], action["value"])
        )
        return _ranking_html(project), no_update
    ranking, survey = project.documents.read(DOCUMENT, Ranking), project.survey()
    if not ranking or ranking.fingerprint != fingerprint(survey.codebook):
        raise InputError("The data have changed since the variables were ranked. Rank them again.")
    if action["action"] == "accept":
        recipe = ranking.latent_recipe(survey)
    else:
        recipe = Draft.model_validate(choices).recipe(survey, method="bagged", basis=ranking.chosen)
    status = start_run(project, recipe)
    # The progress bar may be out of sight above.
    toast("Finding the segments. Explore opens when they are ready.")
    return no_update, status


def warn_if_stale(_shown: str, choices: dict[str, Any], data: dict[str, Any]) -> Component | None:
    project = open_project(Address.parse(data).project, Right.EDIT)
    ranking, draft = project.documents.read(DOCUMENT, Ranking), Draft.model_validate(choices)
    if not ranking:
        return None
    if ranking.fingerprint != fingerprint(project.survey().codebook):
        return notice("The data have changed since this ranking. Rank the variables again.", "warning")
    if (set(ranking.basis), ranking.weight or "") != (set(draft.basis), draft.weight):
        return notice(
            "This ranking is for other ticks or another weight. Rank the variables again.", "warning"
        )
    return None


def _ranking_html(project: Project) -> str:
    ranking = project.documents.read(DOCUMENT, Ranking)
    return fragment("build_selection.html", ranking=ranking) if ranking else ""
