"""The deck, from cover to method note."""

from pathlib import Path

from segdash.analysis.cards import Card, cards
from segdash.analysis.study import View
from segdash.exports.brief import Brief
from segdash.exports.deck.background import background_slides
from segdash.exports.deck.boxes import box_slides
from segdash.exports.deck.canvas import Box, Deck, Slide, Text, clean
from segdash.exports.deck.charts import Series, column_chart, line_chart
from segdash.exports.deck.grid import Cell, Row, add_table, head, paginate, segment_head
from segdash.exports.deck.segment import segment_slide
from segdash.exports.deck.template import open_template
from segdash.exports.deck.tree import tree_slide
from segdash.exports.wording import SIMULATED, base_note, method_note, stability_text, subtitle, verdict
from segdash.figures.cards import sentences
from segdash.figures.formats import percent
from segdash.figures.stability import SOURCES
from segdash.progress import portion


def write_deck(brief: Brief, path: Path) -> None:
    brief.progress(0, "Describing the segments")
    deck, view = Deck(open_template(brief.template)), brief.view
    portraits, base = cards(view), base_note(brief)
    _cover(deck, brief)
    _overview(deck, view, portraits, base)
    if view.study.solution.fitted.tree:
        tree_slide(deck, view, base)
    for done, card in enumerate(portraits):
        brief.progress(0.5 * done / len(portraits), "Drawing the segments")
        segment_slide(deck, view, card, base)
    box_slides(deck, view, base, portion(brief.progress, 0.5, 0.9))
    brief.progress(0.9, "Comparing the segments")
    background_slides(deck, view, base)
    _stability(deck, brief, base)
    _method(deck, brief)

    about = deck.template.presentation.core_properties
    about.title, about.author, about.last_modified_by, about.comments = clean(brief.title)[:255], "", "", ""
    brief.progress(0.95, "Packing the deck")
    deck.template.presentation.save(str(path))


def _cover(deck: Deck, brief: Brief) -> None:
    """The product's own cover is dark. On a template's, the colours are left to the template."""
    ink = None if brief.template else "#ffffff"
    lines = [Text(subtitle(brief.view), 20, colour=ink)]
    if brief.simulated:
        lines.append(Text(SIMULATED, 14, colour=ink))
    slide = Slide(deck, deck.template.cover)
    slide.fill_placeholders(brief.title, lines, 40, ink)
    left = 80.0
    for segment in () if brief.template else brief.view.segments:
        slide.block(Box(left, 420, 800 * segment.share, 12), segment.colour, Text(""))
        left += 800 * segment.share


def _overview(deck: Deck, view: View, portraits: list[Card], base: str) -> None:
    chart, table = deck.area_above(base).columns(0.3)
    widths = [table.width * share for share in (0.06, 0.26, 0.1, 0.16, 0.42)]
    header = [head(""), head("Segment", "l"), head("Share"), head("Respondents"), head("In short", "l")]
    rows: list[Row] = [
        [
            segment_head(segment, str(segment.number)),
            Cell(segment.name, bold=True),
            Cell(percent(segment.share), "ctr"),
            Cell(f"{segment.respondents:,}", "ctr"),
            Cell(sentences(card)[0]),
        ]
        for segment, card in zip(view.segments, portraits, strict=True)
    ]
    shares = Series("Share", [s.share for s in view.segments], [s.colour for s in view.segments])
    for at, page in enumerate(paginate([[row] for row in rows], widths, 10, table.height - 24)):
        slide = deck.slide(f"The market in {len(rows)} segments{' (continued)' * (at > 0)}", base)
        column_chart(slide, chart, "Segment sizes", [str(s.number) for s in view.segments], shares)
        add_table(slide, table, widths, [header, *page], 12, roomiest=26)


def _stability(deck: Deck, brief: Brief, base: str) -> None:
    validation, segments = brief.validation, brief.view.segments
    if not (validation and (judged := verdict(brief))):
        return
    slide = deck.slide(
        "Would a new sample give the same segments?",
        "Stability is how much of a segment is found again in bootstrap samples (mean Jaccard). Agreement is "
        f"the adjusted Rand index between two such samples: 1 is identical, and 0 is chance. {base}",
    )
    top, rest = slide.area.cut(66)
    slide.text(top, Text(judged[0], 15, bold=True, after=3), Text(judged[1], 12))
    left, right = rest.columns(0.5)
    rows = [[segment_head(s, str(s.number)), Cell(s.name), Cell(stability_text(s), "ctr")] for s in segments]
    add_table(
        slide,
        slide.heading(left, "Stability of each segment"),
        [left.width * share for share in (0.08, 0.66, 0.26)],
        [[head(""), head("Segment", "l"), head("Stability")], *rows],
        12,
        roomiest=16,
    )
    contests = {level.k: level.stability for level in validation.levels if level.stability}
    series = [
        Series(
            "This survey" if source == "data" else name,
            [getattr(c, source).mean for c in contests.values()],
            colour,
        )
        for source, (name, colour, *_) in SOURCES.items()
    ]
    title = "Agreement between samples, by number of segments"
    if contests:
        line_chart(slide, slide.heading(right, title), title, [str(k) for k in contests], series)


def _method(deck: Deck, brief: Brief) -> None:
    slide = deck.slide("How the segments were made")
    paragraphs = []
    for heading, text in method_note(brief):
        paragraphs += [Text(heading, 14, bold=True, after=2), Text(text, 13, after=12)]
    slide.text(slide.area, *paragraphs)
