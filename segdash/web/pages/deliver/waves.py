"""Score a new wave, and compare the sizes of its segments."""

from typing import Any

from dash import Dash, Input, State, html
from dash.development.base_component import Component

from segdash.analysis.scoring import blocking
from segdash.exports import shelf
from segdash.jobs.tasks.score import Scored
from segdash.projects.job import Job
from segdash.web.access import EDIT
from segdash.web.address import STORE, Address, navigate
from segdash.web.components import Markup, card, fragment
from segdash.web.context import Scene, open_scene
from segdash.web.job_panel import job_done, job_panel
from segdash.web.pages.deliver.downloads import WAVE, latest_wave, offer, tile
from segdash.web.upload import received, upload_zone, uploaded

SLOT = "deliver-score"


def panel(scene: Scene) -> Component:
    zone = upload_zone(
        "deliver-wave",
        "Choose the new wave's file",
        "CSV, Excel, SPSS or Stata",
        project_id=scene.run.project.id,
    )
    sides = [
        tile(
            "A new wave",
            "Its respondents are placed in these segments, with this run's coding and filter. Nothing is "
            "fitted again, and the order of the columns makes no difference.",
            zone if scene.can_edit else html.P("Uploading needs the right to edit.", className="hint"),
        ),
        tile(
            "The scoring model",
            "For “segdash score” on the command line. It holds the segments, not the survey's rows.",
            offer(scene, "model", "Download the model"),
        ),
    ]
    return html.Div([html.Div(sides, className="stack"), _result(scene)], className="waves")


def _result(scene: Scene) -> Component | None:
    job = latest_wave(scene.run)
    if job is None:
        return None
    if job.args["segmentation"] != scene.view.segmentation.model_dump(mode="json"):
        job = _score(scene, job.args["wave"], job.args["allow_missing"])
    name = shelf.required_file(scene.run, job.args["wave"]).name
    if job.status != "done":
        return card(name, job_panel(job, SLOT))
    scored = Scored.model_validate(job.result)
    parts = [Markup(fragment("deliver_wave.html", view=scene.view, scored=scored))]
    if scored.sizes:
        files = [("data", "Scored data"), ("ids", "ID and segment")]
        offers = [html.Div([html.H3(title), offer(scene, WAVE + kind, title)]) for kind, title in files]
        return card(name, *parts, html.Div(offers, className="wave-files"))
    passable = scene.can_edit and not blocking(scored.mismatches, allow_missing=True)
    anyway = html.Button("Score without the missing variables", id="deliver-anyway", className="button")
    return card(name, *parts, anyway if passable else None)


def _score(scene: Scene, wave: str, allow_missing: bool) -> Job:
    segmentation = scene.view.segmentation.model_dump(mode="json")
    return scene.run.project.create_job(
        "score", run_id=scene.run.id, segmentation=segmentation, wave=wave, allow_missing=allow_missing
    )


def register(app: Dash) -> None:
    @app.callback(uploaded("deliver-wave"), State(STORE, "data"), prevent_initial_call=True)
    def take_wave(upload: Any, data: dict[str, Any]) -> None:
        if upload:
            scene = open_scene(Address.parse(data), EDIT)
            with received(upload, scene.address.project) as path:
                wave, place = shelf.new_place(scene.run, path.name)
                shelf.keep(path, place)
            _score(scene, wave, allow_missing=False)
            navigate(scene.address, replace=True)

    @app.callback(Input("deliver-anyway", "n_clicks"), State(STORE, "data"), prevent_initial_call=True)
    def score_anyway(clicks: int | None, data: dict[str, Any]) -> None:
        if clicks:
            scene = open_scene(Address.parse(data), EDIT)
            if job := latest_wave(scene.run):
                _score(scene, job.args["wave"], allow_missing=True)
            navigate(scene.address, replace=True)

    @app.callback(job_done(SLOT), State(STORE, "data"), prevent_initial_call=True)
    def show_scored(ended: dict[str, Any] | None, data: dict[str, Any]) -> None:
        if ended and ended["status"] == "done":
            navigate(Address.parse(data), replace=True)
