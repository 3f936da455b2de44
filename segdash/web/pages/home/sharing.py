"""An owner's sharing of a project: with colleagues, and by link with clients."""

from datetime import UTC, datetime, timedelta
from typing import Any

from segdash.errors import InputError
from segdash.projects.project import Project
from segdash.projects.sharing import GuestLink, Right, Sharing
from segdash.segments import workshop
from segdash.web.signin.guests import link_url
from segdash.web.site import site

RIGHTS = {
    Right.EDIT: "Can edit",
    Right.ROWS: "Can view, and download rows",
    Right.VIEW: "Can view results only",
}
DAYS = (1, 7, 30, 90)


def panel(project: Project) -> dict[str, Any]:
    sharing = site().store.sharing(project.id) or Sharing()
    accounts = sorted(site().accounts.all(), key=lambda account: account.name.casefold())
    taken = {sharing.owner, *sharing.colleagues}
    return {
        "colleagues": [(one, sharing.colleagues[one.id]) for one in accounts if one.id in sharing.colleagues],
        "others": [one for one in accounts if one.id not in taken and not one.disabled],
        "rights": RIGHTS,
        "links": [(link, link_url(project.id, link)) for link in sharing.links if not link.expired],
        "segmentations": {key: f"{name} ({run})" for key, (name, run) in _saved(project).items()},
        "days": DAYS,
    }


def act(project: Project, action: dict[str, Any]) -> None:
    value = action.get("value") or {}

    def change(sharing: Sharing) -> None:
        match action["action"]:
            case "add":
                _grant(sharing, value["account"], value["right"])
            case "grant":
                _grant(sharing, action["account"], action["value"])
            case "link":
                sharing.links.append(_link(project, value["segmentation"], int(value["days"])))
            case "revoke":
                sharing.links = [link for link in sharing.links if link.secret != action["secret"]]

    project.share(change)


def _grant(sharing: Sharing, account_id: str, right: str) -> None:
    if site().accounts.get(account_id) is None:
        raise InputError("Choose a colleague from the list.")
    if Right[right] in RIGHTS:
        sharing.colleagues[account_id] = Right[right]
    else:
        sharing.colleagues.pop(account_id, None)


def _link(project: Project, key: str, days: int) -> GuestLink:
    saved = _saved(project)
    if key not in saved or days not in DAYS:
        raise InputError("That segmentation is not saved any more. Choose another.")
    run, cut = key.split()
    return GuestLink(run=run, cut=cut, name=saved[key][0], expires=datetime.now(UTC) + timedelta(days=days))


def _saved(project: Project) -> dict[str, tuple[str, str]]:
    """The names of each saved segmentation and of its run, by "<run id> <cut>"."""
    return {
        f"{run.id} {segmentation.address}": (segmentation.name, run.name)
        for run in project.runs()
        if (edits := run.documents.read(workshop.DOCUMENT, workshop.Workshop))
        for segmentation in edits.segmentations()
    }
