"""The profile plot and the heat map: basis items down, segments across."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from segdash.analysis.basis_profiles import BasisProfiles, Marker
from segdash.analysis.profiles import profile, shown_by_stem, shown_columns
from segdash.analysis.study import Segment, View
from segdash.figures import base, formats
from segdash.figures.base import ABOVE, BELOW, PLAIN_BAR, Figure
from segdash.figures.box_canvas import SIGNS, Band, BoxCanvas

GAP = 4
# The distance from the total at which a heat map's colour is full: 40 points, or 0.8 standard deviations.
FULL_EFFECT = 0.8
# A new battery this far below the segments' names gets them again, since they have scrolled away.
HEAD_AGAIN_EMS = 34


@dataclass(frozen=True)
class _Cell:
    segment: Segment
    at: int
    effect: float
    left: float
    top: float
    width: float
    height: float


_Painter = Callable[[BoxCanvas, BasisProfiles, _Cell, str, str], None]


def profile_plot(view: View, width: int = 1280, large: bool = False) -> Figure:
    """A bar per segment and item, against a tick for the total. Marker variables are in colour."""
    return _grid(view, width, large, _paint_bar, narrowest_ems=12)


def heat_map(view: View, width: int = 1280, large: bool = False) -> Figure:
    """Each segment's figure, shaded by its distance from the total."""
    return _grid(view, width, large, _paint_shade, narrowest_ems=6.5)


def _paint_bar(canvas: BoxCanvas, profiles: BasisProfiles, cell: _Cell, figure: str, hover: str) -> None:
    row, column, middle = cell.segment.number - 1, profiles.columns[cell.at], cell.top + cell.height / 2
    strength = abs(int(profiles.markers[row, cell.at]))
    places = [column.low, profiles.means[row, cell.at], profiles.total[cell.at]]
    start, end, total = (canvas.scale(column, cell.left, cell.width, place) for place in places)
    canvas.area(cell.left, cell.top, cell.width, cell.height - 1, base.WASH, hover=hover)
    if not math.isnan(end):
        colour = (
            base.tint(cell.segment.colour, 1 if strength == Marker.HIGH else 0.45) if strength else PLAIN_BAR
        )
        canvas.area(
            start, middle - 0.45 * canvas.em, max(end - start, 1), 0.9 * canvas.em, colour, hover=hover
        )
        canvas.line("medians", [total, total], [middle - 0.65 * canvas.em, middle + 0.65 * canvas.em])
    canvas.text(cell.left + cell.width - 2, middle, figure, "left", base.INK if strength else base.MUTED)


def _paint_shade(canvas: BoxCanvas, profiles: BasisProfiles, cell: _Cell, figure: str, hover: str) -> None:
    fill = base.tint(ABOVE if cell.effect > 0 else BELOW, min(abs(cell.effect) / FULL_EFFECT, 1))
    canvas.area(cell.left, cell.top, cell.width, cell.height - 1, fill, hover=hover)
    canvas.text(cell.left + cell.width / 2, cell.top + cell.height / 2, figure, "center", base.ink_on(fill))


def _grid(view: View, width: int, large: bool, paint: _Painter, narrowest_ems: float) -> Figure:
    canvas, profiles = BoxCanvas(width, large), profile(view)
    effects = profiles.effects().tolist()
    labels = canvas.label_width((profiles.columns[at] for at in shown_columns(profiles)), 0.24)
    margin = labels + 4 * canvas.em
    bands, panel = canvas.bands(view.segments, margin, narrowest_ems)
    top = 0.0
    for band in bands:
        top = headed = _head(canvas, band, top, panel - GAP)
        for stem, run in shown_by_stem(profiles):
            if top - headed > HEAD_AGAIN_EMS * canvas.em:
                top = headed = _head(canvas, band, top + canvas.em, panel - GAP)
            if stem:
                top += canvas.paragraph(stem, 0, top + GAP, width, bold=True, colour=base.MUTED) + GAP
            for at in run:
                height = canvas.paragraph(profiles.columns[at].label, labels, top, labels, "left")
                total = formats.level(profiles.total[at], profiles.columns[at].is_share)
                canvas.text(margin - 2 * GAP, top + height / 2, total, "left", base.MUTED)
                for segment, left in band:
                    cell = _Cell(segment, at, effects[segment.number - 1][at], left, top, panel - GAP, height)
                    paint(canvas, profiles, cell, *_texts(canvas, profiles, cell, total))
                top += height
        top += canvas.em
    return canvas.figure(top)


def _texts(canvas: BoxCanvas, profiles: BasisProfiles, cell: _Cell, total: str) -> tuple[str, str]:
    """A cell's figure with its marker's sign, and what hovering over it says."""
    row, column = cell.segment.number - 1, profiles.columns[cell.at]
    marker = Marker(profiles.markers[row, cell.at])
    own = formats.level(profiles.means[row, cell.at], column.is_share)
    label, name = canvas.wrap(column.label, 50), canvas.wrap(cell.segment.name, 50)
    hover = f"<b>{label}</b><br>{name}: {own}<br>Total: {total}"
    figure = SIGNS.get(marker, "") + own
    return f"<b>{figure}</b>" if abs(marker) == Marker.HIGH else figure, hover


def _head(canvas: BoxCanvas, band: Band, top: float, width: float) -> float:
    """Names stand on a strip in their segments' colours, with number and size."""
    letters = base.letters_in(width - GAP, canvas.large)
    names = [base.wrap(segment.name, letters) for segment, _ in band]
    line_counts = np.array([name.count("<br>") + 1 for name in names])
    strip = top + line_counts.max() * canvas.line_height + GAP
    one_line = letters >= 22
    height = (1 if one_line else 2) * canvas.line_height + GAP
    for (segment, left), name, lines in zip(band, names, line_counts, strict=True):
        centre = left + width / 2
        canvas.text(centre, strip - GAP - lines * canvas.line_height / 2, f"<b>{name}</b>", "center")
        size = f"<b>{segment.number}</b> · {formats.percent(segment.share)}{' · ' if one_line else '<br>'}"
        canvas.area(left, strip, width, height, segment.colour)
        canvas.text(
            centre,
            strip + height / 2,
            f"{size}n = {segment.respondents:,}",
            "center",
            base.ink_on(segment.colour),
        )
    canvas.text(band[0][1] - 2 * GAP, strip + height / 2, "Total", "left", base.MUTED)
    return float(strip + height + 2)
