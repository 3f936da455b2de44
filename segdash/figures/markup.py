"""HTML fragments from templates. Everything put into one is escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from segdash.figures import base, formats


def swatch(segment: Any, label: object = None) -> Markup:
    """A segment's number, or another label, on its colour."""
    span = Markup('<span class="swatch" style="background: {}; color: {}">{}</span>')
    return span.format(segment.colour, base.ink_on(segment.colour), label or segment.number)


def environment(package: str) -> Environment:
    """The templates in a package's `templates` folder, with the filters that format numbers."""
    templates = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        percent=formats.percent,
        number=formats.number,
        level=formats.level,
        ink_on=base.ink_on,
        tint=base.tint,
        thousands=formats.whole,
    )
    templates.globals["swatch"] = swatch
    return templates


_templates = environment("segdash.figures")


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)
