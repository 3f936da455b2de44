"""What the Deliver page keeps with a run: files that were made or uploaded, and typing tools."""

import hashlib
import shutil
from pathlib import Path

from pydantic import BaseModel

from segdash.analysis.typing_tool.search import Typing
from segdash.errors import InputError
from segdash.projects.files import atomic, is_id, new_id, safe_name
from segdash.projects.project import Project
from segdash.projects.run import Run
from segdash.projects.store import MADE

CHOICES = "typing"
"""The name of the run's document that holds its `TypingChoices`."""


class TypingChoices(BaseModel):
    forced: list[str] = []
    barred: list[str] = []
    background: bool = False
    questions: int | None = None

    def search(self) -> dict:
        """The arguments of `search_typing`."""
        return self.model_dump(exclude={"questions"})

    def length_in(self, typing: Typing) -> int:
        """The chosen number of questions, or the nearest that this tool can have."""
        return min(max(self.questions or typing.suggested, typing.counts[0]), typing.counts[-1])


def typing_choices(run: Run) -> TypingChoices:
    return run.documents.read(CHOICES, TypingChoices) or TypingChoices()


def typing_document(branches: list[int], search: dict) -> str:
    return "typing-" + hashlib.sha256(repr((branches, sorted(search.items()))).encode()).hexdigest()[:16]


def stored_typing(run: Run, branches: list[int], search: dict) -> Typing | None:
    return run.documents.read(typing_document(branches, search), Typing)


def template_path(project: Project) -> Path:
    return project.files / "template.pptx"


def new_place(run: Run, name: str) -> tuple[str, Path]:
    """An id and a path for a file that is kept for a day."""
    shelf, file_id = run.files / MADE, new_id()
    shelf.mkdir(exist_ok=True)
    (shelf / file_id).mkdir()
    return file_id, shelf / file_id / safe_name(name)


def keep(source: Path, target: Path) -> None:
    with atomic(target) as draft:
        shutil.move(source, draft)


def kept_file(run: Run, file_id: object) -> Path | None:
    return next((run.files / MADE / str(file_id)).glob("[!.]*"), None) if is_id(file_id) else None


def required_file(run: Run, file_id: object) -> Path:
    path = kept_file(run, file_id)
    if path is None:
        raise InputError("This file is kept for a day, and is gone now. Make or upload it again.")
    return path
