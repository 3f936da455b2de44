"""Small JSON documents that belong to a project or a run."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from segdash.projects.files import Model, locked, read_model, write_model


@dataclass(frozen=True)
class Documents:
    folder: Path

    def read(self, name: str, kind: type[Model]) -> Model | None:
        return read_model(self._path(name), kind)

    def write(self, name: str, model: BaseModel) -> None:
        with locked(self.folder):
            write_model(self._path(name), model)

    def update(self, name: str, kind: type[Model], change: Callable[[Model], Model]) -> Model:
        """Change the latest version, with other writers held off. A missing document starts as `kind()`."""
        with locked(self.folder):
            changed = change(self.read(name, kind) or kind())
            write_model(self._path(name), changed)
        return changed

    def delete(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise ValueError(f"{name!r} cannot name a document")
        return self.folder / f"{name}.json"
