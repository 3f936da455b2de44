"""The gorge plot: per segment, a histogram of its respondents' certainty."""

import math

from segdash.analysis.study import View
from segdash.analysis.validation.certainty import EDGES, Gorge
from segdash.figures.base import GRID, Figure, figure, letters_in, wrap

PANEL_WIDTH = 230
PLOT_HEIGHT, AXIS_HEIGHT, LINE_HEIGHT = 110, 30, 17


def gorge_figure(view: View, gorge: Gorge, width: int) -> Figure:
    across = min(len(view.segments), max(width // PANEL_WIDTH, 1))
    down = math.ceil(len(view.segments) / across)
    names = [wrap(f"{s.number}  {s.name}", letters_in(0.88 * width / across)) for s in view.segments]
    heading = LINE_HEIGHT * (1 + max(name.count("<br>") for name in names)) + 6
    panel = heading + PLOT_HEIGHT + AXIS_HEIGHT
    traces, titles, axes = [], [], {}
    for at, segment in enumerate(view.segments):
        row, column = divmod(at, across)
        left, top, suffix = column / across, 1 - (row + heading / panel) / down, str(at + 1) if at else ""
        shared = {"tickformat": ".0%", "fixedrange": True, "gridcolor": GRID, "automargin": False}
        axes[f"xaxis{suffix}"] = {
            **shared,
            "domain": [left, left + 0.88 / across],
            "anchor": f"y{suffix}",
            "range": [0, 1],
            "tickvals": [0, 0.5, 1],
            "ticklabelstandoff": 5,
        }
        axes[f"yaxis{suffix}"] = {
            **shared,
            "domain": [max(top - PLOT_HEIGHT / panel / down, 0), top],
            "anchor": f"x{suffix}",
            "range": [0, gorge.shares.max() * 1.05],
            "showticklabels": column == 0,
            "nticks": 4,
        }
        traces.append(
            {
                "type": "bar",
                "x": ((EDGES[:-1] + EDGES[1:]) / 2).tolist(),
                "y": gorge.shares[at].tolist(),
                "xaxis": f"x{suffix}",
                "yaxis": f"y{suffix}",
                "marker": {"color": segment.colour},
                "hovertemplate": "%{y:.0%} of the segment have a certainty near %{x:.0%}<extra></extra>",
            }
        )
        place = {
            "xref": "paper",
            "yref": "paper",
            "x": left,
            "y": top,
            "xanchor": "left",
            "yanchor": "bottom",
        }
        titles.append({**place, "text": names[at], "align": "left", "showarrow": False})
    margin = {"l": 44, "r": 8, "t": 4, "b": 8}
    return figure(
        traces, False, height=panel * down + 12, bargap=0.08, annotations=titles, margin=margin, **axes
    )
