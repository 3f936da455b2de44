"""Check a new wave against a run, and compare the sizes of its segments if it can be scored."""

from typing import Any

from pydantic import BaseModel

from segdash.analysis.scoring import Sizes, blocking, check_wave, compare_sizes
from segdash.exports.shelf import required_file
from segdash.progress import Progress, portion
from segdash.projects.project import Project
from segdash.segments.segmentation import Segmentation
from segdash.survey.read import read_survey
from segdash.survey.waves import Mismatch


class Scored(BaseModel):
    mismatches: list[Mismatch]
    sizes: Sizes | None = None


def run(
    project: Project,
    progress: Progress,
    run_id: str,
    segmentation: dict[str, Any],
    wave: str,
    allow_missing: bool,
) -> dict[str, Any]:
    progress(0, "Loading the segments")
    run = project.run(run_id)
    view = run.study().view(Segmentation.model_validate(segmentation))
    survey = read_survey(required_file(run, wave), portion(progress, 0, 0.5))
    checked = check_wave(view.study.solution, survey)
    result = Scored(mismatches=checked.mismatches)
    if not blocking(checked.mismatches, allow_missing):
        progress(0.5, "Placing the respondents")
        before = [segment.share for segment in view.segments]
        result.sizes = compare_sizes(before, checked.score(view.frozen(), allow_missing))
    return result.model_dump(mode="json")
