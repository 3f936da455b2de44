"""Uploads, the list of projects, sharing and guest links."""

import json
from datetime import UTC, datetime

import pytest

from segdash.projects.archive import export_project
from segdash.projects.sharing import Right
from segdash.segments.workshop import DOCUMENT, Workshop
from tests.jobs.at_once import run_here
from tests.projects.samples import SECRET, fitted_run, small_frame, small_project
from tests.web.caller import answer, complaint
from tests.web.team import act, running


@pytest.fixture
def team(tmp_path):
    with running(tmp_path / "data", upload_mb=1) as team:
        yield team


@pytest.fixture
def owner(team):
    return team.member("Owner")


@pytest.fixture
def project(team, owner):
    return small_project(team.store, owner.id)


def drop(visitor, name, content):
    return visitor.fire("home-upload.received", {"home-upload.received": visitor.upload(name, content).json})


def listed(visitor):
    return SECRET in visitor.page("/").text


def on_project(visitor, project, action, **details):
    return act(visitor, "home-projects", action=action, project=project.id, **details)


def test_an_upload_is_kept_untouched_read_by_a_job_and_opened(team, owner):
    content = small_frame().to_csv(index=False).encode()
    answer(drop(owner, "../../Wave_1 Österreich.csv", content))
    (project,) = map(team.store.open, team.store.ids())
    assert project.upload.read_bytes() == content and project.upload.parent.parent == project.folder
    assert project.name == "Wave 1 Österreich" and not any((team.store.data_dir / "incoming").iterdir())
    job = run_here(team.store, project.latest_job("read"))
    assert job.status == "done" and len(project.survey()) == 120
    ended = owner.fire("job-done.data", {"job-done.data": {"project": project.id}}, output="home-projects")
    assert json.loads(ended.text)["sideUpdate"]["navigation"]["data"]["href"] == f"/p/{project.id}/build"


def test_a_file_that_cannot_be_read_says_why_also_after_a_reload(team, owner):
    drop(owner, "empty.csv", b"")
    (project,) = map(team.store.open, team.store.ids())
    assert "empty" in (error := run_here(team.store, project.latest_job("read")).error)
    assert error in owner.page("/").text


def test_an_upload_over_the_limit_is_refused_and_leaves_nothing(team, owner):
    assert owner.upload("fits.csv", b"x" * 2**20).status_code == 200
    assert "limit of 1 MB" in owner.upload("large.csv", b"x" * (2**20 + 1)).text
    assert len(list((team.store.data_dir / "incoming").iterdir())) == 1


def test_a_forged_upload_token_reaches_no_file(team, owner, project):
    forged = {"home-upload.received": {"token": f"../projects/{project.id}"}}
    assert "Upload it again" in complaint(owner.fire("home-upload.received", forged))
    assert team.store.ids() == [project.id]


def test_an_example_is_labelled_simulated(team, owner):
    act(owner, "home-examples", action="example", example="guests")
    (project,) = map(team.store.open, team.store.ids())
    assert project.simulated and len(project.survey()) == 5365 and "Simulated data" in owner.page("/").text


def test_an_imported_project_belongs_to_whoever_imports_it(team, project, tmp_path):
    export_project(project, tmp_path / "study.segdash")
    other = team.member("Other")
    drop(other, "study.segdash", (tmp_path / "study.segdash").read_bytes())
    assert team.store.sharing(team.store.ids()[0]).owner == other.id and listed(other)


def test_renaming_keeps_text_as_text_and_deleting_asks_first(team, owner, project):
    table = answer(on_project(owner, project, "rename", value={"name": "<b>Q1</b>"}))["home-projects"]["html"]
    assert "&lt;b&gt;Q1" in table and team.store.open(project.id).name == "<b>Q1</b>"
    assert "cannot be undone" in on_project(owner, project, "ask-delete").text and project.folder.exists()
    on_project(owner, project, "delete")
    assert not any(project.folder.parent.iterdir())


def test_a_newer_project_is_listed_as_such_and_can_be_deleted(owner, project):
    (project.folder / "project.json").write_text('{"format": 2}')
    assert all("newer segdash" in owner.page(path).text for path in ("/", f"/p/{project.id}/build"))
    on_project(owner, project, "delete")
    assert not project.folder.exists()


def test_a_project_is_private_until_shared_even_from_an_administrator(team, owner, project):
    chief = team.member("Chief", administrator=True)
    assert listed(owner) and not listed(chief)
    on_project(owner, project, "add", value={"account": chief.id, "right": "EDIT"})
    assert listed(chief) and not complaint(on_project(chief, project, "rename", value={"name": SECRET}))
    for action in ("delete", "ask-share", "grant"):
        assert "owner" in complaint(on_project(chief, project, action, account=chief.id, value="OWN"))
    on_project(owner, project, "grant", account=chief.id, value="NONE")
    assert not listed(chief)


def test_projects_from_before_sign_in_go_to_the_administrators(team, owner):
    small_project(team.store)
    assert listed(team.member("Chief", administrator=True)) and not listed(owner)


@pytest.mark.parametrize("end", ["revoked", "expired"])
def test_a_guest_link_opens_one_run_until_it_ends(team, owner, project, end):
    run, other_run = fitted_run(project), fitted_run(project)
    cut = run.study().solution.cut(3)
    address = (
        run.documents.update(DOCUMENT, Workshop, lambda w: w.save("Final", cut)).segmentation(cut).address
    )
    on_project(owner, project, "link", value={"segmentation": f"{run.id} {address}", "days": "7"})
    (link,) = team.store.sharing(project.id).links
    guest, url, explore = team.stranger(), f"/guest/{project.id}/{link.secret}", f"/p/{project.id}/explore"

    def draw(run, cut):
        data = {"path": explore, "query": {"run": run.id, "cut": cut}}
        return guest.fire("address.data", {"address.data": data}, output="explore-boxes")

    assert guest.get(url).location == f"{explore}?run={run.id}&cut={address}"
    assert answer(draw(run, "5"))["explore-line"]["cut"]["level"] == 5
    assert complaint(draw(other_run, "5")) and other_run.id not in guest.page(explore, run=run.id).text

    if end == "revoked":
        on_project(owner, project, "revoke", secret=link.secret)
    else:
        project.share(lambda sharing: setattr(sharing.links[0], "expires", datetime.now(UTC)))
    assert draw(run, "5").status_code == 401
    assert all("no longer works" in guest.get(path).text for path in (url, explore))


def test_only_an_editor_uploads_to_a_project(team, project):
    answers = [
        team.colleague(project, right).upload("a.pptx", b"a", project.id)
        for right in (Right.ROWS, Right.EDIT)
    ]
    assert [response.status_code for response in answers] == [403, 200]
