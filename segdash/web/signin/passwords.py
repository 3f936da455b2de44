"""The forms that take a password."""

import sqlite3
from typing import Any

from flask import Blueprint, redirect, request, session, url_for
from flask_login import current_user, logout_user

from segdash.errors import InputError
from segdash.web import access
from segdash.web.signin.accounts import SPENT, Account
from segdash.web.signin.session import page, sign_in
from segdash.web.signin.throttle import Throttle, Throttled
from segdash.web.site import site
from segdash.web.workers import open_cache

routes = Blueprint("passwords", __name__)


@routes.route("/sign-in", methods=["GET", "POST"])
def enter() -> Any:
    then, name = request.args.get("next"), request.form.get("name", "")
    form: dict[str, Any] = {
        "fields": ("name", "password"),
        "button": "Sign in",
        "name": name,
        "single_sign_on": url_for("oidc.begin", next=then) if site().settings.oidc_issuer else "",
    }
    if request.method != "POST":
        waiting = "No administrator exists yet. Open the one-time link that the server printed at its start."
        return page("Sign in", message=waiting if site().accounts.setup_token() else "", **form)
    try:
        return sign_in(_verified(name), then)
    except InputError as error:
        return page("Sign in", 429 if isinstance(error, Throttled) else 401, error=str(error), **form)


@routes.route("/welcome/<token>", methods=["GET", "POST"])
def welcome(token: str) -> Any:
    accounts, name = site().accounts, request.form.get("name", "")
    invited = accounts.invited(token)
    if invited:
        title, fields = f"Choose a password for {invited.name}", ["new"]
    elif accounts.is_setup_token(token):
        title, fields = "Create the administrator", ["name", "new"]
    else:
        return page("This link no longer works", 403, message=SPENT)
    form: dict[str, Any] = {"fields": fields, "button": "Save and sign in", "name": name}
    if request.method != "POST":
        return page(title, **form)
    try:
        if invited:
            return sign_in(accounts.accept(token, _new_password()))
        return sign_in(accounts.create_administrator(token, name, _new_password()))
    except InputError as error:
        return page(title, 400, error=str(error), **form)


@routes.route("/password", methods=["GET", "POST"])
def change() -> Any:
    account = access.account()
    if account is None or account.password is None:
        raise access.Refused("Sign in with a password to change it.")
    form: dict[str, Any] = {"fields": ("password", "new"), "button": "Change password"}
    if request.method != "POST":
        return page("Change your password", message="This signs you out everywhere else.", **form)
    try:
        site().accounts.set_password(_verified(account.name).id, _new_password())
    except InputError as error:
        return page("Change your password", 400, error=str(error), **form)
    return sign_in(account)


@routes.post("/sign-out")
def leave() -> Any:
    if current_user.is_authenticated:
        site().accounts.close_session(current_user.id)
    logout_user()
    session.clear()
    return redirect(url_for("passwords.enter"), 303)


def _verified(name: str) -> Account:
    address = request.remote_addr or ""
    try:
        with open_cache(site().settings.data_dir) as cache:
            throttle = Throttle(cache)
            throttle.attempt(name, address)
            account = site().accounts.verify(name, request.form.get("password", ""))
            if account is None:
                raise InputError("The name or the password is wrong.")
            throttle.succeeded(name, address)
    except sqlite3.OperationalError:
        raise InputError(
            "Signing in cannot be recorded. Have the server's disk checked: it may be full."
        ) from None
    return account


def _new_password() -> str:
    if request.form.get("new") != request.form.get("again"):
        raise InputError("The two passwords differ. Type them again.")
    return request.form.get("new", "")
