"""The settings and stores of the app that is answering the current request."""

from dataclasses import dataclass

from flask import current_app

from segdash.projects.store import Store
from segdash.settings import Settings
from segdash.web.signin.accounts import Accounts
from segdash.web.workers import Workers


@dataclass(frozen=True)
class Site:
    settings: Settings
    store: Store
    """Pages reach projects through `access`, never through this."""
    accounts: Accounts
    workers: Workers


def site() -> Site:
    return current_app.extensions["segdash"]
