"""Fit a run's recipe."""

from segdash.progress import Progress, portion
from segdash.projects.project import Project
from segdash.segments.fit import fit_recipe


def run(project: Project, progress: Progress, run_id: str) -> dict[str, str]:
    run = project.run(run_id)
    if not run.done:
        progress(0, "Reading the answers")
        solution = fit_recipe(run.survey(), run.recipe, portion(progress, 0.02, 0.97))
        progress(0.97, "Saving the segments")
        run.save_solution(solution)
    project.create_job("validate", run_id=run_id)
    return {"run_id": run_id}
