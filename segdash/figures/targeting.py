"""Segments as bubbles on two measures."""

from typing import Any

import numpy as np

from segdash.analysis.targeting import Axis, Targeting
from segdash.figures import base, formats
from segdash.figures.base import Figure
from segdash.figures.formats import round_ticks

NAME_LETTERS = 26
LARGEST_RADIUS_EMS = 3.6
# Where a name may stand, as steps away from its bubble in each of twelve directions.
DISTANCES_EMS = (0.3, 2, 4, 7, 10, 14)
DIRECTIONS = np.radians([0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240])


def targeting_chart(chart: Targeting, width: int = 900, height: int = 520, large: bool = False) -> Figure:
    """A bubble's area is its segment's size, and the dotted lines are the total."""
    em = base.font_size(large)
    x_title = base.wrap(chart.x.title, base.letters_in(0.8 * width, large))
    y_title = base.wrap(chart.y.title, base.letters_in(0.85 * height, large))
    margin = {"l": (y_title.count("<br>") + 5.5) * 1.3 * em, "r": 8, "t": 8}
    margin["b"] = (x_title.count("<br>") + 3.2) * 1.3 * em
    plot = np.maximum([width - margin["l"] - 8, height - margin["b"] - 8], 12 * em)

    points = np.column_stack([chart.x.values, chart.y.values])
    answered = np.isfinite(points).all(axis=1)
    segments, points = (
        [s for s, known in zip(chart.segments, answered, strict=True) if known],
        points[answered],
    )
    shares = np.array([segment.share for segment in segments])
    radii = LARGEST_RADIUS_EMS * em * np.sqrt(shares / max(shares.max(initial=0), 0.3))
    ranges = np.array([_range(chart.x, 0.16), _range(chart.y, 0.24)])
    pixels = (points - ranges[:, 0]) / np.ptp(ranges, axis=1) * plot

    names = [base.wrap(f"{segment.number}. {segment.name}", NAME_LETTERS) for segment in segments]
    sizes = np.array([_size(f"{s.number}. {s.name}", em) for s in segments]).reshape(-1, 2)
    offsets = _place_names(pixels, radii, sizes, plot, em)
    look = {"arrowhead": 0, "arrowwidth": 1, "arrowcolor": base.INK, "borderpad": 1, "bgcolor": "#ffffffcc"}
    labels = [
        {"x": x, "y": y, "ax": dx, "ay": -dy, "standoff": radius, "text": name, **look}
        for (x, y), (dx, dy), radius, name in zip(
            points.tolist(), offsets, radii.tolist(), names, strict=True
        )
    ]
    for label, segment in zip(labels, segments, strict=True):
        label["bordercolor"] = segment.colour
    # A size is written in its bubble where it fits, and no smaller bubble, which is drawn on top, covers it.
    apart = np.linalg.norm(pixels[:, None] - pixels, axis=2)
    covered = (apart < radii + 1.2 * em) & (radii <= radii[:, None]) & ~np.eye(len(radii), dtype=bool)
    clear = (radii > 1.2 * em) & ~covered.any(axis=1)
    order = np.argsort(-shares, kind="stable").tolist()
    bubbles = {
        "type": "scatter",
        "mode": "markers+text",
        "x": points[order, 0].tolist(),
        "y": points[order, 1].tolist(),
        "text": [formats.percent(shares[at]) if clear[at] else "" for at in order],
        "textfont": {"color": [base.ink_on(segments[at].colour) for at in order], "weight": 700},
        "marker": {
            "size": (2 * radii[order]).tolist(),
            "color": [segments[at].colour for at in order],
            "opacity": 0.88,
            "line": {"color": "white", "width": 1.5},
        },
        "hoverinfo": "text",
        "hovertext": [
            f"<b>{names[at]}</b><br>{formats.percent(shares[at])}, n = {segments[at].respondents:,}<br>"
            f"Across: {formats.level(points[at, 0], chart.x.is_share)}<br>"
            f"Up: {formats.level(points[at, 1], chart.y.is_share)}"
            for at in order
        ],
    }
    dotted = {"type": "line", "layer": "below", "line": {"color": base.MUTED, "width": 1, "dash": "dot"}}
    totals = [
        {**dotted, "x0": chart.x.total, "x1": chart.x.total, "yref": "paper", "y0": 0, "y1": 1},
        {**dotted, "y0": chart.y.total, "y1": chart.y.total, "xref": "paper", "x0": 0, "x1": 1},
    ]
    return base.figure(
        [bubbles],
        large,
        height=round(plot[1] + margin["b"] + 8),
        margin=margin,
        xaxis=_axis(chart.x, x_title, ranges[0], em),
        yaxis=_axis(chart.y, y_title, ranges[1], em),
        annotations=labels,
        shapes=totals if segments else [],
    )


def _range(axis: Axis, padding: float) -> tuple[float, float]:
    known = [value for value in (*axis.values, axis.total) if np.isfinite(value)] or [0.0]
    room = padding * (np.ptp(known) or abs(known[0]) or 1)
    return min(known) - room, max(known) + room


def _axis(axis: Axis, title: str, limits: np.ndarray, em: float) -> dict[str, Any]:
    return {
        "title": {"text": title, "font": {"size": em, "weight": 600}, "standoff": em / 2},
        "range": limits.tolist(),
        "tickformat": ".1~%" if axis.is_share else ",~f",
        "tickvals": round_ticks(*(limits.clip(0, 1) if axis.is_share else limits).tolist()),
        "zeroline": False,
    }


def _size(name: str, em: float) -> tuple[float, float]:
    lines = base.wrapped_lines(name, NAME_LETTERS)
    letters = max(map(base.breadth, lines))
    return letters * base.LETTER_WIDTH * em + 4, len(lines) * 1.3 * em + 4


def _place_names(
    centres: np.ndarray, radii: np.ndarray, sizes: np.ndarray, plot: np.ndarray, em: float
) -> list[list[float]]:
    """For each name, the offset from its bubble at which it covers least of the bubbles and other names."""
    directions = np.column_stack([np.cos(DIRECTIONS), np.sin(DIRECTIONS)])
    lows, highs = centres - radii[:, None], centres + radii[:, None]
    offsets = []
    for centre, radius, size in zip(centres, radii, sizes, strict=True):
        # The name's edge, not its middle, keeps the distance.
        edges = np.clip(2 * directions, -1, 1) * size / 2
        options = np.vstack([directions * (radius + distance * em) + edges for distance in DISTANCES_EMS])
        low, high = centre + options - size / 2, centre + options + size / 2
        covered = (np.minimum(high[:, None], highs) - np.maximum(low[:, None], lows)).clip(0).prod(axis=2)
        outside = size.prod() - (np.minimum(high, plot) - np.maximum(low, 0)).clip(0).prod(axis=1)
        # The line to a name should not run through another bubble.
        along = centre + options[:, None] * np.linspace(0.2, 0.8, 7)[:, None]
        crossed = (np.linalg.norm(along[:, :, None] - centres, axis=3) < radii) & (centres != centre).any(
            axis=1
        )
        costs = 4 * (covered.sum(axis=1) + outside) + em**2 * crossed.any(axis=1).sum(axis=1)
        best = np.argmin(costs + 0.1 * np.arange(len(options)))
        lows, highs = np.vstack([lows, low[best]]), np.vstack([highs, high[best]])
        offsets.append(options[best].tolist())
    return offsets
