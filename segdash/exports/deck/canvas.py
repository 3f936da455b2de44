"""Slides to draw on. Lengths and font sizes are points on a slide 960 wide, whatever its real size."""

import copy
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_LINE, MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.shapes import PP_PLACEHOLDER as PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Emu

from segdash.exports.deck.template import FOOTERS, TITLES, Template, fixed_shapes, title_of
from segdash.figures.base import wrapped_lines

WIDTH = 960
LEADING = 1.2
SMALLEST_FONT = 7
FOOTNOTE_FONT = 9
_UNWRITABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]+")


def clean(text: str) -> str:
    """On one line, and without the characters that XML cannot hold."""
    return _UNWRITABLE.sub(" ", text)


def text_height(text: str, width: float, size: float, bold: bool = False) -> float:
    letters = width / (size * (0.57 if bold else 0.52))
    return len(wrapped_lines(clean(text), int(letters))) * size * LEADING


def paint(target: Any, colour: str | None) -> None:
    """None is the template's own text colour, which reads on its background."""
    if colour:
        target.rgb = RGBColor.from_string(colour[1:])
    else:
        target.theme_color = MSO_THEME_COLOR.TEXT_1


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    def columns(self, share: float, gap: float = 28) -> tuple["Box", "Box"]:
        first = (self.width - gap) * share
        return replace(self, width=first), replace(
            self, left=self.left + first + gap, width=self.width - first - gap
        )

    def cut(self, height: float) -> tuple["Box", "Box"]:
        """The top strip, and the rest."""
        return replace(self, height=height), replace(self, top=self.top + height, height=self.height - height)


@dataclass(frozen=True)
class Text:
    text: str
    size: float = 12
    bold: bool = False
    colour: str | None = None
    after: float = 0
    """Space below the paragraph."""


class Deck:
    def __init__(self, template: Template) -> None:
        self.template = template
        self.unit = template.presentation.slide_width / WIDTH
        height = template.presentation.slide_height / self.unit
        title = self.box_of(title_of(template.content))
        # Footers, logos and rules along the bottom of the template stay clear.
        footers = [s for s in template.content.placeholders if s.placeholder_format.type in FOOTERS]
        tops = [(shape.top or 0) / self.unit for shape in (*fixed_shapes(template.content), *footers)]
        bottom = min([height - 24, *(top for top in tops if top > 0.85 * height)]) - 2
        margin, top = min(max(title.left, 24), 70), min(title.top + title.height, 0.3 * height) + 4
        self.area = Box(margin, top, WIDTH - 2 * margin, bottom - top)

    def box_of(self, shape: Any) -> Box:
        return Box(*(length / self.unit for length in (shape.left, shape.top, shape.width, shape.height)))

    def area_above(self, footnote: str) -> Box:
        """What is left for content on a slide with this footnote."""
        return self.area.cut(self.area.height - text_height(footnote, self.area.width, FOOTNOTE_FONT) - 8)[0]

    def slide(self, title: str, footnote: str = "") -> "Slide":
        slide = Slide(self, self.template.content)
        slide.fill_placeholders(title)
        slide.number()
        slide.area = self.area_above(footnote)
        if footnote:
            slide.text(self.area.cut(slide.area.height + 8)[1], Text(footnote, FOOTNOTE_FONT))
        return slide


class Slide:
    def __init__(self, deck: Deck, layout: Any) -> None:
        self.deck, self.layout, self.area = deck, layout, deck.area
        self.shapes = deck.template.presentation.slides.add_slide(layout).shapes

    def lengths(self, *points: float) -> list[Emu]:
        return [Emu(round(length * self.deck.unit)) for length in points]

    def place(self, box: Box) -> list[Emu]:
        return self.lengths(box.left, box.top, box.width, box.height)

    def font_size(self, size: float) -> Emu:
        """To the half point."""
        return Emu(max(round(size * self.deck.unit / 6350), 2) * 6350)

    def fill_placeholders(
        self, title: str, lines: Sequence[Text] = (), size: float = 24, colour: str | None = None
    ) -> None:
        """The title and the subtitle keep the template's look. Other placeholders would show as prompts."""
        for shape in list(self.shapes.placeholders):
            kind = shape.placeholder_format.type
            if kind in TITLES:
                self.write(shape, self.deck.box_of(shape), [Text(title, size, colour=colour)], margin=16)
            elif lines and kind in (PLACEHOLDER.SUBTITLE, PLACEHOLDER.BODY):
                self.write(shape, self.deck.box_of(shape), lines, margin=16)
                lines = ()
            else:
                shape.element.getparent().remove(shape.element)
        if lines:
            above = self.deck.box_of(self.shapes.title)
            self.text(replace(above, top=above.top + above.height, height=80), *lines)

    def number(self) -> None:
        """python-pptx leaves a layout's slide number behind."""
        for shape in self.layout.placeholders:
            if shape.placeholder_format.type == PLACEHOLDER.SLIDE_NUMBER:
                twin = copy.deepcopy(shape.element)
                twin.xpath(".//p:cNvPr")[0].set("id", str(max(s.shape_id for s in self.shapes) + 1))
                self.shapes.element.append(twin)

    def text(self, box: Box, *paragraphs: Text) -> None:
        shape = self.shapes.add_textbox(*self.place(box))
        self.write(shape, box, paragraphs)

    def heading(self, box: Box, text: str) -> Box:
        """A subheading at the top of a box. Returns the rest of the box."""
        strip, rest = box.cut(text_height(text, box.width, 13, bold=True) + 6)
        self.text(strip, Text(text, 13, bold=True))
        return rest

    def block(self, box: Box, colour: str, *paragraphs: Text) -> None:
        shape = self.shapes.add_shape(MSO_SHAPE.RECTANGLE, *self.place(box))
        shape.fill.solid()
        paint(shape.fill.fore_color, colour)
        shape.line.fill.background()
        shape.shadow.inherit = False
        self.write(shape, box, paragraphs)
        shape.text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE
        for paragraph in shape.text_frame.paragraphs:
            paragraph.alignment = PP_ALIGN.CENTER

    def strokes(
        self,
        paths: Sequence[Sequence[tuple[float, float]]],
        colour: str | None,
        width: float,
        dashed: bool = False,
    ) -> None:
        """Open paths as one shape."""
        builder = self.shapes.build_freeform(*self.lengths(*paths[0][0]))
        for path in paths:
            builder.move_to(*self.lengths(*path[0]))
            builder.add_line_segments([self.lengths(*point) for point in path[1:]], close=False)
        shape = builder.convert_to_shape()
        shape.fill.background()
        shape.shadow.inherit = False
        shape.line.width = self.lengths(width)[0]
        paint(shape.line.color, colour)
        if dashed:
            shape.line.dash_style = MSO_LINE.DASH

    def write(self, shape: Any, box: Box, paragraphs: Sequence[Text], margin: float = 0) -> None:
        """Text that is too long for its box is set smaller, never cut."""

        def height(scale: float) -> float:
            sizes = ((p, p.size * scale) for p in paragraphs)
            return sum(
                text_height(p.text, box.width - margin, size, p.bold or margin > 0) + p.after * scale
                for p, size in sizes
            )

        scale = 1.0
        while height(scale) > box.height + 1 and min(p.size for p in paragraphs) * scale > SMALLEST_FONT:
            scale *= 0.95
        frame = shape.text_frame
        if not shape.is_placeholder:
            frame.word_wrap = True
            frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
        for at, text in enumerate(paragraphs):
            paragraph = frame.add_paragraph() if at else frame.paragraphs[0]
            paragraph.space_after = self.font_size(text.after * scale) if text.after else None
            run = paragraph.add_run()
            run.text = clean(text.text)
            run.font.size, run.font.bold = self.font_size(text.size * scale), text.bold or None
            if text.colour or not shape.is_placeholder:
                paint(run.font.color, text.colour)
