"""Each job that somebody waits for names its steps, and its bar moves forward only."""

import pytest

from segdash.exports import shelf
from segdash.jobs.tasks import export, read, score, typing_tool
from segdash.projects.store import Store
from tests.projects.samples import fitted_run, small_frame, small_project


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return fitted_run(small_project(Store(tmp_path_factory.mktemp("progress"))))


def assert_reports(task, project, **args):
    reports = []
    task.run(project, lambda *report: reports.append(report), **args)
    shares, steps = zip(*reports, strict=True)
    assert list(shares) == sorted(shares) and 0 <= shares[0] < shares[-1] <= 1, reports
    assert all(steps)


def on_screen(run, segments=3):
    return {"run_id": run.id, "segmentation": run.study().view(segments).segmentation.model_dump()}


def new_wave(run):
    wave, path = shelf.new_place(run, "wave.csv")
    small_frame().to_csv(path, index=False)
    return {"wave": wave, "allow_missing": False}


@pytest.mark.parametrize(
    ("kind", "extension"),
    [("deck", ".pptx"), ("tables", ".xlsx"), ("data", ".sav"), ("typing", ".xlsx"), ("project", ".segdash")],
)
def test_an_export(run, kind, extension):
    assert_reports(export, run.project, kind=kind, extension=extension, **on_screen(run))


def test_scoring_and_its_export(run):
    args = on_screen(run) | new_wave(run)
    assert_reports(score, run.project, **args)
    assert_reports(export, run.project, kind="data", extension=".csv", **args)


def test_the_search_for_a_typing_tool(run):
    assert_reports(typing_tool, run.project, search={}, **on_screen(run, 2))


def test_reading(tmp_path):
    small_frame().to_csv(tmp_path / "survey.csv", index=False)
    assert_reports(read, Store(tmp_path / "data").create("Survey", upload=tmp_path / "survey.csv"))
