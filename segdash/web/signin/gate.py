"""Keeps strangers out of everything but the way in. What a visitor may then open is up to `access`."""

from datetime import timedelta
from typing import Any

from flask import Flask, redirect, request, session, url_for
from flask_login import LoginManager

from segdash.web import access
from segdash.web.protection import is_static, plain
from segdash.web.signin import guests, passwords
from segdash.web.signin.session import Visitor
from segdash.web.site import Site

_OPEN = {
    "health",
    "passwords.enter",
    "passwords.welcome",
    "passwords.leave",
    "oidc.begin",
    "oidc.finish",
    "guests.follow",
}


def install(server: Flask, site: Site) -> None:
    settings = site.settings
    server.secret_key = site.accounts.secret
    if not settings.team:
        return
    server.config.update(
        SESSION_COOKIE_NAME="segdash",
        SESSION_COOKIE_PATH=settings.prefix or "/",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.public_url.startswith("https:"),
        PERMANENT_SESSION_LIFETIME=timedelta(hours=settings.session_hours),
    )

    logins = LoginManager(server)
    # Sessions are checked against the account's own list instead of the visitor's address.
    logins.session_protection = None

    @logins.user_loader
    def load(token: str) -> Visitor | None:
        account = site.accounts.in_session(token)
        return Visitor(token, account) if account else None

    server.register_blueprint(passwords.routes)
    server.register_blueprint(guests.routes)
    if settings.oidc_issuer:
        from segdash.web.signin import oidc

        oidc.install(server, settings)
    server.before_request(_stop_strangers)


def _stop_strangers() -> Any:
    if request.endpoint in _OPEN or is_static() or access.is_member() or access.guest_links():
        return None
    if request.method != "GET" or request.path.startswith("/_dash"):
        return plain("Sign in first.", 401)
    if session.get(access.GUEST_LINKS):
        return guests.ended()
    return redirect(url_for("passwords.enter", next=request.full_path.rstrip("?")))
