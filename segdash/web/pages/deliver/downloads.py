"""One click starts an export as a job; when that ends, the browser fetches the file."""

from collections.abc import Sequence
from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, State, ctx, get_relative_path, html, set_props
from dash.development.base_component import Component
from flask import Response, send_file

from segdash.errors import InputError
from segdash.exports import shelf
from segdash.exports.deliverables import KINDS, ROW_KINDS
from segdash.jobs.tasks.export import PROJECT
from segdash.projects.archive import EXTENSION
from segdash.projects.job import Job
from segdash.projects.run import Run
from segdash.web.access import ROWS, open_run
from segdash.web.address import STORE, Address
from segdash.web.context import Scene, open_scene
from segdash.web.job_panel import job_done, job_panel

START = "deliver-start"
"""The store whose URL the browser downloads."""
FORMATS = {".csv": "CSV", ".xlsx": "Excel", ".sav": "SPSS"}
WAVE = "wave-"
"""Before a kind, it names the slot for that kind of the scored wave."""
SLOTS = {
    **{name: kind.extensions for name, kind in KINDS.items()},
    **{WAVE + name: KINDS[name].extensions for name in ROW_KINDS},
    PROJECT: (EXTENSION,),
}


def offer(scene: Scene, slot: str, title: str) -> Component:
    """A button, or one for each format, with the place where the job and then its file appear."""
    extensions = SLOTS[slot]
    buttons = [
        html.Button(
            FORMATS[extension] if len(extensions) > 1 else title,
            id={"type": "deliver-make", "slot": slot, "extension": extension},
            title=f"{title} ({extension})",
            className="button primary",
        )
        for extension in extensions
    ]
    job = scene.run.project.latest_job("export", run_id=scene.run.id, slot=slot)
    # A file from before the last edit is not offered again.
    current = job and (
        job.active or (job.status == "done" and _wanted(scene, slot).items() <= job.args.items())
    )
    state = _state(scene.run, job, slot) if job and current else None
    return html.Div(
        [html.Div(buttons, className="row"), html.Div(state, id=f"deliver-{slot}-state")], className="offer"
    )


def tile(title: str, text: str, *children: Any) -> Component:
    return html.Section([html.H2(title), html.P(text), *children], className="card tile")


def latest_wave(run: Run) -> Job | None:
    """The last scoring job, while its file is kept."""
    job = run.project.latest_job("score", run_id=run.id)
    return job if job and shelf.kept_file(run, job.args["wave"]) else None


def register(app: Dash) -> None:
    @app.server.get("/download/<project_id>/<run_id>/made/<file_id>")
    def download_made(project_id: str, run_id: str, file_id: str) -> Response:
        path = shelf.required_file(open_run(project_id, run_id, ROWS), file_id)
        return send_file(path, "application/octet-stream", as_attachment=True, download_name=path.name)

    button = {"type": "deliver-make", "slot": ALL, "extension": ALL}
    app.callback(Input(button, "n_clicks"), State(STORE, "data"), prevent_initial_call=True)(start)
    for slot in SLOTS:
        app.callback(job_done(f"deliver-{slot}"), State(STORE, "data"), prevent_initial_call=True)(finish)
    app.clientside_callback(
        ClientsideFunction("deliver", "download"), Input(START, "data"), prevent_initial_call=True
    )


def start(clicks: Sequence[int | None], data: dict[str, Any]) -> None:
    # Buttons also report when they appear.
    if len(ctx.triggered) != 1 or not ctx.triggered[0]["value"]:
        return
    scene = open_scene(Address.parse(data), ROWS)
    slot, extension = ctx.triggered_id["slot"], ctx.triggered_id["extension"]
    if extension not in SLOTS.get(slot, ()):
        raise InputError("There is no such deliverable. Reload the page.")
    job = scene.run.project.create_job("export", extension=extension, **_wanted(scene, slot))
    set_props(f"deliver-{slot}-state", {"children": _state(scene.run, job, slot)})


def finish(ended: dict[str, Any] | None, data: dict[str, Any]) -> None:
    if not ended or ended["status"] != "done":
        return
    run = open_run(Address.parse(data).project, ended["args"]["run_id"], ROWS)
    job = run.project.job(ended["id"])
    set_props(f"deliver-{job.args['slot']}-state", {"children": _state(run, job, job.args["slot"])})
    set_props(START, {"data": _href(run, job)})


def _wanted(scene: Scene, slot: str) -> dict[str, Any]:
    """The arguments of the export, from what is on screen."""
    run, kind = scene.run, slot.removeprefix(WAVE)
    wanted = {
        "run_id": run.id,
        "slot": slot,
        "kind": kind,
        "segmentation": scene.view.segmentation.model_dump(mode="json"),
    }
    if slot.startswith(WAVE):
        scoring = latest_wave(run)
        if scoring is None:
            raise InputError("The new wave's file is gone. Upload it again.")
        wanted |= {name: scoring.args[name] for name in ("wave", "allow_missing")}
    if kind == "typing":
        choices = shelf.typing_choices(run)
        typing = shelf.stored_typing(run, scene.view.branches, choices.search())
        wanted["choices"] = choices.model_dump() | {
            "questions": choices.length_in(typing) if typing else None
        }
    return wanted


def _state(run: Run, job: Job, slot: str) -> Component | None:
    if job.status != "done":
        return job_panel(job, f"deliver-{slot}")
    path = shelf.kept_file(run, (job.result or {}).get("file"))
    return (
        html.P(["Last made: ", html.A(path.name, href=_href(run, job), download="")], className="hint")
        if path
        else None
    )


def _href(run: Run, job: Job) -> str:
    return get_relative_path(f"/download/{run.project.id}/{run.id}/made/{(job.result or {})['file']}")
