"""How respondents move between segmentations: columns of segments, joined by ribbons."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from segdash.analysis.study import Study, View
from segdash.figures import base, formats
from segdash.stats.agreement import contingency

GAPS = 0.14
"""The share of a column's height that lies between its segments."""
THINNEST_RIBBON = 0.002
THINNEST_NODE = 0.006
MOST_LEVELS = 9
_ALONG = np.linspace(0, 1, 11)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)


@dataclass(frozen=True)
class Column:
    title: str
    view: View
    faded: bool = False


def flow_figure(
    columns: Sequence[Column], tables: Sequence[np.ndarray], names: bool = False, large: bool = False
) -> base.Figure:
    """`tables[i]` holds counts or shares: the segments of column i by those of the next, in the order shown.

    With `names`, the first and last column have their segments' names beside them. A segment's customdata
    is its branch id. The figure fills its container.
    """
    tables = [table / (table.sum() or 1) for table in tables]
    shares = [np.array([segment.share for segment in column.view.segments]) for column in columns]
    tops = [_stack(shares[0], np.arange(len(shares[0])))]
    for before, table, share in zip(shares, tables, shares[1:], strict=False):
        # Each segment stands level with its sources, so that few ribbons cross.
        middles = (tops[-1] + before * (1 - GAPS) / 2) @ table / np.maximum(table.sum(axis=0), 1e-12)
        tops.append(_stack(share, np.argsort(np.where(share > 0, middles, np.inf), kind="stable")))
    width = min(0.05 * max(len(columns) - 1, 1), 0.4)
    traces = [
        trace
        for at, table in enumerate(tables)
        for trace in _ribbons(at, columns[at : at + 2], table, tops[at : at + 2], width)
    ]
    traces += [_nodes(at, *parts, width) for at, parts in enumerate(zip(columns, shares, tops, strict=True))]

    last, side = len(columns) - 1, (8 + base.font_size(large) * 15) * names
    titles = [base.text(column.title) for column in columns]
    if any(column.faded for column in columns):
        titles = [t if c.faded else f"<b>{t}</b>" for t, c in zip(titles, columns, strict=True)]
    labels = [_names(at, columns[at], shares[at], tops[at], width) for at in sorted({0, last}) if names]
    return base.figure(
        traces,
        large,
        barmode="overlay",
        margin={"l": 8 + side, "r": 8 + side, "t": 8, "b": 8},
        annotations=[label for side_labels in labels for label in side_labels],
        xaxis={
            "range": [-width * 0.7, last + width * 0.7] if last else [-0.3, 0.3],
            "tickvals": list(range(len(columns))),
            "ticktext": titles,
            "tickangle": 0,
            "showgrid": False,
            "zeroline": False,
        },
        yaxis={**base.HIDDEN_AXIS, "range": [1.01, -0.01]},
    )


def level_flow(view: View, large: bool = False) -> base.Figure:
    """The levels around the chosen one, which stands out."""
    study, solution = view.study, view.study.solution
    chosen = solution.levels.index(len(view.segments))
    first = max(min(chosen - MOST_LEVELS // 2, len(solution.levels) - MOST_LEVELS), 0)
    rows = range(first, min(first + MOST_LEVELS, len(solution.levels)))
    columns, numbers = [], []
    for row in rows:
        k = solution.levels[row]
        level = study.view(view.segmentation.model_copy(update={"branches": solution.cut(k)}))
        column = Column(f"{k} segments", level)
        columns.append(column if row == chosen else replace(column, title=str(k), faded=True))
        numbers.append([solution.branches[branch].number - 1 for branch in level.branches])
    moves = study.memo(_moves)
    tables = [moves[row][np.ix_(*pair)] for row, pair in zip(rows, pairwise(numbers), strict=False)]
    return flow_figure(columns, tables, large=large)


def _moves(study: Study) -> list[np.ndarray]:
    """The weighted table of each level by the next."""
    solution, tables = study.solution, []
    for labels, shape in zip(
        pairwise(solution.fitted.placement.labels), pairwise(solution.levels), strict=True
    ):
        table = contingency(labels[0], labels[1], study.weights)
        tables.append(np.pad(table, [(0, k - held) for k, held in zip(shape, table.shape, strict=True)]))
    return tables


def _stack(shares: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The upper edge of each segment, from 0 at the top to 1."""
    steps = shares[order] * (1 - GAPS) + GAPS / max(len(shares) - 1, 1)
    tops = np.empty(len(shares))
    tops[order] = np.cumsum(steps) - steps + (GAPS / 2 if len(shares) == 1 else 0)
    return tops


def _nodes(at: int, column: Column, shares: np.ndarray, tops: np.ndarray, width: float) -> dict[str, Any]:
    segments = column.view.segments
    colours = [base.tint(segment.colour, 0.55) if column.faded else segment.colour for segment in segments]
    return {
        "type": "bar",
        "x": [at] * len(segments),
        "base": tops.round(4).tolist(),
        "y": np.maximum(shares * (1 - GAPS), THINNEST_NODE).round(4).tolist(),
        "width": width * (0.85 if column.faded else 1.3),
        "marker": {"color": colours},
        "text": [str(segment.number) if segment.share > 0.035 else "" for segment in segments],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "constraintext": "none",
        "textfont": {"color": list(map(base.ink_on, colours)), "weight": 400 if column.faded else 700},
        "customdata": column.view.branches,
        "hovertext": [
            f"<b>{s.number} {base.wrap(s.name, 40)}</b><br>"
            f"{formats.percent(s.share)}, {s.respondents:,} respondents"
            for s in segments
        ],
        "hoverinfo": "text",
    }


def _ribbons(
    at: int, pair: Sequence[Column], table: np.ndarray, tops: Sequence[np.ndarray], width: float
) -> list[dict[str, Any]]:
    """A filled trace per source segment, and unseen points half-way along that carry the hover text."""
    heights = table * (1 - GAPS)
    down_left, down_right = np.argsort(tops[0]), np.argsort(tops[1])
    leaves, enters = np.empty((2, *table.shape))
    leaves[:, down_right] = tops[0][:, None] + np.cumsum(heights[:, down_right], axis=1)
    enters[down_left] = tops[1] + np.cumsum(heights[down_left], axis=0)
    along = (at + width * 0.4 + _ALONG * (1 - width * 0.8)).round(3).tolist()
    opacity = 0.16 if all(column.faded for column in pair) else 0.42
    traces, middles, notes = [], [], []
    for row, source in enumerate(pair[0].view.segments):
        x: list[float | None] = []
        y: list[float | None] = []
        for place in np.flatnonzero(table[row] >= THINNEST_RIBBON):
            lower = leaves[row, place] + (enters[row, place] - leaves[row, place]) * _EASED
            x += [*along, *along[::-1], None]
            y += [*lower.round(3).tolist(), *(lower - heights[row, place])[::-1].round(3).tolist(), None]
            target = pair[1].view.segments[place]
            middles.append(round(float(lower.mean() - heights[row, place] / 2), 3))
            notes.append(
                f"{formats.percent(table[row, place] / table[row].sum())} of {source.number} "
                f"{base.wrap(source.name, 40)}<br>go to {target.number} {base.wrap(target.name, 40)}"
            )
        fill = {"fill": "toself", "fillcolor": source.colour, "opacity": opacity, "hoverinfo": "skip"}
        traces.append({"type": "scatter", "mode": "none", "x": x, "y": y, "zorder": -1, **fill})
    hover = {"marker": {"opacity": 0}, "hovertext": notes, "hoverinfo": "text"}
    return [
        *traces,
        {"type": "scatter", "mode": "markers", "x": [at + 0.5] * len(notes), "y": middles, **hover},
    ]


def _names(
    at: int, column: Column, shares: np.ndarray, tops: np.ndarray, width: float
) -> list[dict[str, Any]]:
    return [
        {
            "x": at + width * (0.7 if at else -0.7),
            "y": float(top + share * (1 - GAPS) / 2),
            "text": base.wrap(f"{segment.name} ({formats.percent(share)})", 27),
            "xanchor": "left" if at else "right",
            "align": "left" if at else "right",
            "showarrow": False,
        }
        for segment, share, top in zip(column.view.segments, shares, tops, strict=True)
    ]
