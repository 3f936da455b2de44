"""The screen's dendrogram, redrawn as shapes."""

from itertools import groupby

from segdash.analysis.study import View
from segdash.exports.deck.canvas import Box, Deck, Text
from segdash.exports.deck.grid import Cell, add_table, head, segment_head
from segdash.figures.base import ink_on
from segdash.figures.dendrogram import LEAVES_AT, dendrogram
from segdash.figures.formats import percent

BLOCK_HEIGHT = 0.12


def tree_slide(deck: Deck, view: View, base: str) -> None:
    slide = deck.slide(
        "How the segments are related",
        "Read from the top: each fork splits a group in two, and higher forks are larger differences. "
        f"The branches within a colour are finer segments. {base}",
    )
    box, legend = slide.area.columns(0.68)
    figure = dendrogram(view)
    first, last = figure["layout"]["xaxis"]["range"]
    floor = LEAVES_AT - BLOCK_HEIGHT

    def point(x: float, y: float) -> tuple[float, float]:
        across, down = (x - first) / (last - first), (1 - y) / (1 - floor)
        return box.left + box.width * across, box.top + box.height * down

    for trace in figure["data"]:
        if trace.get("mode") == "lines":
            runs = groupby(zip(trace["x"], trace["y"], strict=True), lambda xy: xy[0] is None)
            paths = [[point(*xy) for xy in run] for gap, run in runs if not gap]
            slide.strokes(paths, trace["line"]["color"], 2)
    for cut in figure["layout"]["shapes"]:
        slide.strokes([[point(first, cut["y0"]), point(last, cut["y0"])]], None, 1, dashed=True)
    blocks = next(trace for trace in figure["data"] if trace["type"] == "bar")
    for segment, middle, width in zip(view.segments, blocks["x"], blocks["width"], strict=True):
        (left, top), (right, bottom) = point(middle - width / 2, LEAVES_AT), point(middle + width / 2, floor)
        caption = Text(str(segment.number), 14, bold=True, colour=ink_on(segment.colour))
        slide.block(Box(left, top, right - left, bottom - top), segment.colour, caption)

    rows = [
        [segment_head(s, str(s.number)), Cell(s.name), Cell(percent(s.share), "ctr")] for s in view.segments
    ]
    widths = [legend.width * share for share in (0.12, 0.68, 0.2)]
    add_table(slide, legend, widths, [[head(""), head("Segment", "l"), head("Share")], *rows], 12)
