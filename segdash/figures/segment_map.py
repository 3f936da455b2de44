"""The segments on two principal components, with the items as arrows."""

from typing import Any

import numpy as np

from segdash.analysis.study import View
from segdash.analysis.validation.components import SegmentMap
from segdash.figures.base import FAINT, MUTED, Figure, figure, ink_on, text, wrap, wrapped_lines
from segdash.figures.formats import percent

MOST_ARROWS = 14
MOST_LINES = 28
LABEL_LETTERS = 34
HEIGHT = 560
LINE_PIXELS = 17


def map_figure(view: View, plane: SegmentMap) -> Figure:
    reach = max(np.abs(outline).max() for outline in plane.outlines.values()) or 1.0
    shown = [segment for segment in view.segments if segment.number in plane.centres]
    outlines = [
        _line(
            plane.outlines[segment.number],
            segment.colour,
            fill="toself",
            fillcolor=_see_through(segment.colour),
        )
        for segment in shown
    ]
    centres = [
        {
            "type": "scatter",
            "mode": "markers+text",
            "x": [float(plane.centres[segment.number][0])],
            "y": [float(plane.centres[segment.number][1])],
            "text": [str(segment.number)],
            "textfont": {"color": ink_on(segment.colour), "weight": 700},
            "marker": {"color": segment.colour, "size": 26, "line": {"color": "white", "width": 1.5}},
            "name": wrap(f"{segment.number}  {segment.name}", LABEL_LETTERS),
            "customdata": [text(f"{segment.name}: {percent(segment.share)}")],
            "hovertemplate": "%{customdata}<extra></extra>",
        }
        for segment in shown
    ]
    arrows, labels = _arrows(plane, reach)
    x_axis, y_axis = (
        {"title": {"text": f"Component {axis + 1} ({share:.0%} of the variance)"}, "showticklabels": False}
        | {"showgrid": False, "range": [-reach * span, reach * span]}
        for axis, share, span in zip(plane.axes, plane.explained, (1.9, 1.1), strict=True)
    )
    return figure(
        [*outlines, *arrows, *centres],
        height=HEIGHT,
        showlegend=True,
        legend={"itemclick": False, "itemdoubleclick": False},
        annotations=labels,
        xaxis=x_axis,
        yaxis={**y_axis, "scaleanchor": "x"},
    )


def _arrows(plane: SegmentMap, reach: float) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The longest arrows. Their labels stand in a column on either side, where none covers another."""
    lengths = np.hypot(*plane.arrows.T)
    longest = [item for item in np.argsort(-lengths)[:MOST_ARROWS] if lengths[item] > 0]
    lines = np.array([len(wrapped_lines(label, LABEL_LETTERS)) for label in plane.items])
    # Long wording leaves room for fewer.
    while len(longest) > 1 and np.bincount(plane.arrows[longest, 0] >= 0, lines[longest]).max() > MOST_LINES:
        longest.pop()
    tips = plane.arrows * 0.9 * reach / (lengths.max() or 1)
    head = {"symbol": "arrow", "angleref": "previous", "size": [0, 9], "color": MUTED}
    traces = [
        _line(np.array([[0, 0], tips[item]]), MUTED, mode="lines+markers", marker=head) for item in longest
    ]
    labels = []
    for side, anchor in ((1, "left"), (-1, "right")):
        items = sorted(
            (item for item in longest if (tips[item, 0] >= 0) == (side > 0)), key=lambda i: tips[i, 1]
        )
        heights = _spread_out(tips[items, 1], lines[items] * LINE_PIXELS * 2.4 * reach / HEIGHT, 1.05 * reach)
        for item, y in zip(items, heights.tolist(), strict=True):
            x = side * 1.08 * reach
            leader = {"color": FAINT, "width": 1, "dash": "dot"}
            traces.append(_line(np.array([tips[item], [x, y]]), FAINT, line=leader))
            label = wrap(plane.items[item], LABEL_LETTERS)
            labels.append(
                {"x": x, "y": y, "text": label, "xanchor": anchor, "align": anchor, "showarrow": False}
            )
    return traces, labels


def _spread_out(wanted: np.ndarray, sizes: np.ndarray, limit: float) -> np.ndarray:
    """The middles of stacked labels, near their rising wanted heights, and below the limit."""
    if not len(wanted):
        return wanted
    stacked = np.cumsum(sizes) - sizes / 2
    slack = wanted - stacked
    lift = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return stacked + np.clip(lift, -limit, limit - sizes.sum())


def _line(points: np.ndarray, colour: str, **trace: Any) -> dict[str, Any]:
    x, y = points.T.tolist()
    look = {
        "mode": "lines",
        "line": {"color": colour, "width": 1.3},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return {"type": "scatter", "x": x, "y": y, **look, **trace}


def _see_through(colour: str) -> str:
    return "rgba({}, {}, {}, 0.12)".format(*bytes.fromhex(colour[1:]))
