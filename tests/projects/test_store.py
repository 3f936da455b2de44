import gc
import os
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import BaseModel

from segdash.errors import InputError
from segdash.projects.files import atomic, safe_name
from segdash.projects.store import MADE, Store
from tests.projects.samples import fitted_run, new_run, small_frame, small_project


class Counter(BaseModel):
    count: int = 0


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "data")


@pytest.fixture
def project(store):
    return small_project(store)


def test_projects_and_runs_are_there_after_a_restart(store, project):
    runs = [fitted_run(project, seed=seed) for seed in range(2)]
    runs[0].rename("First try")
    project.rename("  Wave\n2 ")
    (again,) = map(Store(store.data_dir).open, store.ids())
    assert again.name == "Wave 2" and again.simulated
    assert [(run.name, run.recipe.seed) for run in again.runs()] == [
        ("Run 2: Bagged clustering", 1),
        ("First try", 0),
    ]


def test_the_data_folder_is_private(store):
    assert store.data_dir.stat().st_mode & 0o077 == 0


def test_a_run_keeps_its_table_and_codebook_when_the_upload_is_read_again(store, tmp_path):
    small_frame().to_csv(tmp_path / "wave.csv", index=False)
    project = store.create("Wave", upload=tmp_path / "wave.csv")
    project.reread()
    run = fitted_run(project)
    for _ in range(2):
        project.reread(skip_rows=10, header_rows=1)
    assert len(project.survey()) == 110
    assert len(run.study().survey) == 120 and run.study().survey.codebook == run.recipe.codebook
    assert len(list((project.folder / "tables").iterdir())) == 2


def test_a_saved_codebook_is_seen_at_once(store, project):
    survey = project.survey()
    store.open(project.id).update_codebook(
        lambda _: survey.codebook.replacing(survey.variable("region").but(label="Area"))
    )
    assert project.survey().variable("region").label == "Area"


def test_no_update_is_lost_between_writers(project):
    def count(_):
        project.documents.update("counter", Counter, lambda counter: Counter(count=counter.count + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(20)))
    assert project.documents.read("counter", Counter).count == 20


def test_a_failed_write_leaves_the_earlier_file_and_no_draft(tmp_path):
    (file := tmp_path / "file").write_text("earlier")
    with pytest.raises(ZeroDivisionError), atomic(file) as draft:
        draft.write_text("half")
        draft.write_text(str(1 / 0))
    assert file.read_text() == "earlier" and list(tmp_path.iterdir()) == [file]


def test_a_file_name_keeps_its_start_and_its_extension():
    assert safe_name("Wave 1 " + "x" * 300 + ".sav") == "Wave 1 " + "x" * 49 + ".sav"
    assert [safe_name(name) for name in ("..", "a/b:c.csv")] == ["file", "a_b_c.csv"]


def test_deleting_empties_the_disk_and_the_memory_for_good(store, project):
    run = fitted_run(project)
    held = [weakref.ref(run.study()), weakref.ref(project.survey())]
    store.delete(project.id)
    gc.collect()
    assert [reference() for reference in held] == [None, None]
    with pytest.raises(InputError):
        run.documents.write("late", Counter())
    assert not any((store.data_dir / "projects").iterdir())


@pytest.mark.parametrize("forged", ["", "..", "../projects", None, 7, "0" * 21])
def test_a_forged_id_opens_nothing(store, project, forged):
    for find in (store.open, project.run, project.job):
        with pytest.raises(InputError):
            find(forged)


def test_the_same_job_is_queued_once_at_a_time(project):
    job = project.create_job("export", kinds=("deck",))
    assert project.create_job("export", kinds=("deck",)).id == job.id
    project.cancel_job(job.id)
    assert project.create_job("export", kinds=("deck",)).id == project.latest_job("export").id != job.id


def test_tidying_erases_only_what_was_abandoned(store, project):
    made = new_run(project).files / MADE
    made.mkdir()
    old = [project.folder / ".draft-old", store.data_dir / "incoming" / "old", made / "old"]
    fresh = [project.folder / ".draft-new", store.data_dir / "incoming" / "new", made / "new"]
    for path in old + fresh:
        path.touch()
    for path in [*old, project.folder / "project.json"]:
        os.utime(path, (0, 0))
    store.tidy()
    assert [path.exists() for path in old + fresh] == [False] * 3 + [True] * 3 and store.open(project.id)
