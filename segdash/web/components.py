"""The pieces that pages are made of. Their browser halves are in assets/."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal

from dash import Output, dcc, html, no_update, set_props
from dash.development.base_component import Component

from segdash.errors import InputError
from segdash.figures.base import CONFIG, Figure
from segdash.figures.markup import environment
from segdash.jobs.runner import log_fault

Tone = Literal["info", "warning", "error"]

_templates = environment("segdash.web")


class Widget(Component):
    """A component of our own. A subclass names its React function and lists its props."""

    _namespace = "segdash"
    props: ClassVar[tuple[str, ...]] = ()

    def __init__(self, **props: Any) -> None:
        self._type = type(self).__name__
        self._prop_names = self.available_properties = ["id", "className", *self.props]
        self._valid_wildcard_attributes = self.available_wildcard_properties = []
        super().__init__(**{name: value for name, value in props.items() if value is not None})


class Markup(Widget):
    """HTML from one of our templates; never put users' text here unescaped.

    Elements inside speak through attributes. On a click, a change or a submit:
    `data-action` sets the `action` prop to the element's data attributes and its `value`;
    `data-go='{"cut": 4}'` changes the address; `data-edit` edits the segmentation;
    `data-confirm` asks its question first.
    An element with a `data-key` keeps the keyboard focus when the HTML changes, and those whose
    `data-branch` equals `highlight` get the class `is-focus`.
    """

    props = ("html", "action", "highlight")

    def __init__(self, html: str = "", **props: Any) -> None:
        super().__init__(html=html, **props)


class Chart(Widget):
    """A plotly figure with PNG and SVG downloads. `title` names it for screen readers and the file."""

    props = ("figure", "title", "config", "clickData")

    def __init__(self, figure: Figure | None = None, title: str = "Chart", **props: Any) -> None:
        super().__init__(figure=figure, title=title, config=CONFIG, **props)


class Select(Widget):
    """The browser's own list. Dash's dropdown, checklist and radio items confuse screen readers.

    `options` are pairs of value and text. With a list as `value`, choices gather as removable tags.
    """

    props = ("label", "options", "value", "disabled")


def fragment(template: str, **values: Any) -> str:
    """One of the dashboard's own templates, for a `Markup`."""
    return _templates.get_template(template).render(values)


def filled(page: Component, outputs: Sequence[Output], values: Sequence[Any]) -> Component:
    """The page with a callback's first answer in it, which saves the browser a request."""
    for output, value in zip(outputs, values, strict=True):
        if value is not no_update:
            setattr(page[output.component_id], output.component_property, value)
    return page


def card(title: str, *children: Any, hint: str = "", className: str = "") -> Component:
    """A titled panel. The hint says in a sentence how to read it."""
    heading = [html.H2(title), html.P(hint, className="hint") if hint else None]
    return html.Section([*heading, *children], className=f"card {className}")


def notice(message: Any, tone: Tone = "info") -> Component:
    return html.Div(message, className=f"notice {tone}", role="alert" if tone == "error" else "status")


def empty_state(title: str, message: str, action: str = "", href: str = "") -> Component:
    """What stands where there is nothing to show yet, and what to do about it."""
    link = dcc.Link(action, href=href, className="button primary") if action else None
    return html.Div([html.H1(title), html.P(message), link], className="empty-state")


def toast(message: str, tone: Tone = "info") -> None:
    """From inside a callback, show a passing message."""
    set_props("toast", {"message": {"text": message, "tone": tone}})


class Toast(Widget):
    props = ("message",)


def explain(error: Exception) -> str:
    """What to tell the analyst about an error. One that is not their input's doing is logged."""
    if isinstance(error, InputError):
        return str(error)
    log_fault("a callback", error)
    return "Something went wrong on the server. Your work is saved; reload the page and try again."
