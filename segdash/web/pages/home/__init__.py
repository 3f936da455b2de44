"""The home page: start a project, or return to one."""

from dash import Dash, html
from dash.development.base_component import Component

from segdash.web import access
from segdash.web.address import Address
from segdash.web.components import empty_state
from segdash.web.pages.home import listing, starting
from segdash.web.signin.guests import link_address


def layout(address: Address) -> Component:
    if not access.is_member() and (links := access.guest_links()):
        project_id, link = links[0]
        message = "You have a read-only link to this segmentation."
        return empty_state(link.name, message, "Open it", link_address(project_id, link).href)
    return html.Div(
        [html.H1("Find the segments in a survey"), *starting.layout(address), listing.layout()],
        className="page home",
    )


def register(app: Dash) -> None:
    starting.register(app)
    listing.register(app)
