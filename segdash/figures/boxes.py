"""Box plots of the basis: a panel per segment, or a panel per variable.

What can be clicked carries customdata with the `focus` (a branch id) or the `item` (a column) it stands for.
"""

import numpy as np

from segdash.analysis.basis_profiles import BasisProfiles
from segdash.analysis.profiles import profile, shown_by_stem, shown_columns
from segdash.analysis.study import Segment, View
from segdash.figures import base, formats
from segdash.figures.base import Figure
from segdash.figures.box_canvas import FOCUS_WASH, Band, BoxCanvas

GAP = 6
FEW_ROWS = 14
NARROWEST_PANEL_EMS = 9.5
ITEM_PANEL_EMS = 21


def boxes_by_segment(
    view: View, width: int = 820, focus: int | None = None, item: int | None = None, large: bool = False
) -> Figure:
    """Segments side by side, in as many bands as they need, with the sample's means as a line."""
    canvas, profiles = BoxCanvas(width, large), profile(view)
    margin = canvas.label_width((profiles.columns[at] for at in shown_columns(profiles)), 0.26)
    bands, panel = canvas.bands(view.segments, margin, NARROWEST_PANEL_EMS)
    top = 0.0
    for band in bands:
        top = _headings(canvas, band, top, panel - GAP)
        for stem, run in shown_by_stem(profiles):
            if stem:
                top += canvas.paragraph(stem, 2, top, width, bold=True, colour=base.MUTED)
            top = _rows(canvas, profiles, run, band, top, panel - GAP, focus, item)
        top += 2 * GAP
    return canvas.figure(top)


def _headings(canvas: BoxCanvas, band: Band, top: float, width: float) -> float:
    letters = base.letters_in(width - 14, canvas.large)
    names = [base.wrap(f"{segment.number}. {segment.name}", letters - 1) for segment, _ in band]
    sizes = [
        f"{formats.percent(s.share)} · n = {s.respondents:,}"
        + (f"<br>{s.centres:,} centres" if s.centres else "")
        for s, _ in band
    ]
    name_height = (max(name.count("<br>") for name in names) + 1) * canvas.line_height + GAP
    size_height = (sizes[0].count("<br>") + 1) * canvas.line_height + GAP
    for (segment, left), name, size in zip(band, names, sizes, strict=True):
        click = {"focus": segment.branch}
        canvas.area(left, top, width, name_height, segment.colour, click, "Click to highlight")
        canvas.text(left + 4, top + name_height / 2, f"<b>{name}</b>", colour=base.ink_on(segment.colour))
        canvas.text(left + 4, top + name_height + size_height / 2, size, colour=base.MUTED)
    return top + name_height + size_height


def _rows(
    canvas: BoxCanvas,
    profiles: BasisProfiles,
    columns: list[int],
    band: Band,
    top: float,
    width: float,
    focus: int | None,
    item: int | None,
) -> float:
    margin = band[0][1]
    padding = (1.5 if len(profiles.columns) <= FEW_ROWS else 0.5) * canvas.em
    middles = []
    for at in columns:
        label = base.wrap(profiles.columns[at].label, base.letters_in(margin - 10, canvas.large))
        height = (label.count("<br>") + 1) * canvas.line_height + padding
        middles.append(top + height / 2)
        canvas.area(
            0, top, margin, height, FOCUS_WASH if at == item else "white", {"item": at}, "Click to highlight"
        )
        canvas.text(margin - 6, middles[-1], f"<b>{label}</b>" if at == item else label, "left")
        for segment, left in band:
            _cell(canvas, profiles, segment, at, (left, top, width, height), focus, item, {"item": at})
        top += height
    for _, left in band:
        xs = [canvas.scale(profiles.columns[at], left, width, profiles.total[at]) for at in columns]
        reach = 0.7 * canvas.em
        canvas.line("totals", [xs[0], *xs, xs[-1]], [middles[0] - reach, *middles, middles[-1] + reach])
    return top


def _cell(
    canvas: BoxCanvas,
    profiles: BasisProfiles,
    segment: Segment,
    at: int,
    place: tuple[float, float, float, float],
    focus: int | None,
    item: int | None,
    click: dict[str, int],
) -> None:
    left, top, width, height = place
    row, column = segment.number - 1, profiles.columns[at]
    box, mean = profiles.boxes[row, at], profiles.means[row, at]
    own, total, *quartiles = (
        formats.level(v, column.is_share) for v in (mean, profiles.total[at], *box[1:4])
    )
    hover = (
        f"<b>{canvas.wrap(column.label, 50)}</b><br>{segment.number}. {canvas.wrap(segment.name, 50)}<br>"
        f"Respondents: {own} (everyone: {total})<br>Box: {' · '.join(quartiles)}"
    )
    fill = FOCUS_WASH if segment.branch == focus or at == item else base.WASH
    canvas.area(left, top, width, height - 1, fill, click, hover)
    canvas.box(
        column, left, top + height / 2, width, box, mean, int(profiles.markers[row, at]), segment.colour
    )


def boxes_by_variable(
    view: View, width: int = 820, focus: int | None = None, item: int | None = None, large: bool = False
) -> Figure:
    """The same boxes regrouped, with the variables that separate the segments most coming first."""
    canvas, profiles = BoxCanvas(width, large), profile(view)
    spread = np.array([segment.share for segment in view.segments]) @ profiles.effects() ** 2
    across = max(int(width / (ITEM_PANEL_EMS * canvas.em)), 1)
    panel, height, indent = width / across, 1.5 * canvas.em, 2 * canvas.em
    inner = panel - indent - 2 * GAP
    top = 0.0
    for stem, run in shown_by_stem(profiles):
        columns = sorted(run, key=lambda at: -spread[at])
        if stem:
            top += canvas.paragraph(stem, 2, top, width, bold=True, colour=base.MUTED)
        for first in range(0, len(columns), across):
            band = [(at, place * panel) for place, at in enumerate(columns[first : first + across])]
            start = top + max(
                canvas.paragraph(profiles.columns[at].label, x + 2, top, panel - GAP, bold=True)
                for at, x in band
            )
            end = start + height * len(view.segments)
            for at, left in band:
                fill = FOCUS_WASH if at == item else "white"
                canvas.area(left, top, panel - 2 * GAP, start - top, fill, {"item": at}, "Click to highlight")
                for row, segment in enumerate(view.segments):
                    y = start + row * height
                    canvas.text(left + indent - 4, y + height / 2, str(segment.number), "left")
                    place = (left + indent, y, inner, height)
                    _cell(canvas, profiles, segment, at, place, focus, item, {"focus": segment.branch})
                total = canvas.scale(profiles.columns[at], left + indent, inner, profiles.total[at])
                canvas.line("totals", [total, total], [start, end])
            top = end + GAP
    return canvas.figure(top)
