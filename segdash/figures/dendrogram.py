"""The tree with its cut, and the gain from each further split."""

from typing import Any

import numpy as np

from segdash.analysis.profiles import split_gains
from segdash.analysis.study import Segment, Study, View
from segdash.figures import base, formats
from segdash.figures.base import Figure
from segdash.segments.branches import leaves_under

# The vertical axis runs from 0 at the foot of the figure to 1 at its top.
LEAVES_AT = 0.19
ROOT_AT = 0.96
# Late splits lie too close together to drag a line between, so heights are blended with even steps.
EVEN_SHARE = 0.45


def split_heights(study: Study) -> np.ndarray:
    """Where level k, at index k - 1, is split. The last level ends at the leaves."""
    tree = study.solution.fitted.tree
    assert tree is not None
    above = tree.heights - tree.heights[-1]
    even = np.linspace(1, 0, len(above))
    blend = EVEN_SHARE * even + (1 - EVEN_SHARE) * (above / above[0] if above[0] > 0 else even)
    return LEAVES_AT + (ROOT_AT - LEAVES_AT) * blend


def cut_heights(study: Study) -> dict[int, float]:
    """Where the line stands for each number of segments from 2."""
    heights = study.memo(split_heights)
    return {k: float(heights[k - 2] + heights[k - 1]) / 2 for k in study.solution.levels[1:]}


def branch_points(study: Study) -> np.ndarray:
    """(branches, 2): where each branch forks or ends. Leaves stand at x = 0, 1, 2..."""
    branches, heights = study.solution.branches, study.memo(split_heights)
    leaves = leaves_under(branches, 0)
    points = np.empty((len(branches), 2))
    for branch in reversed(branches):
        x = points[list(branch.children), 0].mean() if branch.children else leaves.index(branch.id)
        points[branch.id] = x, heights[branch.last_level - 1]
    return points.round(4)


def dendrogram(
    view: View,
    focus: int | None = None,
    width: int = 480,
    large: bool = False,
    cut_line: bool = True,
    captions: list[str] | None = None,
) -> Figure:
    """Branches in their segments' colours, over a block per segment with its number and size.

    A point's customdata is the branch id of its segment. `captions` replace the sizes on the blocks.
    """
    branches, points = view.study.solution.branches, view.study.memo(branch_points)
    owner = {segment.branch: segment for segment in view.segments}
    paths: dict[Segment | None, list[tuple[float, float] | tuple[None, None]]] = {}
    for branch in branches[1:]:
        assert branch.parent is not None
        if branch.parent in owner:
            owner[branch.id] = owner[branch.parent]
        (x, y), (fork_x, fork_y) = points[branch.id].tolist(), points[branch.parent].tolist()
        paths.setdefault(owner.get(branch.parent), []).extend([(fork_x, fork_y), (x, fork_y), (None, None)])
        paths.setdefault(owner.get(branch.id), []).extend([(x, fork_y), (x, y), (None, None)])

    leaves = len(view.study.solution.levels)
    lines = [_lines(path, segment, focus, large) for segment, path in paths.items()]
    level = cut_heights(view.study).get(len(view.segments)) if cut_line and view.even else None
    dashes = {"color": base.INK, "width": 1.5, "dash": "dash"}
    line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level, "line": dashes}
    return base.figure(
        [*_blocks(view, focus, width / leaves, large, captions), *lines],
        large,
        margin=dict.fromkeys("lrtb", 0),
        barmode="overlay",
        xaxis={**base.HIDDEN_AXIS, "range": [-0.5, leaves - 0.5]},
        yaxis={**base.HIDDEN_AXIS, "range": [0, 1]},
        shapes=[line] if level else [],
        meta={"cuts": {str(k): height for k, height in cut_heights(view.study).items()}},
    )


def _lines(path: list[Any], segment: Segment | None, focus: int | None, large: bool) -> dict[str, Any]:
    x, y = zip(*path, strict=True)
    colour = segment.colour if segment else base.FAINT
    width = (3 if large else 2) * (1.8 if segment and segment.branch == focus else 1)
    line = {"color": colour, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip"}


def _blocks(
    view: View, focus: int | None, leaf_pixels: float, large: bool, captions: list[str] | None
) -> list[dict[str, Any]]:
    """Per segment: a pale area over its branches to click on, and a block with its caption."""
    branches, points = view.study.solution.branches, view.study.memo(branch_points)
    segments = view.segments
    ends = [points[leaves_under(branches, segment.branch), 0] for segment in segments]
    middles = [float(xs.mean()) for xs in ends]
    widths = [len(xs) - 0.1 for xs in ends]
    tops = [float(points[branches[segment.branch].parent or 0, 1]) for segment in segments]
    shared = {"type": "bar", "x": middles, "width": widths}
    colours = [segment.colour for segment in segments]
    areas = {
        **shared,
        "y": tops,
        "marker": {
            "color": colours,
            "opacity": [0.16 * (s.branch == focus) for s in segments],
            "line": {"width": 0},
        },
        "customdata": view.branches,
        "hovertext": [f"<b>{s.number}. {base.wrap(s.name, 40)}</b><br>{size_line(s)}" for s in segments],
        "hoverinfo": "text",
    }
    blocks = {**shared, "y": [LEAVES_AT] * len(segments), "marker": {"color": colours}, "hoverinfo": "skip"}
    labels = {
        "type": "scatter",
        "mode": "text",
        "x": middles,
        "y": [LEAVES_AT / 2] * len(segments),
        "text": [
            _caption(segment, base.letters_in(span * leaf_pixels, large), captions[at] if captions else None)
            for at, (segment, span) in enumerate(zip(segments, widths, strict=True))
        ],
        "textfont": {"color": [base.ink_on(colour) for colour in colours]},
        "hoverinfo": "skip",
    }
    return [areas, blocks, labels]


def size_line(segment: Segment) -> str:
    centres = "" if segment.centres is None else f" · {segment.centres:,} centres"
    return f"{formats.percent(segment.share)} · {segment.respondents:,} respondents{centres}"


def _caption(segment: Segment, letters: int, caption: str | None) -> str:
    """The number, and the longest form of the size that fits."""
    share, count = formats.percent(segment.share), f"{segment.respondents:,}"
    options = [caption] if caption else [size_line(segment), f"{share} · n = {count}", share]
    fitting = next((option for option in options if len(option) < letters), " ")
    return f"<b>{segment.number}</b><br>{fitting}"


def gain_chart(study: Study, large: bool = False) -> Figure:
    """A bar for each number of segments from 2, which line up with a slider over the same numbers."""
    gains = study.memo(split_gains)
    levels = [k for k in study.solution.levels if k > 1]
    bars = {
        "type": "bar",
        "x": list(gains),
        "y": list(gains.values()),
        "marker": {"color": base.FAINT},
        "hovertext": [
            f"From {k - 1} to {k} segments: {gain:+.1%} of the variance" for k, gain in gains.items()
        ],
        "hoverinfo": "text",
    }
    return base.figure(
        [bars],
        large,
        margin=dict.fromkeys("lrtb", 0),
        hovermode="x",
        xaxis={**base.HIDDEN_AXIS, "range": [min(levels, default=2) - 0.5, max(levels, default=2) + 0.5]},
        yaxis=base.HIDDEN_AXIS,
    )
