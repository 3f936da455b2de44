"""A solution's stability and separation: by number of segments, and by segment."""

from collections.abc import Sequence
from typing import Any, Literal

from segdash.analysis.study import View
from segdash.analysis.validation.report import FAIR_JACCARD, STABLE_JACCARD, Validation
from segdash.figures.base import ACCENT, FAINT, INK, MUTED, Figure, figure, text, tint, wrap

LEGEND = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"}
LEVEL_AXIS = {"title": {"text": "Number of segments"}, "dtick": 1, "showgrid": False}
SOURCES = {
    "data": ("Your data", ACCENT, "solid", "circle"),
    "continuum": ("Smooth continuum", "#B36B00", "dash", "diamond"),
    "shuffled": ("Shuffled answers", MUTED, "dot", "square"),
}


def boxes(quantiles: Sequence[Sequence[float]], colour: str, **trace: Any) -> dict[str, Any]:
    """A trace with a box for each five quantiles."""
    parts = zip(
        ("lowerfence", "q1", "median", "q3", "upperfence"), zip(*quantiles, strict=True), strict=False
    )
    look = {"line": {"color": colour, "width": 1.5}, "fillcolor": tint(colour, 0.35)}
    return {"type": "box", **{name: list(values) for name, values in parts}, **look, **trace}


def curve(
    x: Sequence[int], y: Sequence[float], name: str, colour: str, dash: str, symbol: str
) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": list(x),
        "y": list(y),
        "name": name,
        "line": {"color": colour, "dash": dash, "width": 2},
        "marker": {"symbol": symbol, "size": 7},
        "hovertemplate": f"{name}<br>%{{x}} segments: %{{y}}<extra></extra>",
    }


def contest_figure(validation: Validation, statistic: Literal["stability", "separation"]) -> Figure:
    """The mean of the data and of each reference, in a band that holds the middle half of the refits."""
    contests = {at.k: found for at in validation.levels if (found := getattr(at, statistic))}
    levels, bands, curves = list(contests), [], []
    for source, (name, colour, dash, symbol) in SOURCES.items():
        spreads = [getattr(contest, source) for contest in contests.values()]
        edge = [spread.quantiles[1] for spread in spreads] + [spread.quantiles[3] for spread in spreads[::-1]]
        band = {"fill": "toself", "fillcolor": colour, "opacity": 0.14, "mode": "none", "hoverinfo": "skip"}
        bands.append({"type": "scatter", "x": levels + levels[::-1], "y": edge, "showlegend": False, **band})
        curves.append(curve(levels, [spread.mean for spread in spreads], name, colour, dash, symbol))
    axes = {
        "stability": {"title": {"text": "Agreement (ARI)"}, "range": [-0.03, 1.03], "hoverformat": ".2f"},
        "separation": {
            "title": {"text": "Variance explained"},
            "rangemode": "tozero",
            "tickformat": ".0%",
            "hoverformat": ".1%",
        },
    }
    return figure(
        bands + curves,
        height=290,
        margin={"l": 8, "r": 8, "t": 34, "b": 8},
        showlegend=True,
        legend=LEGEND,
        xaxis=LEVEL_AXIS,
        yaxis=axes[statistic],
    )


def index_figure(
    validation: Validation, index: Literal["ratkowsky_lance", "silhouette"], title: str
) -> Figure:
    levels, values = [at.k for at in validation.levels], [getattr(at, index) for at in validation.levels]
    trace = curve(levels, values, title, ACCENT, "solid", "circle")
    return figure(
        [trace],
        height=230,
        xaxis=LEVEL_AXIS,
        yaxis={"title": {"text": title, "standoff": 10}, "hoverformat": ".3f"},
    )


def segment_stability_figure(view: View, validation: Validation) -> Figure:
    traces = [
        boxes(
            [validation.stability_boxes[segment.branch]],
            segment.colour,
            y=[segment.number],
            orientation="h",
            name=text(segment.name),
            hoverinfo="x",
            width=0.55,
        )
        for segment in view.segments
    ]
    names = [wrap(f"{segment.number}  {segment.name}", 32) for segment in view.segments]
    lane = max(44, 16 * (1 + max(name.count("<br>") for name in names)) + 8)
    limits = {"fair": FAIR_JACCARD, "stable": STABLE_JACCARD}
    rule = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    note = {"yref": "paper", "y": 1, "yanchor": "bottom", "xanchor": "left", "showarrow": False}
    return figure(
        traces,
        height=70 + lane * len(traces),
        margin={"l": 8, "r": 16, "t": 22, "b": 8},
        xaxis={"title": {"text": "Overlap with a refit (Jaccard)"}, "range": [0, 1.01], "tickformat": ".0%"},
        yaxis={
            "range": [len(traces) + 0.5, 0.5],
            "showgrid": False,
            "tickfont": {"color": INK},
            "tickvals": [segment.number for segment in view.segments],
            "ticktext": names,
        },
        shapes=[
            {**rule, "x0": x, "x1": x, "line": {"color": FAINT, "dash": "dash"}} for x in limits.values()
        ],
        annotations=[{**note, "x": x, "text": word, "font": {"color": MUTED}} for word, x in limits.items()],
    )
