"""A slide about one segment: where it differs most on the basis, and who is in it."""

from dataclasses import replace

import numpy as np

from segdash.analysis.basis_profiles import BasisProfiles
from segdash.analysis.cards import Card
from segdash.analysis.profiles import profile
from segdash.analysis.study import Segment, View
from segdash.exports.deck.boxes import Line, along, line_labels, mean_cell, total_cell, under_stems
from segdash.exports.deck.canvas import Box, Deck, Slide, Text, text_height
from segdash.exports.deck.charts import Series, row_bars
from segdash.exports.deck.grid import Cell, Row, add_table, band, head, segment_head
from segdash.exports.wording import stability_text
from segdash.figures.base import FAINT, ink_on
from segdash.figures.cards import fact_label, sentences
from segdash.figures.formats import percent, row_texts

MOST_LINES = 11


def segment_slide(deck: Deck, view: View, card: Card, base: str) -> None:
    segment, profiles = card.segment, profile(view)
    lines = _strongest_lines(profiles, segment)
    scales = {(c.low, c.high) for c in (profiles.columns[line] for line in lines if isinstance(line, int))}
    scale = scales.pop() if len(scales) == 1 else None
    bars = (
        "The coloured bar is the segment, and the grey one everyone"
        if scale
        else "Bars show the distance from everyone"
    )
    slide = deck.slide(
        f"{segment.number}. {segment.name}",
        f"{bars}. ▲ ▼ clearly above or below; △ ▽ far off, but uncertain. {base}",
    )
    strip, rest = slide.area.cut(28)
    size = f"Share: {percent(segment.share)}  ·  {segment.respondents:,} respondents"
    stability = "" if segment.stability is None else f"  ·  Stability: {stability_text(segment)}"
    slide.block(strip, segment.colour, Text(size + stability, 14, bold=True, colour=ink_on(segment.colour)))
    left, right = rest.cut(12)[1].columns(0.55)
    if segment.respondents:
        _differences(slide, slide.heading(left, "What sets them apart"), profiles, segment, lines, scale)
    _portrait(slide, slide.heading(right, "Who they are"), card)


def _strongest_lines(profiles: BasisProfiles, segment: Segment) -> list[Line]:
    """Within each battery, from the furthest above everyone to the furthest below."""
    effects = profiles.effects()[segment.number - 1]
    stems = [column.variable.battery for column in profiles.columns]
    strongest = np.lexsort((-np.abs(effects), ~profiles.kept[segment.number - 1])).tolist()
    for count in range(MOST_LINES, 0, -1):
        order = sorted(strongest[:count], key=lambda at: (stems.index(stems[at]), -effects[at]))
        if len(lines := under_stems(profiles, order)) <= MOST_LINES:
            break
    return lines


def _differences(
    slide: Slide,
    box: Box,
    profiles: BasisProfiles,
    segment: Segment,
    lines: list[Line],
    scale: tuple[float, float] | None,
) -> None:
    rows: list[Row] = [
        [
            head("Question", "l"),
            head(""),
            replace(segment_head(segment, "Segment"), align="r"),
            head("All", "r"),
        ]
    ]
    for line in lines:
        if isinstance(line, str):
            rows.append(band(line))
        else:
            label = Cell(profiles.columns[line].label)
            rows.append([label, Cell(), mean_cell(profiles, segment, line), total_cell(profiles, line)])
    widths = [box.width * share for share in (0.44, 0.31, 0.14, 0.11)]
    header, *heights = add_table(slide, box, widths, rows, 11, even=True)

    row = segment.number - 1
    if scale:
        series = [
            Series(segment.name, along(profiles.means[row], lines).tolist(), segment.colour),
            Series("Everyone", along(profiles.total, lines).tolist(), FAINT),
        ]
    else:
        effects = along(profiles.effects()[row], lines)
        reach = float(np.nanmax(np.abs(effects))) or 1.0
        series = [Series("Standardised distance from everyone", effects.tolist(), segment.colour)]
    plot = Box(box.left + widths[0], box.top + header, widths[1], sum(heights))
    title, figures = f"Profile: {segment.name}", "0%" if scale == (0, 1) else "0.00"
    row_bars(slide, plot, title, line_labels(profiles, lines), series, scale or (-reach, reach), figures)


def _portrait(slide: Slide, box: Box, card: Card) -> None:
    """Findings about the background stand in the table, so they are not said in words too."""
    said = sentences(card)[: 1 if card.findings else None]
    story = [
        Text(" ".join(said), 12, after=6),
        *(Text(line, 12, after=6) for line in card.segment.note.splitlines()),
    ]
    needed = sum(text_height(part.text, box.width, part.size) + part.after for part in story)
    words, table = box.cut(min(needed + 4, box.height * (0.45 if card.who else 1)))
    slide.text(words, *story)
    if not card.who:
        return
    rows = []
    for fact in card.who:
        own, everyone = row_texts([fact.value, fact.total], fact.measure.is_share)
        marked = Cell(["", "▲", "▼"][fact.direction] + own, "r", bool(fact.direction))
        rows.append([Cell(fact_label(fact)), marked, Cell(everyone, "r")])
    header = [
        head("Background", "l"),
        replace(segment_head(card.segment, "Segment"), align="r"),
        head("All", "r"),
    ]
    add_table(
        slide, table, [table.width * share for share in (0.67, 0.18, 0.15)], [header, *rows], 12, roomiest=14
    )
