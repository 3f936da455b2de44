"""Each respondent's segment as CSV, straight from the cut on screen."""

import tempfile
from io import BytesIO
from pathlib import Path

from dash import Dash
from flask import Response, request, send_file

from segdash.exports.deliverables import write
from segdash.projects.files import DRAFT, safe_name
from segdash.web.access import Right
from segdash.web.address import Address
from segdash.web.context import open_scene


def segments_href(address: Address) -> str:
    return address.to("segments.csv").href


def register_download(app: Dash) -> None:
    @app.server.get("/p/<project_id>/segments.csv")
    def segments_csv(project_id: str) -> Response:
        scene = open_scene(Address("explore", project_id, request.args.to_dict()), Right.ROWS)
        project = scene.run.project
        with tempfile.TemporaryDirectory(dir=project.folder, prefix=DRAFT) as folder:
            path = Path(folder, "segments.csv")
            write(scene.view, path, "ids")
            content = BytesIO(path.read_bytes())
        name = safe_name(f"{project.name} - {len(scene.view.segments)} segments.csv")
        return send_file(content, "text/csv", as_attachment=True, download_name=name)
