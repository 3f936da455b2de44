"""Edits to a segmentation, from whichever page they are made on."""

from dataclasses import replace
from typing import Any

from dash import Dash, Input, State

from segdash.errors import InputError
from segdash.segments.segmentation import merge, split
from segdash.segments.workshop import DOCUMENT, Workshop
from segdash.web.access import Right
from segdash.web.address import STORE, Address, navigate, refresh
from segdash.web.components import toast
from segdash.web.context import Scene, open_scene

LONGEST = {"names": 200, "notes": 2000, "colours": 7}
MOVES_THE_CUT = ("split", "merge", "undo", "redo")


def register(app: Dash) -> None:
    app.callback(Input("edit", "data"), State(STORE, "data"), prevent_initial_call=True)(apply_edit)


def apply_edit(edit: dict[str, Any], data: dict[str, Any]) -> None:
    address = Address.parse(data)
    scene = open_scene(address, Right.EDIT)

    def change(latest: Workshop) -> Workshop:
        return _edited(scene, latest, edit).model_copy(update={"editor": str(edit["editor"])[:40]})

    try:
        workshop = scene.run.documents.update(DOCUMENT, Workshop, change)
    except InputError as error:
        toast(str(error), "warning")
    else:
        if edit["edit"] in MOVES_THE_CUT:
            view = scene.view.study.view(workshop.cut)
            changed = set(view.branches) - set(scene.view.branches)
            focus = min(changed) if changed and edit["edit"] in ("split", "merge") else scene.focus
            navigate(address.changed(cut=view.address, focus=focus))
            return
    if address.cut:
        refresh()
    else:
        # The cut goes into the URL, so that the edit of a colleague cannot move it.
        navigate(address.changed(cut=scene.view.address), replace=True)


def _edited(scene: Scene, workshop: Workshop, edit: dict[str, Any]) -> Workshop:
    """Applies to the latest stored workshop, which may be newer than the one on screen."""
    study, shown = scene.view.study, scene.view.segmentation.branches
    match edit["edit"]:
        case "split":
            return workshop.edit(shown, split(study.solution, shown, int(edit["branch"])))
        case "merge":
            return workshop.edit(shown, merge(study.solution, shown, int(edit["branch"])))
        case "names" | "notes" | "colours":
            return _restyled(replace(scene, view=study.view(workshop.segmentation(shown))), workshop, edit)
        case "move":
            return _moved(scene, workshop, int(edit["branch"]), int(edit["by"]))
        case "undo" | "redo":
            if int(edit["revision"]) != workshop.revision and edit["editor"] != workshop.editor:
                raise InputError(
                    "Someone else has just edited this run. You now see their changes; nothing was undone."
                )
            return workshop.undo() if edit["edit"] == "undo" else workshop.redo()
        case "save":
            return workshop.save(str(edit["value"]["name"])[: LONGEST["names"]], shown)
        case "final":
            return workshop.mark_final(edit["name"])
        case "remove":
            return workshop.remove(edit["name"])
    raise InputError("This edit is not known. Reload the page.")


def _restyled(latest: Scene, workshop: Workshop, edit: dict[str, Any]) -> Workshop:
    """A new name, note or colour, unless it would overwrite one that the editor has not seen."""
    style, value = edit["edit"], str(edit["value"]).strip()[: LONGEST[edit["edit"]]]
    segment = next((s for s in latest.view.segments if s.branch == int(edit["branch"])), None)
    if segment is None:
        raise InputError("That segment is no longer part of the cut. Go back to it and try again.")
    stored = {"names": segment.name, "notes": segment.note, "colours": segment.colour}[style]
    if stored.casefold().split() != str(edit["was"]).casefold().split():
        raise InputError(f"Someone else has just changed this to “{stored}”, so “{value}” was not saved.")
    key = latest.view.study.solution.branches[segment.branch].number if style == "colours" else segment.branch
    entries = {**getattr(workshop.styles, style), key: value}
    kept = {other: entry for other, entry in entries.items() if entry}
    return workshop.edit(latest.view.segmentation.branches, **{style: kept})  # type: ignore[arg-type]


def _moved(scene: Scene, workshop: Workshop, branch: int, by: int) -> Workshop:
    """Swap a segment with its neighbour in the order shown."""
    solution, shown = scene.view.study.solution, scene.view.branches
    if branch not in shown or not 0 <= shown.index(branch) + by < len(shown):
        raise InputError("This segment cannot move any further.")
    order = sorted(range(1, solution.levels[-1] + 1), key=workshop.styles.position)
    pair = (branch, shown[shown.index(branch) + by])
    first, second = (order.index(solution.branches[one].number) for one in pair)
    order[first], order[second] = order[second], order[first]
    return workshop.edit(scene.view.segmentation.branches, order=tuple(order))
