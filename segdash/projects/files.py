"""Writes that either happen whole or not at all."""

import errno
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from segdash.errors import InputError

Model = TypeVar("Model", bound=BaseModel)
Result = TypeVar("Result")

DRAFT = ".draft-"
"""Starts the name of whatever is not complete yet, or on its way out."""
DISK_FULL = "The disk is full, so this was not saved. Free some space, then try again."


def new_id() -> str:
    """Ids sort by their time of creation."""
    return f"{time.time_ns() // 1000:013x}{secrets.token_hex(4)}"


def is_id(text: object) -> bool:
    """Ids come from browsers, and become parts of paths."""
    return isinstance(text, str) and re.fullmatch(r"[0-9a-f]{21}", text) is not None


def safe_name(name: str) -> str:
    """A user's file name, fit to be the last part of a path."""
    stem, suffix = os.path.splitext(re.sub(r"[^\w .()&+,-]", "_", name))
    # Short enough for any file system, even at four bytes a letter.
    return (stem[: 60 - len(suffix[:10])] + suffix[:10]).strip(". ") or "file"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A draft to write a file or a new folder to. It takes the place of `path` once it is on the disk."""
    draft = _draft_beside(path)
    try:
        yield draft
        for part in (*draft.rglob("*"), draft):
            _flush(part)
        _patiently(lambda: draft.replace(path))
        _flush(path.parent)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise InputError(DISK_FULL) from error
        raise
    finally:
        _erase(draft)


def write_model(path: Path, model: BaseModel) -> None:
    with atomic(path) as draft:
        draft.write_bytes(model.model_dump_json().encode())


def read_bytes(path: Path) -> bytes | None:
    try:
        return _patiently(path.read_bytes)
    except FileNotFoundError:
        return None


def read_model(path: Path, kind: type[Model]) -> Model | None:
    content = read_bytes(path)
    try:
        return None if content is None else kind.model_validate_json(content)
    except ValidationError:
        # Without the cause, which quotes the content and would carry it into the log.
        raise InputError(f"The stored file {path.name} is damaged. Restore it from a backup.") from None


def locked(folder: Path) -> FileLock:
    """One writer at a time in a folder, across threads and processes. A killed holder lets go."""
    if not folder.is_dir():
        raise InputError("This has been deleted in the meantime.")
    return FileLock(folder / ".lock", poll_interval=0.005)


def remove(path: Path) -> None:
    """Gone at once for every reader, even if erasing it is interrupted."""
    _erase(_patiently(lambda: path.replace(_draft_beside(path))))


def sweep(paths: Iterator[Path], seconds: float) -> None:
    """Erase those that nobody has touched for so long."""
    for path in list(paths):
        try:
            if time.time() - path.stat().st_mtime >= seconds:
                _erase(path)
        except FileNotFoundError:
            continue


def _draft_beside(path: Path) -> Path:
    return path.with_name(f"{DRAFT}{secrets.token_hex(4)}{path.suffix}")


def _erase(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    windows = sys.platform == "win32"
    if windows and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if windows else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _patiently(action: Callable[[], Result]) -> Result:
    """Windows refuses to replace a file in the instant that another process reads it."""
    for _ in range(40 if sys.platform == "win32" else 0):
        try:
            return action()
        except PermissionError:
            time.sleep(0.025)
    return action()
