"""Box plots of the basis: a table of means, with a native chart over each segment's column."""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from segdash.analysis.basis_profiles import BasisProfiles, Marker
from segdash.analysis.profiles import profile, shown_by_stem
from segdash.analysis.study import Segment, View
from segdash.exports.deck.canvas import Box, Deck, Slide
from segdash.exports.deck.charts import Series, add_whiskers, row_bars
from segdash.exports.deck.grid import Cell, Row, add_table, band, even_parts, head, row_height, segment_head
from segdash.figures.base import tint
from segdash.figures.box_canvas import SIGNS
from segdash.figures.formats import level
from segdash.progress import Progress

MOST_ACROSS = 6
FONT = 10
VALUE_WIDTH = 46
HOW_TO_READ = (
    "A box spans the middle half of the segment’s estimates in resamples, and its whiskers 90% of them. The "
    "figure is the respondents’ mean, and the thin line everyone’s. ▲ ▼ far from everyone; △ ▽ far, but "
    "uncertain."
)

Line = int | str
"""A column of the profiles, or the stem of the battery that follows."""


def under_stems(profiles: BasisProfiles, columns: Sequence[int]) -> list[Line]:
    lines: list[Line] = []
    for stem, run in groupby(columns, lambda at: profiles.columns[at].variable.battery):
        lines += [*([stem or "Other questions"] if stem or lines else []), *run]
    return lines


def along(values: np.ndarray, lines: Sequence[Line]) -> np.ndarray:
    """A value per column, laid out by line."""
    return np.array([values[line] if isinstance(line, int) else values[0] * np.nan for line in lines])


def line_labels(profiles: BasisProfiles, lines: Sequence[Line]) -> list[str]:
    return [profiles.columns[line].label if isinstance(line, int) else line for line in lines]


def mean_cell(profiles: BasisProfiles, segment: Segment, at: int) -> Cell:
    marker = Marker(profiles.markers[segment.number - 1, at])
    mean = level(profiles.means[segment.number - 1, at], profiles.columns[at].is_share)
    return Cell(f"{SIGNS.get(marker, '')}{mean}", "r", bold=abs(marker) == Marker.HIGH)


def total_cell(profiles: BasisProfiles, at: int) -> Cell:
    return Cell(level(profiles.total[at], profiles.columns[at].is_share), "r")


def box_slides(deck: Deck, view: View, base: str, progress: Progress) -> None:
    profiles, footnote = profile(view), f"{HOW_TO_READ} {base}"
    area, shown = deck.area_above(footnote), [at for _, run in shown_by_stem(profiles) for at in run]
    slides: list[tuple[Sequence[Segment], list[Line], list[float]]] = []
    for segments in even_parts(view.segments, MOST_ACROSS):
        longest = max(len(profiles.columns[at].label) for at in shown)
        label = min(max(5.6 * longest + 12, 110), 0.27 * area.width)
        widths = [label, 44, *[(area.width - label - 44) / len(segments)] * len(segments)]
        header, *rows = _rows(profiles, segments, under_stems(profiles, shown))
        tallest = max(row_height(row, widths, FONT) for row in rows)
        room = max(int((area.height - row_height(header, widths, FONT)) / tallest), 3)
        most = next(
            most
            for most in range(room, 0, -1)
            if all(len(under_stems(profiles, part)) <= room for part in even_parts(shown, most))
        )
        slides += [(segments, under_stems(profiles, part), widths) for part in even_parts(shown, most)]
    for at, (segments, lines, widths) in enumerate(slides, 1):
        progress((at - 1) / len(slides), "Drawing the box plots")
        count = f" ({at} of {len(slides)})" if len(slides) > 1 else ""
        slide = deck.slide(f"The segments side by side{count}", footnote)
        header_height, *heights = add_table(
            slide, area, widths, _rows(profiles, segments, lines), FONT, even=True
        )
        for place, segment in enumerate(segments):
            left = area.left + sum(widths[: 2 + place]) + 8
            box = Box(left, area.top + header_height, widths[-1] - VALUE_WIDTH - 8, sum(heights))
            _boxes(slide, box, profiles, segment, lines)


def _rows(profiles: BasisProfiles, segments: Sequence[Segment], lines: Sequence[Line]) -> list[Row]:
    rows: list[Row] = [[head("Question", "l"), head("All", "r"), *map(segment_head, segments)]]
    for line in lines:
        if isinstance(line, str):
            rows.append(band(line))
        else:
            means = (mean_cell(profiles, segment, line) for segment in segments)
            rows.append([Cell(profiles.columns[line].label), total_cell(profiles, line), *means])
    return rows


def _boxes(slide: Slide, box: Box, profiles: BasisProfiles, segment: Segment, lines: Sequence[Line]) -> None:
    """Stacked bars, of which the first is unseen. Every row runs from 0 to 1 along its own scale."""
    low, high = np.array([(column.low, column.high) for column in profiles.columns]).T
    quantiles = (profiles.boxes[segment.number - 1] - low[:, None]) / (high - low)[:, None]
    lowest, first, median, third, highest = along(quantiles.clip(0, 1), lines).T
    # A box of no width would vanish.
    thinnest = 0.012
    series = [
        Series("Up to the lower quartile", first.clip(0, 1 - 2 * thinnest).tolist()),
        Series("To the median", (median - first).clip(thinnest).tolist(), segment.colour),
        Series("To the upper quartile", (third - median).clip(thinnest).tolist(), tint(segment.colour, 0.55)),
    ]
    labels = line_labels(profiles, lines)
    chart = row_bars(slide, box, f"Box plots: {segment.name}", labels, series, (0, 1), "0%", stacked=True)
    add_whiskers(chart.plots[0].series[0], "minus", (first - lowest).tolist())
    add_whiskers(chart.plots[0].series[2], "plus", (highest - third).tolist())

    totals, step = along((profiles.total - low) / (high - low), lines), box.height / len(lines)
    ticks = [
        [(box.left + total * box.width, box.top + (row + end) * step) for end in (0.08, 0.92)]
        for row, total in enumerate(totals)
        if math.isfinite(total)
    ]
    if ticks:
        slide.strokes(ticks, None, 0.75)
