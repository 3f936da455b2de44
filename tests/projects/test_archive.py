import io
import zipfile

import numpy as np
import pytest

from segdash.errors import InputError
from segdash.exports import shelf
from segdash.projects import archive
from segdash.projects.store import Store
from segdash.segments.workshop import DOCUMENT, Workshop
from tests.projects.samples import fitted_run, small_project


@pytest.fixture
def run(tmp_path):
    run = fitted_run(small_project(Store(tmp_path / "here"), owner="first-owner"))
    run.documents.write(DOCUMENT, Workshop().save("Three", run.study().solution.cut(3)))
    shelf.new_place(run, "deck.pptx")[1].write_text("made before")
    archive.export_project(run.project, tmp_path / "moved.segdash")
    return run


@pytest.fixture
def there(tmp_path):
    return Store(tmp_path / "there")


def altered(path, members):
    with zipfile.ZipFile(path) as source:
        members = {name: source.read(name) for name in source.namelist()} | members
    with zipfile.ZipFile(path, "w") as target:
        for name, content in members.items():
            target.writestr(name, content)
    return path


def files_under(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def test_a_project_arrives_with_its_runs_and_edits_but_not_its_sharing(run, there, tmp_path):
    names = zipfile.ZipFile(tmp_path / "moved.segdash").namelist()
    assert not [name for name in names if "sharing" in name or "deck" in name]
    project = archive.import_project(
        there, altered(tmp_path / "moved.segdash", {"sharing.json": '{"owner": "x"}'}), "me"
    )
    (arrived,) = project.runs()
    assert (project.name, project.simulated) == (run.project.name, True)
    assert arrived.study().view(4).labels().tolist() == run.study().view(4).labels().tolist()
    assert list(arrived.documents.read(DOCUMENT, Workshop).saved) == ["Three"]
    assert there.sharing(project.id).owner == "me"


@pytest.mark.parametrize(
    "name", ["../stray", "upload/../../../stray", "{root}/stray", "..\\stray", "C:stray", "project.json/x"]
)
def test_a_name_that_leads_elsewhere_is_refused_and_nothing_is_written(run, there, tmp_path, name):
    path = altered(tmp_path / "moved.segdash", {name.format(root=tmp_path): "x"})
    before = files_under(tmp_path)
    with pytest.raises(InputError, match="not a segdash project"):
        archive.import_project(there, path)
    assert files_under(tmp_path) == before


def test_a_link_becomes_a_plain_file(run, there, tmp_path):
    link = zipfile.ZipInfo("files/link")
    link.external_attr = 0o120777 << 16
    project = archive.import_project(there, altered(tmp_path / "moved.segdash", {link: str(tmp_path)}))
    assert not (project.files / "link").is_symlink() and (project.files / "link").is_file()


def test_a_pickle_is_not_loaded(run, there, tmp_path):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    content = io.BytesIO()
    np.savez(content, header=np.array([Marker()], object))
    path = altered(tmp_path / "moved.segdash", {f"runs/{run.id}/solution.npz": content.getvalue()})
    with pytest.raises(InputError, match="damaged"):
        archive.import_project(there, path)
    assert not (tmp_path / "ran").exists() and there.ids() == []


def test_other_files_newer_formats_and_oversized_projects_are_refused(run, there, tmp_path, monkeypatch):
    path = tmp_path / "moved.segdash"
    (tmp_path / "cut").write_bytes(path.read_bytes()[:-300])
    with pytest.raises(InputError, match="not a segdash project"):
        archive.import_project(there, tmp_path / "cut")
    with pytest.raises(InputError, match="newer segdash"):
        archive.import_project(there, altered(path, {"project.json": '{"format": 999}'}))
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="may hold"):
        archive.import_project(there, path)
    assert there.ids() == []
