"""The only way from a request to a project. Every id that comes in here may be forged."""

from pathlib import Path

from flask import session
from flask_login import current_user

from segdash.errors import InputError
from segdash.projects import archive
from segdash.projects.project import NO_PROJECT, Project
from segdash.projects.run import Run
from segdash.projects.sharing import GuestLink, Right, Sharing
from segdash.survey.survey import Survey
from segdash.web.signin.accounts import Account
from segdash.web.site import site

VIEW, ROWS, EDIT, OWN = Right.VIEW, Right.ROWS, Right.EDIT, Right.OWN

GUEST_LINKS = "guest"
"""The session's key for the guest links that this browser has followed."""

_LACKING = {
    ROWS: "You can see this project's results, but not its respondents' rows. Ask its owner for that.",
    EDIT: "You can look at this project, but not change it. Ask its owner for that.",
    OWN: "Only the project's owner can do this.",
}


class Refused(InputError):
    """Shown as a message by a callback, and answered with status 403 by a route."""


def open_project(project_id: str, right: Right) -> Project:
    _require(right_to(project_id), right)
    return site().store.open(project_id)


def open_run(project_id: str, run_id: str, right: Right) -> Run:
    _require(right_to(project_id, run_id), right)
    return site().store.open(project_id).run(run_id)


def right_to(project_id: str, run_id: str | None = None) -> Right:
    """What the visitor may do. A guest has VIEW on one run, and no right to the project as a whole."""
    sharing = site().store.sharing(project_id)
    if sharing is None:
        return Right.NONE
    right = _member_right(sharing)
    if not right and any(project == project_id and link.run == run_id for project, link in guest_links()):
        return VIEW
    return right


def account() -> Account | None:
    """Whoever is signed in. Nobody is, for one person on loopback."""
    return current_user.account if site().settings.team and current_user.is_authenticated else None


def is_member() -> bool:
    """Whether the visitor is more than a guest or a stranger."""
    return not site().settings.team or account() is not None


def require_member() -> None:
    if not is_member():
        raise Refused("Sign in to do this.")


def require_administrator() -> Account:
    visitor = account()
    if visitor is None or not visitor.administrator:
        raise Refused("Only an administrator can manage accounts.")
    return visitor


def guest_links() -> list[tuple[str, GuestLink]]:
    """The project and the link of each that this browser has followed and that still holds, latest first."""
    followed = [(project, find_link(project, secret)) for project, secret in session.get(GUEST_LINKS, [])]
    return [(project, link) for project, link in followed if link]


def find_link(project_id: str, secret: str) -> GuestLink | None:
    sharing = site().store.sharing(project_id)
    return sharing.link(secret) if sharing else None


def visible_projects() -> dict[str, Right]:
    """The ids of the visitor's own projects and of those shared with them, newest first."""
    require_member()
    return {project_id: right for project_id in site().store.ids() if (right := right_to(project_id))}


def create_project(
    name: str, *, upload: Path | None = None, survey: Survey | None = None, simulated: bool = False
) -> Project:
    return site().store.create(name, _new_owner(), upload=upload, survey=survey, simulated=simulated)


def import_project(file: Path) -> Project:
    return archive.import_project(site().store, file, _new_owner())


def delete_project(project_id: str) -> None:
    """Also one that this version cannot open."""
    _require(right_to(project_id), OWN)
    site().store.delete(project_id)


def _new_owner() -> str | None:
    require_member()
    visitor = account()
    return visitor.id if visitor else None


def _member_right(sharing: Sharing) -> Right:
    if not site().settings.team:
        return OWN
    visitor = account()
    if visitor is None:
        return Right.NONE
    # Projects from before sign-in was switched on go to the administrators.
    if sharing.owner == visitor.id or (sharing.owner is None and visitor.administrator):
        return OWN
    return min(sharing.colleagues.get(visitor.id, Right.NONE), EDIT)


def _require(held: Right, needed: Right) -> None:
    if not held:
        raise Refused(NO_PROJECT)
    if held < needed:
        raise Refused(_LACKING[needed])
