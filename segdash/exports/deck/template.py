"""The empty deck that slides are added to: the agency's template, or the product's own look."""

import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import PP_PLACEHOLDER as PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Pt

from segdash.errors import InputError
from segdash.figures.base import ACCENT, INK
from segdash.segments.segmentation import PALETTE

MOST_TEMPLATE_BYTES = 200 << 20
TITLES = (PLACEHOLDER.TITLE, PLACEHOLDER.CENTER_TITLE)
FOOTERS = (PLACEHOLDER.DATE, PLACEHOLDER.FOOTER, PLACEHOLDER.SLIDE_NUMBER)


@dataclass(frozen=True)
class Template:
    presentation: Any
    cover: Any
    content: Any
    """The layout with a title at the top and the least else on it."""


def open_template(path: Path | str | None) -> Template:
    if path is None:
        return _own_template()
    try:
        presentation: Any = Presentation(_as_presentation(Path(path)))
    except InputError:
        raise
    except (OSError, KeyError, ValueError, SyntaxError, zipfile.BadZipFile) as error:
        raise InputError(
            f"“{Path(path).name}” cannot be opened as a PowerPoint file. Save the template as .pptx or .potx."
        ) from error
    _remove_slides(presentation)
    titled = [layout for m in presentation.slide_masters for layout in m.slide_layouts if title_of(layout)]
    headed = [layout for layout in titled if title_of(layout).top < presentation.slide_height / 5]
    if not headed:
        raise InputError(
            "The template has no layout with a title at the top. Add a “Title Only” layout under "
            "View > Slide Master."
        )
    content = min(
        headed,
        key=lambda layout: (
            _artwork(presentation, layout),
            sum(kind not in FOOTERS for kind in _kinds(layout)),
        ),
    )
    cover = next((layout for layout in titled if PLACEHOLDER.CENTER_TITLE in _kinds(layout)), titled[0])
    return Template(presentation, cover, content)


def title_of(layout: Any) -> Any:
    titles = (shape for shape in layout.placeholders if shape.placeholder_format.type in TITLES)
    return next((shape for shape in titles if shape.height), None)


def fixed_shapes(layout: Any) -> list[Any]:
    """The logos, rules and pictures that show on a layout's slides."""
    inherited = layout.slide_master.shapes if layout.element.get("showMasterSp") != "0" else ()
    return [
        shape for shape in (*layout.shapes, *inherited) if not shape.is_placeholder and shape.top is not None
    ]


def _artwork(presentation: Any, layout: Any) -> float:
    """Roughly how much of the slide's middle, where charts go, is decorated."""

    def inside(start: int, size: int, whole: int, first: float, last: float) -> float:
        return max(min((start + size) / whole, last) - max(start / whole, first), 0)

    width, height = presentation.slide_width, presentation.slide_height
    areas = (
        inside(s.left, s.width, width, 0.1, 0.9) * inside(s.top, s.height, height, 0.25, 0.85)
        for s in fixed_shapes(layout)
    )
    return round(sum(areas), 1)


def _kinds(layout: Any) -> list[Any]:
    return [shape.placeholder_format.type for shape in layout.placeholders]


def _as_presentation(path: Path) -> io.BytesIO:
    """A .potx differs from a .pptx in one content type, but python-pptx refuses it."""
    copy = io.BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        if sum(member.file_size for member in source.infolist()) > MOST_TEMPLATE_BYTES:
            raise InputError(
                f"A template may hold {MOST_TEMPLATE_BYTES >> 20} MB. Delete its slides, and save it again."
            )
        for name in source.namelist():
            content = source.read(name)
            if name == "[Content_Types].xml":
                if b"macroEnabled.main" in content:
                    raise InputError("The template holds macros. Save it as .pptx or .potx.")
                content = content.replace(b"template.main+xml", b"presentation.main+xml")
            target.writestr(name, content)
    return copy


def _remove_slides(presentation: Any) -> None:
    """They may be another client's. Sections and custom shows would point at them."""
    for part in presentation.element.xpath("p:custShowLst | p:extLst/p:ext[*[local-name()='sectionLst']]"):
        part.getparent().remove(part)
    for slide in presentation.element.xpath("p:sldIdLst/p:sldId"):
        slide.getparent().remove(slide)
        presentation.part.rels.pop(slide.rId)
    # The view settings may list slides too, the file's properties their titles, and its thumbnail shows one.
    for key, relationship in list(presentation.part.rels.items()):
        if relationship.reltype == RELATIONSHIP_TYPE.VIEW_PROPS:
            presentation.part.rels.pop(key)
    package = presentation.part.package
    for key, relationship in list(package._rels.items()):
        if relationship.reltype != RELATIONSHIP_TYPE.OFFICE_DOCUMENT:
            package.drop_rel(key)


def _own_template() -> Template:
    """python-pptx's stock deck, made 16:9 and restyled in the master, where a client can change it."""
    presentation: Any = Presentation()
    _remove_slides(presentation)
    presentation.slide_width, presentation.slide_height = Pt(960), Pt(540)
    presentation.element.sldSz.attrib.pop("type", None)
    master, layouts = presentation.slide_master, list(presentation.slide_layouts)
    cover, text, content = layouts[0], layouts[1], layouts[5]
    for layout in layouts:
        if layout not in (cover, text, content):
            presentation.slide_layouts.remove(layout)

    boxes = [
        (40, 20, 880, 52),
        (40, 80, 880, 420),
        (40, 512, 160, 20),
        (220, 512, 520, 20),
        (860, 512, 60, 20),
    ]
    covering = [(80, 140, 800, 140), (80, 290, 800, 110)]
    for shape, box in (
        *zip(master.placeholders, boxes, strict=True),
        *zip(cover.placeholders, covering, strict=False),
    ):
        shape.left, shape.top, shape.width, shape.height = map(Pt, box)
        shape.text_frame.margin_left = shape.text_frame.margin_right = 0
    heading = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")[0]
    heading.set("algn", "l")
    heading[-1].attrib.update({"sz": "2400", "b": "1"})
    cover.placeholders[0].element.xpath(".//a:bodyPr")[0].set("anchor", "b")
    cover.element.xpath(".//a:lstStyle/a:lvl1pPr")[0].set("algn", "l")
    cover.background.fill.solid()
    cover.background.fill.fore_color.theme_color = MSO_THEME_COLOR.TEXT_1

    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    xml = theme.blob.decode().replace('<a:latin typeface="Calibri"', '<a:latin typeface="Arial"')
    colours = {"dk1": INK, "dk2": ACCENT} | {f"accent{n}": PALETTE[n - 1] for n in range(1, 7)}
    for name, colour in colours.items():
        xml = re.sub(
            f"<a:{name}>.*?</a:{name}>",
            f'<a:{name}><a:srgbClr val="{colour[1:]}"/></a:{name}>',
            xml,
            flags=re.S,
        )
    theme._blob = re.sub(r"<a:effectLst>.*?</a:effectLst>", "<a:effectLst/>", xml, flags=re.S).encode()
    return Template(presentation, cover, content)
