"""Write a deliverable, or the whole project as one file."""

from typing import Any

from segdash.analysis.scoring import check_wave
from segdash.analysis.validation import report
from segdash.exports import shelf
from segdash.exports.deliverables import KINDS, write
from segdash.jobs.tasks.typing_tool import typing_for
from segdash.progress import Progress, portion
from segdash.projects.archive import export_project
from segdash.projects.project import Project
from segdash.segments.segmentation import Segmentation
from segdash.survey.read import read_survey

PROJECT = "project"
TITLE_LETTERS = 34


def run(
    project: Project,
    progress: Progress,
    run_id: str,
    kind: str,
    extension: str,
    segmentation: dict[str, Any],
    wave: str | None = None,
    allow_missing: bool = False,
    choices: dict[str, Any] | None = None,
    slot: str = "",
) -> dict[str, str]:
    """With `wave`, the rows are that file's. `slot` only tells the page where to show the job."""
    run = project.run(run_id)
    if kind == PROJECT:
        file_id, path = shelf.new_place(run, project.name[:TITLE_LETTERS] + extension)
        export_project(project, path, progress)
        return {"file": file_id}

    progress(0, "Loading the segments")
    view, title = run.study().view(Segmentation.model_validate(segmentation)), project.name
    if wave:
        source = shelf.required_file(run, wave)
        checked = check_wave(view.study.solution, read_survey(source, portion(progress, 0, 0.3)))
        progress(0.3, "Placing the respondents")
        view, title = checked.as_read(checked.score(view.frozen(), allow_missing)), source.stem
        progress = portion(progress, 0.5, 1)
    wanted, template = shelf.TypingChoices.model_validate(choices or {}), shelf.template_path(project)
    typing = typing_for(run, view, wanted.search(), portion(progress, 0, 0.5)) if kind == "typing" else None
    if typing is None:
        progress(0, "Writing the file")
    file_id, path = shelf.new_place(run, f"{title[:TITLE_LETTERS]} - {KINDS[kind].title}{extension}")
    write(
        view,
        path,
        kind,
        None if wave else run.documents.read(report.DOCUMENT, report.Validation),
        template if template.exists() else None,
        progress,
        title=project.name,
        simulated=project.simulated,
        typing=typing,
        questions=wanted.questions,
    )
    return {"file": file_id}
