"""The accuracy of a typing tool against its number of questions."""

from segdash.analysis.study import View
from segdash.analysis.typing_tool.search import Typing
from segdash.figures import base
from segdash.figures.base import Figure


def accuracy_figure(view: View, typing: Typing, questions: int) -> Figure:
    """Everyone as a heavy line, over a thin one per segment. The chosen length is shaded."""
    counts = typing.counts

    def line(name: str, shares: list[float | None], colour: str, width: float) -> dict:
        return {
            "type": "scatter",
            "mode": "lines+markers",
            "x": counts,
            "y": shares,
            "line": {"color": colour, "width": width},
            "marker": {"size": 2.5 * width},
            "hovertemplate": f"{base.wrap(name, 40)}<br>%{{x}} questions: %{{y:.0%}}<extra></extra>",
        }

    segments = [
        line(f"{s.number}. {s.name}", [at.by_segment[s.number - 1] for at in typing.lengths], s.colour, 1.2)
        for s in view.segments
    ]
    chosen = {"x0": questions - 0.4, "x1": questions + 0.4, "yref": "paper", "y0": 0, "y1": 1}
    guessing = {"xref": "paper", "x0": 0, "x1": 1, "y0": typing.guessing, "y1": typing.guessing}
    caption = {"text": "Guessing the largest segment", "textposition": "end", "font": {"color": base.MUTED}}
    return base.figure(
        [*segments, line("Everyone", [at.accuracy for at in typing.lengths], base.INK, 3)],
        height=300,
        xaxis={
            "title": {"text": "Questions"},
            "dtick": 1,
            "showgrid": False,
            "range": [counts[0] - 0.5, counts[-1] + 0.5],
        },
        yaxis={"title": {"text": "Typed correctly"}, "tickformat": ".0%", "range": [-0.02, 1.03]},
        shapes=[
            {"type": "rect", "fillcolor": base.ACCENT, "opacity": 0.12, "line": {"width": 0}, **chosen},
            {
                "type": "line",
                "line": {"color": base.MUTED, "width": 1, "dash": "dot"},
                "label": caption,
                **guessing,
            },
        ],
    )
