"""The comparison of methods, after Dolnicar and Leisch's Figures 6 to 8."""

from collections.abc import Callable
from typing import Any

from segdash.analysis.validation.methods import MethodComparison, Reruns
from segdash.figures.base import ACCENT, MUTED, Figure, figure
from segdash.figures.stability import LEGEND, LEVEL_AXIS, boxes, curve

# In the order of the methods: a colour and a symbol for each form, lighter, dashed and open for LVQ.
LOOKS = (
    (MUTED, "solid", "square"),
    ("#98a2ad", "dash", "square-open"),
    ("#B36B00", "solid", "diamond"),
    ("#E6A23C", "dash", "diamond-open"),
    (ACCENT, "solid", "circle"),
    ("#56A0E0", "dash", "circle-open"),
)
MEASURES: dict[str, Callable[[Reruns], float]] = {
    "Mean kappa": lambda level: level.kappa.mean,
    "Mean ARI": lambda level: level.rand.mean,
    "Standard deviation of kappa": lambda level: level.kappa.deviation,
    "Standard deviation of ARI": lambda level: level.rand.deviation,
    "Mean Ratkowsky-Lance index": lambda level: level.ratkowsky_lance,
}


def measure_figure(comparison: MethodComparison, measure: str) -> Figure:
    traces = [
        curve(
            [at.k for at in method.levels], list(map(MEASURES[measure], method.levels)), method.title, *look
        )
        for method, look in zip(comparison.methods, LOOKS, strict=False)
    ]
    return _figure(traces, xaxis=LEVEL_AXIS, yaxis={"title": {"text": measure}, "hoverformat": ".3f"})


def sizes_figure(comparison: MethodComparison, k: int) -> Figure:
    """The smallest segment, the second smallest and so on, over the reruns of each method."""
    ranks = list(range(1, k + 1))
    traces = [
        boxes([size.quantiles for size in level.sizes], look[0], x=ranks, name=method.title)
        for method, look in zip(comparison.methods, LOOKS, strict=False)
        for level in method.levels
        if level.k == k
    ]
    names = ["Smallest", *map(str, ranks[1:-1]), "Largest"]
    return _figure(
        traces,
        boxmode="group",
        xaxis={"title": {"text": f"The {k} segments by size"}, "tickvals": ranks, "ticktext": names},
        yaxis={"title": {"text": "Share of respondents"}, "tickformat": ".0%", "rangemode": "tozero"},
    )


def _figure(traces: list[dict[str, Any]], **layout: Any) -> Figure:
    return figure(traces, height=310, showlegend=True, legend=LEGEND, **layout)
