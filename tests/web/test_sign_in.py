import re
import time
from argparse import Namespace

import pytest
from argon2 import PasswordHasher

from segdash.commands import invite
from segdash.web.signin import throttle
from tests.web.caller import complaint
from tests.web.team import PASSWORD, act, running

NEW = {"new": PASSWORD, "again": PASSWORD}


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    monkeypatch.setattr("segdash.web.signin.accounts._hasher", PasswordHasher(1, 8, 1))


@pytest.fixture
def team(tmp_path):
    with running(tmp_path) as team:
        yield team


@pytest.fixture
def chief(team):
    visitor = team.stranger()
    visitor.post(f"/welcome/{team.accounts.setup_token()}", data={"name": "Chief", **NEW})
    return visitor


def signed_in(visitor):
    return visitor.get("/").status_code == 200


def attempt(visitor, password=PASSWORD, name="chief", address="127.0.0.1", query=""):
    form = {"name": name, "password": password}
    return visitor.post(f"/sign-in{query}", data=form, environ_base={"REMOTE_ADDR": address})


def test_the_link_that_creates_the_administrator_works_once(team):
    link, first, second = f"/welcome/{team.accounts.setup_token()}", team.stranger(), team.stranger()
    assert second.post("/welcome/guess", data={"name": "Early", **NEW}).status_code == 403
    assert "12 characters" in first.post(link, data={"name": "Chief", "new": "short", "again": "short"}).text
    assert "differ" in first.post(link, data={"name": "Chief", **NEW, "again": "other"}).text
    assert not team.accounts.all()
    first.post(link, data={"name": "Chief", **NEW})
    assert second.post(link, data={"name": "Late", **NEW}).status_code == 403
    assert signed_in(first) and not signed_in(second)
    (account,) = team.accounts.all()
    assert account.administrator and account.password.startswith("$argon2id$")


def test_only_the_right_password_signs_in(team, chief):
    visitor = team.stranger()
    team.accounts.create("Invited")
    for name, password in [("chief", "wrong"), ("nobody", PASSWORD), ("Invited", ""), ("", "")]:
        assert attempt(visitor, password, name).status_code == 401
    assert not signed_in(visitor)
    attempt(visitor)
    assert signed_in(visitor)


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/p/1/explore%3Fcut%3D5", "/p/1/explore?cut=5"),
        ("//elsewhere.test", "/"),
        ("/%5Celsewhere.test", "/"),
    ],
)
def test_signing_in_leads_back_to_this_server_only(team, chief, wanted, reached):
    assert attempt(team.stranger(), query=f"?next={wanted}").location == reached


def test_failed_attempts_are_throttled_without_locking_out_other_addresses(team, chief, monkeypatch):
    visitor = team.stranger()
    assert [attempt(visitor, "wrong").status_code for _ in range(6)] == [401] * 5 + [429]
    assert attempt(visitor).status_code == 429
    assert [attempt(team.stranger(), address="127.0.0.2").status_code for _ in range(7)] == [303] * 7
    later = time.time() + throttle.WINDOW_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert attempt(visitor).status_code == 303


def test_guessing_from_many_addresses_is_throttled_too(team, chief):
    answers = [attempt(team.stranger(), "wrong", address=f"127.0.1.{n}").status_code for n in range(31)]
    assert answers == [401] * 30 + [429]


def test_a_copied_cookie_ends_with_the_session(team, chief):
    copy, other_device = team.stranger(), team.stranger()
    copy.http.set_cookie("segdash", chief.http.get_cookie("segdash").value)
    attempt(other_device)
    assert signed_in(copy)
    chief.post("/sign-out")
    assert not signed_in(copy) and signed_in(other_device)


def test_a_new_password_needs_the_old_one_and_ends_other_sessions(team, chief):
    other_device, new = team.stranger(), dict.fromkeys(NEW, "four other plain words")
    attempt(other_device)
    assert chief.post("/password", data={"password": "wrong", **new}).status_code == 400
    chief.post("/password", data={"password": PASSWORD, **new})
    assert signed_in(chief) and not signed_in(other_device)
    assert [attempt(other_device, word).status_code for word in (PASSWORD, new["new"])] == [401, 303]


def test_an_invited_colleague_sets_a_password_once_and_can_be_disabled(team, chief):
    page = act(chief, "accounts", action="add", value={"name": "Analyst"})
    link = "/welcome/" + re.search(r"welcome(?:/|\\u002f)([\w-]+)", page.text)[1]
    analyst = team.stranger()
    analyst.post(link, data=NEW)
    assert signed_in(analyst) and team.stranger().post(link, data=NEW).status_code == 403
    account = team.accounts.named("analyst")
    assert "Only an administrator" in complaint(
        act(analyst, "accounts", action="promote", account=account.id)
    )
    assert "already" in complaint(act(chief, "accounts", action="add", value={"name": "ANALYST"}))

    act(chief, "accounts", action="disable", account=account.id)
    assert not signed_in(analyst) and attempt(analyst, name="Analyst").status_code == 401


def test_the_last_administrator_stays(team, chief):
    for action in ("demote", "disable"):
        response = act(chief, "accounts", action=action, account=team.accounts.named("Chief").id)
        assert "no administrator" in complaint(response)
    assert signed_in(chief)


def test_the_invite_command_prints_a_link_that_expires(team, chief, capsys, monkeypatch):
    invite.run(Namespace(name="chief", data_dir=team.store.data_dir))
    link = re.search(r"/welcome/\S+", capsys.readouterr().out)[0]
    assert "Choose a password for Chief" in team.stranger().get(link).text
    later = time.time() + 8 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert team.stranger().get(link).status_code == 403
