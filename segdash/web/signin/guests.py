"""Where a client's read-only link leads."""

from typing import Any

from flask import Blueprint, redirect, request, session

from segdash.projects.sharing import GuestLink
from segdash.web.access import GUEST_LINKS, find_link
from segdash.web.address import Address
from segdash.web.signin.session import page
from segdash.web.site import site

MOST_LINKS = 10
"""In one browser: they have to fit its cookie."""

routes = Blueprint("guests", __name__)


def link_url(project_id: str, link: GuestLink) -> str:
    return f"{base_url()}/guest/{project_id}/{link.secret}"


def base_url() -> str:
    return site().settings.public_url.rstrip("/") or request.url_root.rstrip("/")


def link_address(project_id: str, link: GuestLink) -> Address:
    return Address("explore", project_id, {"run": link.run, "cut": link.cut})


@routes.get("/guest/<project_id>/<secret>")
def follow(project_id: str, secret: str) -> Any:
    link = find_link(project_id, secret)
    if link is None:
        return ended()
    earlier = [other for other in session.get(GUEST_LINKS, []) if other != [project_id, secret]]
    session[GUEST_LINKS] = [[project_id, secret], *earlier][:MOST_LINKS]
    return redirect(link_address(project_id, link).href)


def ended() -> Any:
    return page("This link no longer works", 403, message="It has expired or was revoked. Ask for a new one.")
