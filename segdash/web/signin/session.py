"""Signing in and out, and the plain pages around it."""

import re
from dataclasses import dataclass
from typing import Any

from flask import Response, redirect, request, session
from flask_login import UserMixin, login_user
from werkzeug.wrappers import Response as Redirect

from segdash.web.components import fragment
from segdash.web.signin.accounts import Account
from segdash.web.site import site


@dataclass(eq=False)
class Visitor(UserMixin):
    id: str
    """The session's token, which is all that the cookie holds."""
    account: Account


def sign_in(account: Account, then: str | None = None) -> Redirect:
    """Start a session, and go on to a path of this server."""
    session.clear()
    session.permanent = True
    login_user(Visitor(site().accounts.open_session(account.id), account))
    own = then and re.fullmatch(r"/(?!/)[\w./?&=%+~-]*", then, re.ASCII)
    return redirect(f"{request.script_root}{then if own else '/'}", 303)


def page(title: str, status: int = 200, **values: Any) -> Response:
    defaults = {"message": "", "error": "", "fields": (), "button": "", "single_sign_on": "", "name": ""}
    text = fragment("sign_in.html", title=title, root=request.script_root, **(defaults | values))
    return Response(text, status)
