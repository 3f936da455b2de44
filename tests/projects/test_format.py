"""Projects as each format version stored them. They are made by make_fixture.py, and never made again."""

import json
import shutil
from pathlib import Path

import pytest

from segdash.analysis import selection, targeting
from segdash.analysis.validation import methods, report
from segdash.errors import InputError
from segdash.exports import shelf
from segdash.projects.project import FORMAT_VERSION
from segdash.projects.sharing import Right
from segdash.projects.store import Store
from segdash.segments import workshop
from tests.projects.samples import small_project
from tests.web.caller import answer
from tests.web.team import running


@pytest.fixture(scope="module", params=range(1, FORMAT_VERSION + 1))
def store(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(Path(__file__).parent / "formats" / f"version-{request.param}.zip", folder)
    return Store(folder)


@pytest.fixture
def project(store):
    return store.open(*store.ids())


@pytest.fixture
def edited(project):
    return next(run for run in project.runs() if run.done)


def test_every_method_keeps_its_segments_and_still_places_respondents_in_them(store, project):
    expected = json.loads((store.data_dir / "expected.json").read_text())
    assert {run.id for run in project.runs() if run.done} == set(expected)
    for run_id, labels in expected.items():
        study = project.run(run_id).study()
        assert study.solution.labels(3).tolist() == labels
        placed = study.solution.place(study.survey).labels(3)
        assert (placed == labels)[study.assigned].all(), study.solution.recipe.method


def test_the_survey_keeps_its_edits_preparation_and_filter(project):
    survey = project.survey()
    assert len(survey) == 120 and project.upload.read_text().startswith("id,")
    assert survey.variable("region").label == "Home region"
    assert (survey.values("agrees") == (survey.text("rating") == "Agree")).all()
    assert (survey.included() == (survey.values("age") >= 20)).all()


def test_every_document_is_read(store, project, edited):
    edits = edited.documents.read(workshop.DOCUMENT, workshop.Workshop)
    view = edited.study().view(edits.segmentation(edits.opening_cut))
    assert list(edits.saved) == ["Three", "Four"] and edits.past
    assert ("Named", "Noted") in [(segment.name, segment.note) for segment in view.segments]
    assert edited.documents.read(report.DOCUMENT, report.Validation).complete
    assert edited.documents.read(methods.DOCUMENT, methods.MethodComparison).methods
    assert edited.documents.read(targeting.DOCUMENT, targeting.Axes).x == {"size": 2}
    assert shelf.stored_typing(edited, view.branches, shelf.typing_choices(edited).search()).counts
    assert project.documents.read(selection.DOCUMENT, selection.Ranking).basis
    assert shelf.template_path(project).exists()
    assert {job.status for job in project.jobs()} == {"done", "cancelled"}
    sharing = store.sharing(project.id)
    assert (sharing.owner, sharing.colleagues, sharing.links[0].run) == (
        "owner",
        {"colleague": Right.ROWS},
        edited.id,
    )


def test_every_page_opens(store, project, edited):
    with running(store.data_dir, sign_in=False) as team:
        for page in ("data", "build", "explore", "validate", "describe", "deliver", "present"):
            shown = answer(team.stranger().page(f"/p/{project.id}/{page}", run=edited.id))
            assert "empty-state" not in str(shown["page"]), page


def test_a_project_of_a_newer_version_is_refused_and_left_untouched(tmp_path):
    store = Store(tmp_path)
    record = small_project(store).folder / "project.json"
    record.write_text(newer := json.dumps({"format": FORMAT_VERSION + 1, "name": "Later", "created": {}}))
    with pytest.raises(InputError, match=r"“Later” was stored by a newer segdash.*Upgrade"):
        store.open(*store.ids())
    assert record.read_text() == newer
