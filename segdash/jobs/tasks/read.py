"""Read a project's upload."""

from typing import Any

from segdash.progress import Progress
from segdash.projects.project import Project


def run(project: Project, progress: Progress, **options: Any) -> None:
    project.reread(progress, **options)
