"""Search the typing tools of one segmentation."""

from typing import Any

from segdash.analysis.study import View
from segdash.analysis.typing_tool.search import Typing, search_typing
from segdash.exports.shelf import stored_typing, typing_document
from segdash.progress import Progress
from segdash.projects.project import Project
from segdash.projects.run import Run
from segdash.segments.segmentation import Segmentation


def run(
    project: Project, progress: Progress, run_id: str, segmentation: dict[str, Any], search: dict
) -> None:
    progress(0, "Loading the segments")
    run = project.run(run_id)
    typing_for(run, run.study().view(Segmentation.model_validate(segmentation)), search, progress)


def typing_for(run: Run, view: View, search: dict, progress: Progress) -> Typing:
    """Stored, so that the page and the workbook have the very same tool."""
    typing = stored_typing(run, view.branches, search)
    if typing is None:
        progress(0, "Testing sets of questions")
        typing = search_typing(view, progress=progress, **search)
        run.documents.write(typing_document(view.branches, search), typing)
    return typing
