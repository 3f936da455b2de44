import re
from pathlib import Path

import pytest

from segdash.errors import InputError
from segdash.settings import Settings
from segdash.web.signin.accounts import Accounts
from tests.web.team import PASSWORD, running

PUBLIC = "https://tools.example.com/research/segdash"


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    with running(tmp_path_factory.mktemp("alone"), sign_in=False) as team:
        yield team.stranger()


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    with running(tmp_path_factory.mktemp("proxied"), sign_in=False, public_url=PUBLIC, proxies=1) as team:
        yield team


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1"])
def test_loopback_needs_no_sign_in(host):
    assert not Settings(host=host).team


@pytest.mark.parametrize(
    "settings",
    [{"host": "0.0.0.0"}, {"host": "::"}, {"host": "server"}, {"public_url": PUBLIC}, {"proxies": 1}],
)
def test_anything_else_needs_it_whatever_the_switch_says(settings):
    assert Settings(sign_in=False, **settings).team


def test_a_folder_with_accounts_needs_it_on_loopback_too(tmp_path):
    Accounts(tmp_path).create("Analyst")
    with running(tmp_path, sign_in=False) as team:
        assert team.stranger().get("/").location == "/sign-in?next=/"


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("SEGDASH_JOBS", "0")
    with pytest.raises(InputError, match="SEGDASH_JOBS"):
        Settings.load()


def test_every_setting_is_in_the_documented_table():
    manual = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"^\| `SEGDASH_(\w+)`", manual, re.MULTILINE))
    assert documented >= {name.upper() for name in Settings.model_fields}


@pytest.mark.parametrize("host", ["localhost:8050", "127.0.0.1:8050", "[::1]:8050"])
def test_one_person_is_served_on_loopback(alone, host):
    assert alone.get("/", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize(
    "foreign",
    [
        {"headers": {"Host": "rebound.example.com"}},
        {"headers": {"Host": "localhost.example.com"}},
        {"headers": {"Origin": "http://example.com"}},
        {"headers": {"Origin": "http://localhost:3000"}},
        {"headers": {"Origin": "null"}},
        {"headers": {"Sec-Fetch-Site": "same-site"}},
        {"headers": {"X-Forwarded-For": "192.0.2.1"}},
        {"environ_base": {"REMOTE_ADDR": "192.0.2.1"}},
    ],
    ids=str,
)
def test_without_sign_in_anything_foreign_is_refused(alone, foreign):
    assert alone.http.put("/upload?name=a.csv", data=b"a").status_code == 200
    assert alone.http.put("/upload?name=a.csv", data=b"a", **foreign).status_code == 403


def test_pages_allow_no_script_but_our_own_and_are_not_cached(alone):
    headers = alone.get("/").headers
    scripts = re.search(r"script-src ([^;]*)", headers["Content-Security-Policy"])[1].split()
    assert scripts[0] == "'self'" and all(source.startswith("'sha256-") for source in scripts[1:])
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("kept", ["/research/segdash", ""], ids=["sub-path kept", "sub-path stripped"])
def test_behind_a_proxy_under_a_sub_path(proxied, kept):
    visitor = proxied.stranger()
    assert visitor.get(f"{kept}/healthz").text == "ok"
    assert visitor.get(f"{kept}/assets/00-theme.css").status_code == 200
    assert visitor.get(f"{kept}/p/1/build").location == "/research/segdash/sign-in?next=/p/1/build"


def test_the_cookie_is_secure_and_another_site_cannot_post(proxied):
    link, visitor = f"/research/segdash/welcome/{proxied.accounts.setup_token()}", proxied.stranger()
    form = {"name": "Chief", "new": PASSWORD, "again": PASSWORD}
    assert visitor.post(link, data=form, headers={"Origin": "https://other.example.com"}).status_code == 403
    response = visitor.post(link, data=form, headers={"Origin": "https://tools.example.com"})
    attributes = set(response.headers["Set-Cookie"].split("; "))
    assert attributes >= {"Secure", "HttpOnly", "SameSite=Lax", "Path=/research/segdash"}
    sources = re.findall(r'(?:src|href)="(?!data:)([^"]+)"', visitor.get("/research/segdash/").text)
    assert sources and all(source.startswith("/research/segdash/") for source in sources)
