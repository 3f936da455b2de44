"""Any number of box plots in a handful of traces. A subplot for each would take a second to paint."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from segdash.analysis.basis_profiles import Column, Marker
from segdash.analysis.study import Segment
from segdash.figures import base, formats
from segdash.figures.base import Figure

SIGNS = {Marker.HIGH: "▲", Marker.LOW: "▼", Marker.UNCERTAIN_HIGH: "△", Marker.UNCERTAIN_LOW: "▽"}
FILL = {0: 0.22, 1: 0.45, 2: 1.0}
FOCUS_WASH = "#dde9f7"

Band = list[tuple[Segment, float]]
"""Segments that stand side by side, each with its left edge."""


class BoxCanvas:
    """Positions are pixels from the top left."""

    def __init__(self, width: float, large: bool) -> None:
        self.width = width
        self.large = large
        self.em = base.font_size(large)
        self.line_height = 1.3 * self.em
        self.value_width = 4.2 * self.em
        self.wrap = cache(base.wrap)
        """Every cell's hover text repeats the labels of its row and column."""
        self._parts: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))

    def scale(self, column: Column, left: float, width: float, value: float) -> float:
        """Where a value lies in a cell, which keeps room on its right for the mean as text."""
        along = (min(max(float(value), column.low), column.high) - column.low) / (column.high - column.low)
        return round(left + 6 + along * (width - self.value_width - 8), 1)

    def label_width(self, columns: Iterable[Column], most_share: float) -> float:
        longest = max(len(column.label) for column in columns)
        return min(most_share * self.width, (longest + 3) * base.LETTER_WIDTH * self.em + 8)

    def bands(
        self, segments: Sequence[Segment], left: float, narrowest_ems: float
    ) -> tuple[list[Band], float]:
        """Segments side by side from `left`, in as few bands as they fit, and the width that each gets."""
        fitting = max(int((self.width - left) / (narrowest_ems * self.em)), 1)
        across = math.ceil(len(segments) / math.ceil(len(segments) / fitting))
        panel = (self.width - left) / across
        runs = (segments[first : first + across] for first in range(0, len(segments), across))
        return [[(segment, left + place * panel) for place, segment in enumerate(run)] for run in runs], panel

    def area(
        self,
        left: float,
        top: float,
        width: float,
        height: float,
        fill: str,
        click: Any = None,
        hover: str = "",
    ) -> None:
        """A background. `click` becomes its customdata."""
        self._add(
            "areas",
            base=left,
            x=width,
            y=top + height / 2,
            width=height,
            fill=fill,
            customdata=click,
            hovertext=hover,
        )

    def text(self, x: float, y: float, text: str, side: str = "right", colour: str = base.INK) -> None:
        """Escaped text on one side of a point, centred on it vertically."""
        self._add("texts", x=x, y=y, text=text, textposition=f"middle {side}", colour=colour)

    def paragraph(
        self,
        words: str,
        x: float,
        top: float,
        width: float,
        side: str = "right",
        bold: bool = False,
        colour: str = base.INK,
    ) -> float:
        """Users' text wrapped to a width, on one side of x. Returns the height that it takes."""
        lines = base.wrap(words, base.letters_in((width - 8) * (0.92 if bold else 1), self.large))
        height = (lines.count("<br>") + 1) * self.line_height + 0.5 * self.em
        self.text(x, top + height / 2, f"<b>{lines}</b>" if bold else lines, side, colour)
        return height

    def box(
        self,
        column: Column,
        left: float,
        y: float,
        width: float,
        box: np.ndarray,
        mean: float,
        marker: int,
        colour: str,
    ) -> None:
        value = f"{SIGNS.get(Marker(marker), '')}{formats.level(mean, column.is_share)}"
        sure = abs(marker) == 2
        self.text(
            left + width - 2,
            y,
            f"<b>{value}</b>" if sure else value,
            "left",
            base.INK if sure else base.MUTED,
        )
        if not np.isfinite(box).all() or not np.isfinite(mean):
            return
        low, first, median, third, high, dot = (self.scale(column, left, width, at) for at in (*box, mean))
        half = 0.45 * self.em
        self.line("whiskers", [low, first, None, third, high], [y, y, None, y, y])
        self.line("medians", [median, median], [y - half, y + half])
        fill = base.tint(colour, FILL[abs(marker)])
        self._add("boxes", base=first - 1, x=third - first + 2, y=y, width=2 * half, fill=fill, edge=colour)
        self._add("means", x=dot, y=y)

    def line(self, part: str, x: list[Any], y: list[Any]) -> None:
        """A stroke of the whiskers, medians or totals."""
        self._parts[part]["x"] += [*x, None]
        self._parts[part]["y"] += [*y, None]

    def figure(self, height: float) -> Figure:
        parts = {name: dict(part) for name, part in self._parts.items()}
        areas, boxes, texts = (parts.get(name, {}) for name in ("areas", "boxes", "texts"))
        bar, quiet = {"type": "bar", "orientation": "h"}, {"type": "scatter", "hoverinfo": "skip"}

        def strokes(part: str, **line: Any) -> dict[str, Any]:
            return {**quiet, "mode": "lines", "line": line, **parts.get(part, {})}

        box_marker = {"color": boxes.pop("fill", []), "line": {"color": boxes.pop("edge", []), "width": 1}}
        dot = {"color": "white", "size": self.em / 2.4, "line": {"color": base.INK, "width": 1}}
        data = [
            {
                **bar,
                "marker": {"color": areas.pop("fill", []), "line": {"width": 0}},
                "hoverinfo": "text",
                **areas,
            },
            {**bar, "marker": box_marker, "hoverinfo": "skip", **boxes},
            strokes("whiskers", color=base.FAINT, width=1),
            strokes("totals", color=base.INK, width=1, dash="2px,2px"),
            strokes("medians", color=base.INK, width=1.5),
            {**quiet, "mode": "markers", "marker": dot, **parts.get("means", {})},
            {**quiet, "mode": "text", "textfont": {"color": texts.pop("colour", [])}, **texts},
        ]
        return base.figure(
            data,
            self.large,
            height=max(round(height), 40),
            margin=dict.fromkeys("lrtb", 0),
            barmode="overlay",
            xaxis={**base.HIDDEN_AXIS, "range": [0, self.width]},
            yaxis={**base.HIDDEN_AXIS, "range": [max(height, 40), 0]},
        )

    def _add(self, part: str, **fields: Any) -> None:
        for name, value in fields.items():
            self._parts[part][name].append(value)
