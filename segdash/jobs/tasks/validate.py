"""Validate a run, and keep its document up to date while results arrive."""

from segdash.analysis.validation.report import DOCUMENT, Validation
from segdash.analysis.validation.run import validate
from segdash.progress import Progress
from segdash.projects.project import Project


def run(project: Project, progress: Progress, run_id: str, full: bool = False) -> None:
    run = project.run(run_id)
    earlier = run.documents.read(DOCUMENT, Validation)

    def publish(validation: Validation) -> None:
        run.documents.write(DOCUMENT, validation)

    if not (earlier and earlier.complete):
        publish(validate(run.study(), progress, publish, full=full))
    elif full:
        # The finished result stays on show until a better one is there, also if this job is cancelled.
        publish(validate(run.study(), progress, full=True))
