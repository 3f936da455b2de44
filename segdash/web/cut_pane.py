"""The tree, the slider and the list of segments, which Explore and the presentation share."""

from dataclasses import dataclass
from typing import Any

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from segdash.analysis.profiles import preview_split, profile
from segdash.analysis.validation.report import badge
from segdash.figures import formats
from segdash.figures.dendrogram import cut_heights, dendrogram, gain_chart
from segdash.figures.flow import level_flow
from segdash.segments.segmentation import Segmentation, can_merge, merge, merged_with, split
from segdash.web.address import STORE, Address, navigate
from segdash.web.components import Chart, Markup, Widget, fragment
from segdash.web.context import Scene, open_scene


class CutLine(Widget):
    """The line to drag through the tree. `heights` are shares of the chart's height, by level."""

    props = ("heights", "cut")


class CutSlider(Widget):
    props = ("levels", "cut")


@dataclass(frozen=True)
class CutPane:
    """Ids start with the page's name, since a Dash output belongs to one callback."""

    page: str
    large: bool = False

    def tree(self, scene: Scene) -> Component:
        study = scene.view.study
        has_tree = study.solution.fitted.tree is not None
        title = "Dendrogram" if has_tree else "Flow between numbers of segments"
        heights = cut_heights(study) if has_tree else {}
        chart = [Chart(title=title, id=f"{self.page}-tree"), CutLine(id=f"{self.page}-line", heights=heights)]
        gains = [
            Chart(gain_chart(study, self.large), "Gain from each further split", className="gains"),
            html.Span("Gain from each further split", className="hint gains-label"),
            CutSlider(id=f"{self.page}-slider", levels=[k for k in study.solution.levels if k > 1]),
        ]
        return html.Div(
            [
                html.Div(chart, className="tree" if has_tree else "tree flow"),
                html.Div(gains, className="cut-levels"),
            ],
            className="cut-tree",
        )

    def segments(self) -> Component:
        return Markup(id=f"{self.page}-segments", className="segment-list")

    def outputs(self) -> list[Output]:
        parts = (("tree", "figure"), ("line", "cut"), ("slider", "cut"), ("segments", "html"))
        return [Output(f"{self.page}-{part}", prop) for part, prop in parts]

    def draw(self, scene: Scene, width: int) -> list[Any]:
        """Values for `outputs`."""
        view, item = scene.view, scene.address.number("item")
        profiles = profile(view)
        column = profiles.columns[item] if item is not None and item < len(profiles.columns) else None
        values = (
            [formats.level(mean, column.is_share) for mean in profiles.means[:, item]] if column else None
        )
        if view.study.solution.fitted.tree:
            figure = dendrogram(view, scene.focus, width, self.large, captions=values)
        else:
            figure = level_flow(view, self.large)
        proposed = scene.validation.proposed if scene.validation else ()
        cut = {"level": len(view.segments), "even": view.even, "proposed": proposed}
        rows = fragment(
            "segment_list.html", scene=scene, view=view, column=column, values=values, badge=badge
        )
        return [figure, cut, cut, rows]

    def register(self, app: Dash) -> None:
        tree = Input(f"{self.page}-tree", "clickData")
        app.callback(tree, State(STORE, "data"), prevent_initial_call=True)(choose_branch)


def choose_branch(click: dict[str, Any], data: dict[str, Any]) -> None:
    """Highlight the clicked segment. In a flow diagram, go to its level too."""
    scene = open_scene(Address.parse(data))
    branches, clicked = scene.view.study.solution.branches, click["points"][0].get("customdata")
    if not isinstance(clicked, int) or not 0 <= clicked < len(branches):
        return
    if clicked in scene.view.branches:
        navigate(scene.address.changed(focus=None if clicked == scene.focus else clicked))
    elif branches[clicked].level > 1:
        navigate(scene.address.changed(cut=branches[clicked].level, focus=clicked))


def inspector(scene: Scene) -> str:
    """What can be done with the highlighted segment, with a preview of its split."""
    view, branch = scene.view, scene.focus
    if branch is None:
        return ""
    solution, cut = view.study.solution, view.segmentation.branches
    preview = preview_split(view.study, branch)
    parts = (
        view.study.view(view.segmentation.model_copy(update={"branches": split(solution, cut, branch)}))
        if preview
        else view
    )
    joined = merged_with(solution, cut, branch) if can_merge(solution, branch) else ()
    return fragment(
        "inspector.html",
        scene=scene,
        view=view,
        segment=view.segments[view.branches.index(branch)],
        preview=preview,
        parts=[parts.segments[parts.branches.index(part)] for part in solution.branches[branch].children],
        split_address=parts.address,
        joined=[segment for segment in view.segments if segment.branch in joined],
        merge_address=Segmentation(branches=merge(solution, cut, branch)).address if joined else "",
    )
