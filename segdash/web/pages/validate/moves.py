"""Any two segmentations of a project, side by side."""

from typing import Any

from dash import Output
from dash.development.base_component import Component

from segdash.analysis.validation.moves import Moves, moves_between
from segdash.errors import InputError
from segdash.figures.flow import Column, flow_figure
from segdash.web.access import VIEW
from segdash.web.components import Chart, Markup, card, fragment
from segdash.web.context import Scene, holds, open_scene

FLOW_HEIGHT, SEGMENT_HEIGHT = 420, 60
OUTPUTS = [
    Output("validate-choices", "html"),
    Output("validate-moves-table", "html"),
    Output("validate-flow", "figure"),
]


def layout(scene: Scene) -> list[Component]:
    parts = [Markup(id="validate-choices"), Markup(id="validate-moves-table")]
    return [card("Who moves where?", *parts, Chart(id="validate-flow", title="Flow between segmentations"))]


def draw(scene: Scene) -> list[Any]:
    # A guest sees one run, and learns nothing of the others.
    runs = (
        [run for run in scene.run.project.runs() if run.done] if holds(scene.address, VIEW) else [scene.run]
    )
    second = _second(scene, [run.id for run in runs])
    try:
        moves, problem = _moves(scene, second), None
    except InputError as error:
        moves, problem = None, str(error)
    choices = fragment(
        "validate_choices.html", first=scene, second=second, runs=runs, cuts=_cuts, problem=problem
    )
    if moves is None:
        return [choices, "", None]
    sides = ((moves.first, scene.run), (moves.second, second.run))
    columns = [Column(view.segmentation.name or run.name, view) for view, run in sides]
    flow = flow_figure(columns, [moves.shares], names=True)
    flow["layout"]["height"] = max(FLOW_HEIGHT, SEGMENT_HEIGHT * max(moves.shares.shape))
    return [choices, fragment("validate_moves.html", moves=moves), flow]


def _second(scene: Scene, runs: list[str]) -> Scene:
    """Unless the address says otherwise: another run at the same number, or the only run at the next."""
    query, count = scene.address.query, len(scene.view.segments)
    others = [run for run in runs if run != scene.run.id]
    run = query["to_run"] if query.get("to_run") in runs else next(iter(others), scene.run.id)
    if run == scene.run.id:
        levels = scene.view.study.solution.levels
        count = min(levels, key=lambda k: (k == count, abs(k - count), -k))
    return open_scene(scene.address.changed(run=run, cut=query.get("to_cut") or count))


def _moves(first: Scene, second: Scene) -> Moves:
    if first.run.record.table != second.run.record.table:
        raise InputError(
            "The file was read again between these two runs, so their respondents may differ. Build the "
            "older one again."
        )
    return moves_between(first.view, second.view)


def _cuts(scene: Scene) -> dict[str, str]:
    """The names of a run's segmentations by their address: the saved ones, then each number."""
    study, cuts = scene.view.study, {}
    for view in [*map(study.view, scene.workshop.segmentations()), scene.view]:
        if name := view.segmentation.name or ("" if view.even else "Shaped by hand"):
            cuts[view.address] = f"{name} ({len(view.segments)} segments)"
    levels = [k for k in study.solution.levels if k > 1] or study.solution.levels
    return cuts | {str(k): f"{k} segments" for k in levels if str(k) not in cuts}
