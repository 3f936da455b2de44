import pytest

import segdash
from segdash.analysis.validation import run as validation_run
from segdash.analysis.validation.report import DOCUMENT, Validation
from segdash.jobs.tasks import validate as task
from segdash.projects.store import Store
from segdash.segments.recipe import Recipe
from tests.analysis.validation.studies import three_types
from tests.jobs.at_once import run_here


@pytest.fixture
def validated(tmp_path):
    store, frame = Store(tmp_path), three_types(90)
    project = store.create("Types", survey=segdash.Survey.from_frame(frame))
    run = project.create_run(Recipe.of(project.survey(), list(frame), "kmeans", 3))
    run_here(store, project.create_job("fit", run_id=run.id))
    assert run_here(store, project.latest_job("validate", run_id=run.id)).status == "done"
    return run


def test_full_pairs_replace_the_usual_result(validated, monkeypatch):
    assert validated.documents.read(DOCUMENT, Validation).effort.pairs == 20
    monkeypatch.setattr(validation_run, "FULL_PAIRS", 4)
    task.run(validated.project, lambda done, step: None, validated.id, full=True)
    found = validated.documents.read(DOCUMENT, Validation)
    assert found.complete and found.effort.full and found.effort.pairs == 4


def test_interrupted_full_pairs_leave_the_finished_result(validated):
    before = validated.documents.read(DOCUMENT, Validation)

    def interrupt(done, step):
        if done > 0.2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        task.run(validated.project, interrupt, validated.id, full=True)
    assert validated.documents.read(DOCUMENT, Validation) == before
