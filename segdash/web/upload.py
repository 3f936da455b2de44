"""A drop zone whose file streams to the disk, with a progress bar. Its browser half is assets/upload.js."""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dash import Dash, Input, get_relative_path
from dash.development.base_component import Component
from flask import request
from werkzeug.exceptions import RequestEntityTooLarge

from segdash.errors import InputError
from segdash.projects.files import atomic, remove, safe_name
from segdash.settings import MEGABYTE
from segdash.web.access import EDIT, open_project, require_member
from segdash.web.components import Widget
from segdash.web.site import site


class Upload(Widget):
    props = ("url", "title", "hint", "accept", "limit", "tooLarge", "received")


def upload_zone(
    id: str, title: str, hint: str = "", *, project_id: str = "", accept: str = "", className: str = ""
) -> Component:
    """Takes one file, dropped or chosen. Uploading to a project needs EDIT. `accept` lists extensions."""
    url = get_relative_path(f"/upload/{project_id}" if project_id else "/upload")
    limit = site().settings.upload_mb * MEGABYTE
    return Upload(
        id=id,
        url=url,
        title=title,
        hint=hint,
        accept=accept,
        limit=limit,
        tooLarge=_too_large(),
        className=className,
    )


def uploaded(id: str) -> Input:
    """Fires when a file has arrived, with the value that `received` takes."""
    return Input(id, "received")


@contextmanager
def received(upload: Any, project_id: str = "") -> Iterator[Path]:
    """The uploaded file, under its own name. It is erased afterwards, so move or copy what is to stay."""
    incoming = _incoming(project_id)
    token = str(upload.get("token")) if isinstance(upload, dict) else ""
    file = next((incoming / token).glob("*"), None) if re.fullmatch(r"[0-9a-f]{32}", token) else None
    if file is None:
        raise InputError("The uploaded file is not there any more. Upload it again.")
    try:
        yield file
    finally:
        remove(file.parent)


def register(app: Dash) -> None:
    @app.server.put("/upload")
    @app.server.put("/upload/<project_id>")
    def upload(project_id: str = "") -> dict[str, str]:
        token, name = secrets.token_hex(16), safe_name(request.args.get("name", "").rpartition("/")[2])
        request.max_content_length = site().settings.upload_mb * MEGABYTE
        with atomic(_incoming(project_id) / token) as draft:
            draft.mkdir()
            with (draft / name).open("wb") as file:
                try:
                    shutil.copyfileobj(request.stream, file, MEGABYTE)
                except RequestEntityTooLarge:
                    raise InputError(_too_large()) from None
        return {"token": token, "name": name}


def _incoming(project_id: str) -> Path:
    if project_id:
        return open_project(project_id, EDIT).folder / "incoming"
    require_member()
    return site().store.data_dir / "incoming"


def _too_large() -> str:
    return (
        f"The file is larger than the limit of {site().settings.upload_mb:,} MB. Leave out the columns that "
        "you don't need, or have SEGDASH_UPLOAD_MB raised."
    )
