"""One question by segment: stacked bars or a mosaic for categories, boxes for numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from segdash.analysis.crosstabs import Crosstab
from segdash.analysis.study import Segment
from segdash.figures import base, formats
from segdash.figures.base import ABOVE, BELOW, Figure
from segdash.figures.box_canvas import BoxCanvas
from segdash.figures.formats import round_ticks, row_texts

# Paul Tol's light set, so that an answer's colour is not taken for a segment's.
ANSWER_COLOURS = (
    *("#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#aaaa00"),
    *("#4a5a70", "#dddddd"),
)
MOST_STEPS = 12
GAP = 4


@dataclass(frozen=True)
class _Lane:
    """The strip of the chart that belongs to the total or to one segment."""

    column: int
    colour: str
    top: float
    height: float

    @property
    def middle(self) -> float:
        return self.top + self.height / 2


def question_chart(
    table: Crosstab, segments: Sequence[Segment], width: int = 900, mosaic: bool = False, large: bool = False
) -> Figure:
    """In a mosaic a segment's bar is as thick as the segment is large."""
    canvas = BoxCanvas(width, large)
    parts = [] if table.is_number else _parts(table)
    top = _legend(canvas, parts, width) if parts else 0.0
    lanes = _lanes(canvas, table, segments, top, mosaic and not table.is_number)
    bottom = lanes[-1].top + lanes[-1].height + GAP
    if table.is_number:
        bottom = _boxes(canvas, table, lanes, bottom)
    else:
        _stacks(canvas, parts, lanes)
    return canvas.figure(bottom)


def _lanes(
    canvas: BoxCanvas, table: Crosstab, segments: Sequence[Segment], top: float, mosaic: bool
) -> list[_Lane]:
    """Each lane stands under its name and base."""
    usual = (2.8 if len(segments) <= 6 else 1.5) * canvas.em
    rows = [("Total", base.FAINT, 1.0)]
    rows += [(f"{segment.number}. {segment.name}", segment.colour, segment.share) for segment in segments]
    lanes = []
    for column, (name, colour, share) in enumerate(rows):
        thickness = 1.2 * usual * len(segments) * share if mosaic and column else usual
        height = canvas.paragraph(name, 3 * GAP, top, canvas.width - 7 * canvas.em)
        canvas.text(
            canvas.width - 2, top + height / 2, f"n = {table.respondents[column]:,}", "left", base.MUTED
        )
        canvas.area(0, top + GAP, 1.5 * GAP, height - GAP + thickness, colour)
        lanes.append(_Lane(column, colour, top + height, thickness))
        top += height + thickness + (GAP if column else 3 * GAP)
    return lanes


def _parts(table: Crosstab) -> list[tuple[str, str, np.ndarray]]:
    """The name, colour and shares of each part of a stack. Rare answers of very many are pooled."""
    names, shares, kind = list(table.variable.answers), table.shares, table.variable.kind
    if kind == "binary":
        return list(zip(names[::-1], (ABOVE, base.GRID), shares[::-1], strict=False))
    if kind == "ordinal":
        groups = np.array_split(np.arange(len(names)), max(min(len(names), MOST_STEPS), 1))
        steps = np.linspace(-1, 1, len(groups))
        return [
            (
                names[group[0]] + (f" to {names[group[-1]]}" if len(group) > 1 else ""),
                base.tint(ABOVE if step > 0 else BELOW, abs(step)) if abs(step) > 0.01 else base.GRID,
                shares[group].sum(axis=0),
            )
            for group, step in zip(groups, steps, strict=True)
            if len(group)
        ]
    if len(names) > len(ANSWER_COLOURS):
        order = np.argsort(-shares[:, 0], kind="stable")
        common, rare = np.split(order, [len(ANSWER_COLOURS) - 1])
        names = [*(names[at] for at in common), f"{len(rare)} others"]
        shares = np.vstack([shares[common], shares[rare].sum(axis=0)])
    return list(zip(names, ANSWER_COLOURS, shares, strict=False))


def _legend(canvas: BoxCanvas, parts: list[tuple[str, str, np.ndarray]], width: float) -> float:
    """The answers in the order of the stack, flowing like text. Returns its lower edge."""
    x = top = bottom = 0.0
    for name, colour, _ in parts:
        letters = base.breadth(name) + 2
        needed = min(letters * base.LETTER_WIDTH * canvas.em + 2 * GAP, width - 2 * canvas.em)
        if x + needed + 1.4 * canvas.em > width:
            x, top = 0.0, bottom
        canvas.area(x, top + 0.4 * canvas.em, canvas.em, canvas.em, colour)
        bottom = max(bottom, top + canvas.paragraph(name, x + 1.3 * canvas.em, top, needed))
        x += needed + 1.6 * canvas.em
    return bottom + 2 * GAP


def _stacks(canvas: BoxCanvas, parts: list[tuple[str, str, np.ndarray]], lanes: list[_Lane]) -> None:
    left = 3.0 * GAP
    room = canvas.width - left
    for lane in lanes:
        x = left
        for name, colour, shares in parts:
            share = float(shares[lane.column])
            if not share > 0:
                continue
            length, figure = share * room, formats.percent(share)
            hover = f"{base.wrap(name, 60)}: {figure}"
            canvas.area(x, lane.top, max(length - 1, 0.5), lane.height, colour, hover=hover)
            if length > 0.75 * len(figure) * canvas.em and lane.height > canvas.em:
                canvas.text(x + length / 2, lane.middle, figure, "center", base.ink_on(colour))
            x += length


def _boxes(canvas: BoxCanvas, table: Crosstab, lanes: list[_Lane], bottom: float) -> float:
    if np.isnan(table.quantiles).all():
        return bottom
    low, high = np.nanmin(table.quantiles), np.nanmax(table.quantiles)
    start, length = 2.5 * canvas.em, canvas.width - 12 * canvas.em
    places = (start + (table.quantiles - low) / (high - low or 1) * length).tolist()
    medians = row_texts(table.medians.tolist(), False)
    for lane in lanes:
        if not table.respondents[lane.column]:
            continue
        fifth, first, median, third, last = places[lane.column]
        y, half = lane.middle, 0.34 * lane.height
        figures = row_texts(table.quantiles[lane.column].tolist(), False)
        hover = "5%: {}<br>25%: {}<br>Median: {}<br>75%: {}<br>95%: {}".format(*figures)
        canvas.area(
            first - 1, y - half, third - first + 2, 2 * half, base.tint(lane.colour, 0.6), hover=hover
        )
        canvas.line("whiskers", [fifth, first, None, third, last], [y, y, None, y, y])
        canvas.line("totals", [places[0][2]] * 2, [lane.top, lane.top + lane.height])
        canvas.line("medians", [median, median], [y - half, y + half])
        canvas.text(canvas.width - 2, y, f"median <b>{medians[lane.column]}</b>", "left")
    canvas.line("whiskers", [start, start + length], [bottom, bottom])
    for tick in round_ticks(low, high):
        x = start + (tick - low) / (high - low or 1) * length
        canvas.line("whiskers", [x, x], [bottom, bottom + GAP])
        canvas.text(x, bottom + GAP + canvas.em * 0.8, f"{tick:,.10g}", "center", base.MUTED)
    return bottom + GAP + 1.8 * canvas.em
