"""Redraws a page when its run's validation brings the stability badges and the proposed numbers."""

from typing import Any

from dash import Dash, Input, Output, State, dcc
from dash.development.base_component import Component

from segdash.analysis.validation.report import DOCUMENT, Validation
from segdash.projects.run import Run
from segdash.web.access import Right, open_run
from segdash.web.address import STORE, Address, refresh

POLL_MILLISECONDS = 1500
FINAL = 2


def watch(address: Address) -> list[Component]:
    stage = _stage(open_run(address.project, address.run, Right.VIEW))
    poll = dcc.Interval("validation-poll", POLL_MILLISECONDS, disabled=stage == FINAL)
    return [poll, dcc.Store("validation-stage", data=stage)]


def register(app: Dash) -> None:
    app.callback(
        Output("validation-poll", "disabled"),
        Output("validation-stage", "data"),
        Input("validation-poll", "n_intervals"),
        State("validation-stage", "data"),
        State(STORE, "data"),
        prevent_initial_call=True,
    )(look)


def look(_ticks: int, seen: int, data: dict[str, Any]) -> tuple[bool, int]:
    address = Address.parse(data)
    run = open_run(address.project, address.run, Right.VIEW)
    # The job first: one that ends between the two looks has then written all that it will.
    job, stage = run.project.latest_job("validate", run_id=run.id), _stage(run)
    if stage != seen:
        refresh()
    return stage == FINAL or not (job and job.active), stage


def _stage(run: Run) -> int:
    """Nothing yet, provisional, or FINAL."""
    validation = run.documents.read(DOCUMENT, Validation)
    return bool(validation.stability) + validation.complete if validation else 0
