"""Redraws a page when its run's validation brings the stability badges and the proposed numbers."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, no_update
from dash.development.base_component import Component

from segdash.analysis.validation.report import DOCUMENT, Validation
from segdash.projects.run import Run
from segdash.web.access import Right, open_run
from segdash.web.address import STORE, Address, refresh

POLL_MILLISECONDS = 1500
FINAL = 2
STAGE = "validation-stage"
"""The id of a store that changes when there is more to show."""


def watch(address: Address) -> list[Component]:
    stage = _stage(open_run(address.project, address.run, Right.VIEW))
    poll = dcc.Interval("validation-poll", POLL_MILLISECONDS, disabled=stage == FINAL)
    return [poll, dcc.Store(STAGE, data=stage)]


def register(app: Dash) -> None:
    app.callback(
        Output("validation-poll", "disabled"),
        Output(STAGE, "data"),
        Input("validation-poll", "n_intervals"),
        State(STAGE, "data"),
        State(STORE, "data"),
        prevent_initial_call=True,
    )(look)


def look(_ticks: int, seen: int, data: dict[str, Any]) -> tuple[bool, Any]:
    address = Address.parse(data)
    run = open_run(address.project, address.run, Right.VIEW)
    # The job first: one that ends between the two looks has then written all that it will.
    job, stage = run.project.latest_job("validate", run_id=run.id), _stage(run)
    # Deliver listens to the stage itself, since a whole redraw would clear a half-filled form.
    if stage != seen and address.page != "deliver":
        refresh()
    return stage == FINAL or not (job and job.active), no_update if stage == seen else stage


def _stage(run: Run) -> int:
    """Nothing yet, provisional, or FINAL."""
    validation = run.documents.read(DOCUMENT, Validation)
    return bool(validation.stability) + validation.complete if validation else 0
