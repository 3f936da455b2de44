"""Rerun k-means, LVQ and their bagged forms on a run's basis."""

from segdash.analysis.validation.methods import DOCUMENT, MethodComparison, compare_methods
from segdash.analysis.validation.sample import Sample
from segdash.progress import Progress
from segdash.projects.project import Project


def run(project: Project, progress: Progress, run_id: str, runs: int) -> None:
    run = project.run(run_id)
    earlier = run.documents.read(DOCUMENT, MethodComparison)

    def publish(comparison: MethodComparison) -> None:
        if earlier is None or len(comparison.methods) >= len(earlier.methods):
            run.documents.write(DOCUMENT, comparison)

    compare_methods(Sample(run.study()).answers, runs, run.recipe.seed, progress, publish)
