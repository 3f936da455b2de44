"""A whole project as one zip file, to move it to another server.

It holds what the project's folder holds, which is JSON, Parquet and npz without pickles, and the upload.
"""

import re
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from segdash.errors import InputError
from segdash.progress import Progress, silent
from segdash.projects.files import DRAFT, atomic, locked
from segdash.projects.project import Project
from segdash.projects.store import LOCAL_PARTS, MADE, Store

EXTENSION = ".segdash"
MOST_FILES = 20_000
MOST_BYTES = 8 << 30
NOT_A_PROJECT = "This is not a segdash project file, or it is damaged. Export it again from its Deliver page."

# Nothing that any system reads as a parent, a root, a drive or a stream.
_PART = re.compile(r"[^/\\:\x00-\x1f]{0,200}[^/\\:\x00-\x1f. ]")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, FileExistsError, NotADirectoryError)


def export_project(project: Project, path: Path, progress: Progress = silent) -> None:
    """Who it is shared with stays behind, and so do guest links."""
    with atomic(path) as draft, locked(project.folder), zipfile.ZipFile(draft, "w") as archive:
        parts = (file.relative_to(project.folder) for file in sorted(project.folder.rglob("*")))
        travelling = [part for part in parts if _travels(part.parts) and (project.folder / part).is_file()]
        for done, part in enumerate(travelling):
            progress(done / len(travelling), "Packing the project")
            archive.write(project.folder / part, part.as_posix(), zipfile.ZIP_DEFLATED, compresslevel=1)


def import_project(store: Store, path: Path, owner: str | None = None) -> Project:
    """A new project, shared with nobody. A file that fails any check leaves nothing behind."""
    with tempfile.TemporaryDirectory(dir=store.data_dir / "incoming") as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                _unpack(archive, Path(folder))
        except (*_DAMAGE, IsADirectoryError, UnicodeError) as error:
            raise InputError(NOT_A_PROJECT) from error
        project = store.adopt(Path(folder), owner)
    try:
        _open_everything(project)
    except Exception as error:
        store.delete(project.id)
        raise error if isinstance(error, InputError) else InputError(NOT_A_PROJECT) from None
    return project


def _travels(parts: tuple[str, ...]) -> bool:
    local = parts[0].casefold() in LOCAL_PARTS or parts[-1] == ".lock" or MADE in parts[:-1]
    return not local and not any(part.startswith(DRAFT) for part in parts)


def _unpack(archive: zipfile.ZipFile, folder: Path) -> None:
    """Every member becomes a plain file, whatever it claims to be. None yields more than its stated size."""
    members = [member for member in archive.infolist() if not member.is_dir()]
    names = [member.filename for member in members]
    if "project.json" not in names or not all(_PART.fullmatch(p) for name in names for p in name.split("/")):
        raise InputError(NOT_A_PROJECT)
    size = sum(member.file_size for member in members)
    if len(members) > MOST_FILES or size > MOST_BYTES:
        raise InputError(
            f"A project file may hold {MOST_FILES:,} files and {MOST_BYTES >> 30} GB. "
            "Delete runs that are not needed, and export the project again."
        )
    if 2 * size > shutil.disk_usage(folder).free:
        raise InputError("The server's disk is too full for this project. Free some space, then try again.")
    for member in members:
        parts = PurePosixPath(member.filename).parts
        if _travels(parts):
            target = folder.joinpath(*parts)
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as source, open(target, "xb") as file:
                shutil.copyfileobj(source, file)


def _open_everything(project: Project) -> None:
    """Damage shows now, and not in front of a client."""
    if project.ready:
        project.survey()
    for run in project.runs():
        if run.done and len(run.study().assigned) != len(run.survey()):
            raise InputError(NOT_A_PROJECT)
