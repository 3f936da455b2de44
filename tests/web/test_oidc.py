"""Single sign-on against a small provider of our own on loopback."""

import threading
import time
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from flask import Flask, request
from joserfc import jwt
from joserfc.jwk import RSAKey
from werkzeug.serving import make_server

from tests.web.team import running


class Provider:
    def __init__(self):
        self.key = RSAKey.generate_key(2048, {"kid": "one"})
        app = Flask("provider")
        self.server = make_server("127.0.0.1", 0, app)
        self.url = f"http://127.0.0.1:{self.server.port}"
        ends = {
            name: f"{self.url}/{name}" for name in ("authorization_endpoint", "token_endpoint", "jwks_uri")
        }
        app.add_url_rule("/.well-known/openid-configuration", "about", lambda: {"issuer": self.url, **ends})
        app.add_url_rule("/jwks_uri", "keys", lambda: {"keys": [self.key.as_dict(private=False)]})
        app.add_url_rule("/token_endpoint", "token", self.token, methods=["POST"])

    def token(self):
        assert unquote(request.authorization.password) == "shared secret"
        assert create_s256_code_challenge(request.form["code_verifier"]) == self.asked["code_challenge"]
        return {"access_token": "unused", "token_type": "Bearer", "id_token": self.id_token}

    def sign_on(self, visitor, key=None, state=None, **claims):
        self.asked = dict(parse_qsl(urlsplit(visitor.get("/sign-in/oidc?next=/accounts").location).query))
        now = int(time.time())
        usual = {"iss": self.url, "aud": "segdash", "sub": "17", "iat": now, "exp": now + 60}
        usual |= {"nonce": self.asked["nonce"], "email": "analyst@example.com"}
        self.id_token = jwt.encode({"alg": "RS256", "kid": "one"}, usual | claims, key or self.key)
        return visitor.get(f"/sign-in/oidc/callback?code=once&state={state or self.asked['state']}")


@pytest.fixture(scope="module")
def provider():
    provider = Provider()
    threading.Thread(target=provider.server.serve_forever, daemon=True).start()
    yield provider
    provider.server.shutdown()


@pytest.fixture
def team(tmp_path, provider, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    client = {"oidc_client_id": "segdash", "oidc_client_secret": "shared secret"}
    with running(tmp_path, public_url="http://localhost", oidc_issuer=provider.url, **client) as team:
        yield team


def test_the_first_sign_on_makes_an_ordinary_account_that_later_ones_find(team, provider):
    for email in ("analyst@example.com", "renamed@example.com"):
        visitor = team.stranger()
        assert provider.sign_on(visitor, email=email).location == "/accounts"
        assert visitor.get("/").status_code == 200
    (account,) = team.accounts.all()
    assert account.name == "analyst@example.com" and not account.administrator


def test_an_email_address_does_not_take_over_an_account_of_that_name(team, provider):
    chief = team.member("analyst@example.com", administrator=True)
    visitor = team.stranger()
    provider.sign_on(visitor)
    assert "Only an administrator" in visitor.page("/accounts").text
    assert team.accounts.get(chief.id).subject is None


@pytest.mark.parametrize(
    "fault",
    [
        {"aud": "another client"},
        {"iss": "another issuer"},
        {"nonce": "replayed"},
        {"exp": 1000},
        {"state": "forged"},
        {"key": RSAKey.generate_key(2048)},
    ],
    ids=lambda fault: next(iter(fault)),
)
def test_a_faulty_token_signs_nobody_in(team, provider, fault):
    visitor = team.stranger()
    assert provider.sign_on(visitor, **fault).status_code == 401
    assert visitor.get("/").status_code == 302 and not team.accounts.all()


def test_a_disabled_account_stays_out(team, provider):
    team.member("Chief", administrator=True)
    provider.sign_on(team.stranger())
    team.accounts.change(team.accounts.named("analyst@example.com").id, disabled=True)
    assert provider.sign_on(team.stranger()).status_code == 403
