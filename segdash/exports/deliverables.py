"""The table of deliverables, and the one way to write any of them."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from segdash.errors import InputError
from segdash.exports.brief import Brief
from segdash.progress import Progress, silent

if TYPE_CHECKING:
    from segdash.analysis.study import View
    from segdash.analysis.validation.report import Validation


@dataclass(frozen=True)
class Kind:
    title: str
    extensions: tuple[str, ...]
    writer: str
    """Where the function lives. It is imported on use, because office libraries are slow to load."""


# An extension alone picks the first kind that has it.
KINDS = {
    "deck": Kind("PowerPoint deck", (".pptx",), "deck.slides:write_deck"),
    "tables": Kind("Excel tables", (".xlsx",), "workbooks.tables:write_tables"),
    "report": Kind("HTML report", (".html",), "report:write_report"),
    "data": Kind("Data with segments", (".csv", ".xlsx", ".sav"), "data.files:write_data"),
    "ids": Kind("ID and segment", (".csv", ".xlsx", ".sav"), "data.files:write_ids"),
    "typing": Kind("Typing tool", (".xlsx",), "workbooks.typing_tool:write_typing_tool"),
    "model": Kind("Scoring model", (".npz",), "model:write_model"),
}
ROW_KINDS = ("data", "ids")
"""Those with a row per respondent, which a scored wave has too."""


def choose_kind(path: Path | str, kind: str | None = None) -> str:
    """The kind that will be written to `path`. Refuses what cannot be, so call it before long work."""
    if kind is not None and kind not in KINDS:
        raise InputError(f"There is no deliverable “{kind}”. Choose one of: {', '.join(KINDS)}.")
    path, offered = Path(path), [kind] if kind else list(KINDS)
    fitting = [name for name in offered if path.suffix.lower() in KINDS[name].extensions]
    # A model is known by its content, so its file may have any name.
    if kind == "model":
        fitting = [kind]
    if not fitting:
        extensions = dict.fromkeys(extension for name in offered for extension in KINDS[name].extensions)
        raise InputError(f"“{path.name}” cannot be written. End its name with {' or '.join(extensions)}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder “{path.parent}”. Create it, or choose another.")
    if path.is_dir():
        raise InputError(f"“{path}” is a folder. Name a file.")
    return fitting[0]


def write(
    view: "View",
    path: Path | str,
    kind: str | None = None,
    validation: "Validation | None" = None,
    template: Path | str | None = None,
    progress: Progress = silent,
    **details: Any,
) -> None:
    """Write one deliverable, whole or not at all. `details` are further fields of a `Brief`."""
    path = Path(path)
    writer = KINDS[choose_kind(path, kind)].writer
    if validation and validation.stability:
        view = view.study.view(view.segmentation, validation.stability)
    brief = Brief(view, validation=validation, template=template, progress=progress, **details)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".segdash-") as folder:
        draft = Path(folder) / f"draft{path.suffix}"
        resolve_name(f"segdash.exports.{writer}")(brief, draft)
        os.replace(draft, path)
