"""All projects of one data folder."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from segdash.errors import InputError
from segdash.projects.cache import forget_deleted
from segdash.projects.files import (
    DRAFT,
    atomic,
    is_id,
    new_id,
    read_model,
    remove,
    safe_name,
    sweep,
    write_model,
)
from segdash.projects.project import FORMAT_VERSION, NO_PROJECT, Project, ProjectRecord, read_record
from segdash.projects.run import checked_name
from segdash.projects.sharing import Sharing
from segdash.survey.survey import Survey

LOCAL_PARTS = ("sharing.json", "jobs", "incoming", ".lock")
"""Parts of a project that mean nothing on another server, and must not travel there."""
MADE = "made"
"""The folder of a run's exports and uploaded waves. They are kept for a day, and do not travel."""
DAY_SECONDS = 24 * 3600


class Store:
    def __init__(self, data_dir: Path | str) -> None:
        self.data_dir = Path(data_dir).absolute()
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        for part in ("projects", "queue", "incoming"):
            (self.data_dir / part).mkdir(mode=0o700, exist_ok=True)

    def create(
        self,
        name: str,
        owner: str | None = None,
        *,
        upload: Path | None = None,
        survey: Survey | None = None,
        simulated: bool = False,
    ) -> Project:
        """A project with a copy of a file that is still to be read, or with a ready survey."""
        record = ProjectRecord(
            format=FORMAT_VERSION,
            name=checked_name(name),
            created=datetime.now(UTC),
            simulated=simulated,
            upload=safe_name(upload.name) if upload else None,
        )
        project_id = new_id()
        with self._drafting(project_id, owner) as draft:
            write_model(draft / "project.json", record)
            _complete(draft)
            if upload:
                shutil.copyfile(upload, draft / "upload" / safe_name(upload.name))
            if survey is not None:
                Project(draft).save_survey(survey)
        return self.open(project_id)

    def adopt(self, folder: Path, owner: str | None = None) -> Project:
        """A copy of a project's folder from elsewhere, under a new id and shared with nobody."""
        read_record(folder)
        project_id = new_id()
        with self._drafting(project_id, owner) as draft:
            shutil.copytree(
                folder,
                draft,
                ignore=lambda at, _: LOCAL_PARTS if Path(at) == folder else (),
                dirs_exist_ok=True,
            )
            _complete(draft)
        return self.open(project_id)

    def open(self, project_id: str) -> Project:
        return Project(self.folder(project_id))

    def folder(self, project_id: str) -> Path:
        if not is_id(project_id):
            raise InputError(NO_PROJECT)
        return self.data_dir / "projects" / project_id

    def ids(self) -> list[str]:
        """Newest first."""
        return sorted(
            filter(is_id, (path.name for path in (self.data_dir / "projects").iterdir())), reverse=True
        )

    def sharing(self, project_id: str) -> Sharing | None:
        """None if there is no such project."""
        if not is_id(project_id) or not self.folder(project_id).is_dir():
            return None
        return read_model(self.folder(project_id) / "sharing.json", Sharing) or Sharing()

    def delete(self, project_id: str) -> None:
        """Its jobs end when they find their status files gone."""
        remove(self.folder(project_id))
        forget_deleted()

    def tidy(self) -> None:
        """Erase what killed processes and abandoned uploads have left, and files whose day is over."""
        sweep(self.data_dir.glob(f"projects/**/{DRAFT}*"), 3600)
        for pattern in ("incoming/*", "projects/*/incoming/*", "queue/*.pulse"):
            found = self.data_dir.glob(pattern)
            sweep((path for path in found if not path.with_suffix(".ticket").exists()), DAY_SECONDS)
        sweep(self.data_dir.glob(f"projects/*/runs/*/files/{MADE}/*"), DAY_SECONDS)

    @contextmanager
    def _drafting(self, project_id: str, owner: str | None) -> Iterator[Path]:
        with atomic(self.folder(project_id)) as draft:
            draft.mkdir()
            write_model(draft / "sharing.json", Sharing(owner=owner))
            yield draft


def _complete(folder: Path) -> None:
    """Later writes make no folders, so they cannot bring a deleted project back. Archives drop empty ones."""
    for part in ("upload", "tables", "runs", "jobs", "documents", "files", "incoming"):
        (folder / part).mkdir(exist_ok=True)
    for run in (folder / "runs").glob("*/"):
        for part in ("documents", "files"):
            (run / part).mkdir(exist_ok=True)
