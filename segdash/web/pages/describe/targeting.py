"""The targeting tab. Its axes stand in the URL, and an editor's choice is also kept with the run."""

from contextlib import suppress
from itertools import groupby
from typing import Any

from dash import Dash, Input, State
from pydantic import ValidationError

from segdash.analysis import targeting
from segdash.analysis.measures import study_measures
from segdash.analysis.study import Study
from segdash.analysis.targeting import Axes
from segdash.errors import InputError
from segdash.figures.targeting import targeting_chart
from segdash.web.address import STORE, Address, navigate
from segdash.web.components import fragment
from segdash.web.context import Scene, open_scene
from segdash.web.pages.describe.panel import Panel, body_width, is_wide

# The part of the body's width that the settings leave, as in describe.css.
CHART_SHARE = 0.71


def chosen_axes(scene: Scene) -> Axes:
    chosen = None
    with suppress(ValidationError):
        chosen = Axes.model_validate_json(scene.address.query.get("axes", ""))
    return targeting.complete_axes(scene.view, chosen or scene.run.documents.read(targeting.DOCUMENT, Axes))


def targeting_panel(scene: Scene) -> Panel:
    axes = chosen_axes(scene)
    chart = targeting.targeting(scene.view, axes.x, axes.y)
    groups = scene.view.study.memo(_measure_groups)
    settings = fragment(
        "describe_targeting.html",
        axes=axes,
        chart=chart,
        groups=groups,
        titles=dict(option for _, options in groups for option in options),
        most=targeting.MOST_MEASURES,
        most_weight=targeting.MOST_WEIGHT,
    )
    width = round(CHART_SHARE * body_width(scene.address))
    figure = targeting_chart(chart, width, min(round(0.62 * width), 1000), is_wide(scene.address))
    return Panel(
        "A bubble’s area is its segment’s size, and the dotted lines are the total. Several measures on one "
        "axis are combined as weighted distances from the total, each in its own standard deviations.",
        html=settings,
        charts=(("Targeting chart", figure),),
    )


def _measure_groups(study: Study) -> list[tuple[str, list[tuple[str, str]]]]:
    """The key and title of each measure, under its group's title."""
    background = {variable.name for variable in study.background}
    parts = groupby(study.memo(study_measures), lambda m: m.variable.name in background)
    groups = [("Background" if part else "Basis", [(m.key, m.title) for m in run]) for part, run in parts]
    return [("Segments", [(targeting.SIZE, targeting.SIZE_TITLE)]), *reversed(groups)]


def register(app: Dash) -> None:
    app.callback(Input("describe-html", "action"), State(STORE, "data"), prevent_initial_call=True)(
        change_axis
    )


def change_axis(event: dict[str, Any], data: dict[str, Any]) -> None:
    if event.get("axis") not in ("x", "y"):
        return
    scene = open_scene(Address.parse(data))
    axes = chosen_axes(scene).model_dump()
    weights, old, new = axes[event["axis"]], event.get("measure"), event.get("value")
    if event["action"] == "weigh":
        weights[old] = new
    elif event["action"] == "remove":
        weights.pop(old, None)
    elif old:
        axes[event["axis"]] = {new if key == old else key: weight for key, weight in weights.items()}
    else:
        weights.setdefault(new, 1)
    try:
        changed = Axes(**axes)
    except ValidationError:
        limit = targeting.MOST_WEIGHT
        raise InputError(f"A weight is a number from −{limit} to {limit}. Please enter it again.") from None
    if scene.can_edit:
        scene.run.documents.write(targeting.DOCUMENT, changed)
    navigate(scene.address.changed(axes=changed.model_dump_json()))
