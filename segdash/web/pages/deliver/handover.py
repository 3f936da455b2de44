"""The project as one file, and the Python lines that reproduce a run."""

from dash import Dash, dcc, get_relative_path, html
from dash.development.base_component import Component
from flask import Response

from segdash.exports.script import CODEBOOK_FILE, python_lines
from segdash.jobs.tasks.export import PROJECT
from segdash.web.access import ROWS, open_run
from segdash.web.context import Scene
from segdash.web.pages.deliver.downloads import offer, tile

EXAMPLE_FILE = "survey.csv"


def panel(scene: Scene) -> Component:
    run, upload = scene.run, scene.run.project.upload
    source = "the uploaded file" if upload else f"the data with segments, saved as {EXAMPLE_FILE},"
    lines = python_lines(scene.view, upload.name if upload else EXAMPLE_FILE)
    href = get_relative_path(f"/download/{run.project.id}/{run.id}/{CODEBOOK_FILE}")
    actions = [
        html.A(f"Download {CODEBOOK_FILE}", href=href, download="", className="button"),
        dcc.Clipboard(content=lines, title="Copy the lines", className="button"),
    ]
    return html.Div(
        [
            tile(
                "Move this project",
                "One file with the survey, every run and all edits. Import it on the other server's start "
                "page. It holds the respondents' answers; who it is shared with stays behind.",
                offer(scene, PROJECT, "Download the project"),
            ),
            tile(
                "Reproduce this run in Python",
                f"Run these lines in a folder with {source} and the run's codebook.",
                html.Div(actions, className="row"),
                html.Pre(lines, className="python-lines", tabIndex=0),
            ),
        ],
        className="waves",
    )


def register(app: Dash) -> None:
    @app.server.get(f"/download/<project_id>/<run_id>/{CODEBOOK_FILE}")
    def download_codebook(project_id: str, run_id: str) -> Response:
        codebook = open_run(project_id, run_id, ROWS).recipe.codebook.model_dump_json(indent=1)
        saving = {"Content-Disposition": f"attachment; filename={CODEBOOK_FILE}"}
        return Response(codebook, mimetype="application/json", headers=saving)
