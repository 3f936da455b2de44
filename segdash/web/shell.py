"""The frame around every page: the header, and the way from a URL to a page."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Any
from urllib.parse import quote

from dash import ClientsideFunction, Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from segdash.errors import InputError
from segdash.figures.base import ACCENT
from segdash.projects.project import Project
from segdash.web import pages, shaping, validation_watch
from segdash.web.access import Right, open_project, open_run, right_to
from segdash.web.account_menu import account_menu
from segdash.web.address import STORE, Address
from segdash.web.components import Markup, Toast, empty_state, explain, fragment, toast
from segdash.web.context import holds

STEPS = {
    "data": Right.ROWS,
    "build": Right.ROWS,
    "explore": Right.VIEW,
    "validate": Right.VIEW,
    "describe": Right.VIEW,
    "deliver": Right.ROWS,
}
PAGES_OF_A_RUN = ("explore", "validate", "describe", "deliver", "present")
# Validate follows its own jobs.
PAGES_WITH_BADGES = ("explore", "describe", "deliver", "present")
FIRST_SCRIPT = "natives.js"
# Inline, since browsers fetch an icon again whenever the address changes, as it does with every cut.
ICON = '<link rel="icon" href="data:image/svg+xml,{}">'.format(
    quote(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" fill="none" stroke-width="2">'
        f'<path stroke="{ACCENT}" d="M2 15V2h9v5M8 15V8h6v7"/></svg>'
    )
)


def install(app: Dash) -> None:
    head = f'{ICON}<script src="{app.get_asset_url(FIRST_SCRIPT)}"></script>'
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace("{%favicon%}", head)
    app.layout = html.Div(
        [
            html.Header(
                [Markup(id="header", className="header-links"), html.Div(id="account")], className="header"
            ),
            html.Main(id="page"),
            Toast(id="toast"),
            *(dcc.Store(id=name) for name in ("route", "arrival", "navigation", "edit")),
        ]
    )
    app.clientside_callback(
        ClientsideFunction("navigation", "start"), Output("route", "data"), Input("page", "id")
    )
    for function, store in (("navigate", "navigation"), ("arrived", "arrival")):
        app.clientside_callback(
            ClientsideFunction("navigation", function), Input(store, "data"), prevent_initial_call=True
        )
    app.callback(
        Output("header", "html"),
        Output("account", "children"),
        Output("page", "children"),
        Output("arrival", "data"),
        Input("route", "data"),
    )(show_page)
    shaping.register(app)
    validation_watch.register(app)
    for page in _pages().values():
        page.register(app)


def report_error(error: Exception) -> None:
    """Dash's `on_error`: a failed callback leaves the page as it is, and says why."""
    toast(explain(error), "error")


def show_page(route: dict[str, Any]) -> tuple[str, Any, list[Component], dict[str, str]]:
    address, project = Address.parse(route), None
    try:
        if address.project:
            project = _project(address)
            address = _with_run(address, project)
        content = _content(address)
    except Exception as error:
        content = empty_state(
            "This page cannot be shown", explain(error), "Go to the projects", Address().href
        )
    steps = [step for step, right in STEPS.items() if project and holds(address, right)]
    header = fragment("header.html", home=Address().href, project=project, address=address, steps=steps)
    title = f"{address.page.capitalize()} · {project.name} · segdash" if project else "segdash"
    arrival = {"path": route.get("path", ""), "run": address.run, "title": title}
    return header, account_menu(), [dcc.Store(id=STORE, data=address.data), content], arrival


def _project(address: Address) -> Project:
    """A guest knows the project only through the run that was shared."""
    if right_to(address.project):
        return open_project(address.project, Right.VIEW)
    return open_run(address.project, address.run, Right.VIEW).project


def _with_run(address: Address, project: Project) -> Address:
    """A page about a run opens the newest finished one, unless the address names another."""
    if address.run or address.page not in PAGES_OF_A_RUN:
        return address
    return address.changed(run=next((run.id for run in project.runs() if run.done), None))


def _content(address: Address) -> Component:
    if address.page not in _pages():
        raise InputError("There is no page at this address.")
    if address.project and address.page in PAGES_OF_A_RUN and not address.run:
        message = "Choose the questions to segment on and start a run. It takes a few seconds."
        return empty_state("No segments yet", message, "Build segments", address.to("build").href)
    # Before the page is drawn, so that a validation which ends meanwhile is still noticed.
    watch = validation_watch.watch(address) if address.page in PAGES_WITH_BADGES else []
    page = _pages()[address.page].layout(address)
    return html.Div([page, *watch]) if watch else page


@cache
def _pages() -> dict[str, ModuleType]:
    return {
        page.name: import_module(f"{pages.__name__}.{page.name}") for page in iter_modules(pages.__path__)
    }
