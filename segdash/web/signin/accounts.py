"""The accounts of a team, in one JSON document of the data folder."""

import hashlib
import hmac
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from pydantic import BaseModel, Field

from segdash.errors import InputError
from segdash.projects.files import atomic, locked, new_id, read_model, write_model
from segdash.projects.run import checked_name

SHORTEST_PASSWORD = 12
INVITATION_DAYS = 7
MOST_SESSIONS = 20
SPENT = "This link has been used or has expired. Ask an administrator for a new one."

_hasher = PasswordHasher()


class Account(BaseModel):
    id: str = Field(default_factory=new_id)
    name: str
    administrator: bool = False
    disabled: bool = False
    password: str | None = None
    """An Argon2 hash."""
    subject: str | None = None
    """The issuer and subject of a single sign-on."""
    invitation: str | None = None
    """The digest of the one-time link that sets the password."""
    invited: float = 0
    sessions: list[str] = []
    """A cookie counts only while it is listed here, so that signing out or a new password ends it."""


class _Directory(BaseModel):
    accounts: list[Account] = []


class Accounts:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "accounts"
        self._folder.mkdir(mode=0o700, exist_ok=True)

    @cached_property
    def secret(self) -> str:
        """Signs the cookies. Made at the first start, and the same for every web worker."""
        path = self._folder / "secret"
        with locked(self._folder):
            if not path.exists():
                with atomic(path) as draft:
                    draft.write_text(secrets.token_hex(32))
        return path.read_text()

    def all(self) -> list[Account]:
        return (read_model(self._folder / "accounts.json", _Directory) or _Directory()).accounts

    def get(self, account_id: str | None) -> Account | None:
        return next((account for account in self.all() if account.id == account_id), None)

    def setup_token(self) -> str | None:
        """For the link that creates the first administrator. None once there is one."""
        if any(account.administrator for account in self.all()):
            return None
        return hmac.new(self.secret.encode(), b"setup", "sha256").hexdigest()

    def is_setup_token(self, token: str) -> bool:
        expected = self.setup_token()
        return expected is not None and hmac.compare_digest(expected.encode(), token.encode())

    def create_administrator(self, token: str, name: str, password: str) -> Account:
        with self._editing() as accounts:
            if not self.is_setup_token(token):
                raise InputError(SPENT)
            accounts.append(
                Account(name=_free_name(accounts, name), administrator=True, password=_hash(password))
            )
        return accounts[-1]

    def create(self, name: str) -> Account:
        with self._editing() as accounts:
            accounts.append(Account(name=_free_name(accounts, name)))
        return accounts[-1]

    def invite(self, account_id: str) -> str:
        """The token of a one-time link at which the account's holder sets a password."""
        token = secrets.token_urlsafe(32)
        with self._editing() as accounts:
            account = _find(accounts, account_id)
            if account.subject:
                raise InputError(f"{account.name} signs in through single sign-on, and has no password here.")
            account.invitation, account.invited = _digest(token), time.time()
        return token

    def invited(self, token: str) -> Account | None:
        oldest = time.time() - INVITATION_DAYS * 24 * 3600
        valid = (account for account in self.all() if account.invited > oldest and not account.disabled)
        return next((account for account in valid if account.invitation == _digest(token)), None)

    def accept(self, token: str, password: str) -> Account:
        with self._editing() as accounts:
            invited = self.invited(token)
            if invited is None:
                raise InputError(SPENT)
            return _set_password(_find(accounts, invited.id), password)

    def set_password(self, account_id: str, password: str) -> None:
        with self._editing() as accounts:
            _set_password(_find(accounts, account_id), password)

    def named(self, name: str) -> Account | None:
        return next((account for account in self.all() if name_key(account.name) == name_key(name)), None)

    def verify(self, name: str, password: str) -> Account | None:
        """Takes as long for an unknown name as for a wrong password."""
        account = self.named(name)
        try:
            _hasher.verify((account and account.password) or _decoy(), password)
        except VerificationError:
            return None
        return account if account and not account.disabled else None

    def for_subject(self, subject: str, name: str) -> Account:
        """The account of a single sign-on. A name is only a claim, so it never leads to an existing one."""
        with self._editing() as accounts:
            account = next((account for account in accounts if account.subject == subject), None)
            if account is None:
                name = f"{name} ({_digest(subject)[:6]})" if self.named(name) else name
                accounts.append(account := Account(name=_free_name(accounts, name), subject=subject))
        return account

    def change(
        self, account_id: str, *, administrator: bool | None = None, disabled: bool | None = None
    ) -> None:
        with self._editing() as accounts:
            account = _find(accounts, account_id)
            if administrator is not None:
                account.administrator = administrator
            if disabled is not None:
                account.disabled, account.sessions = disabled, []
            if not any(other.administrator and not other.disabled for other in accounts):
                raise InputError("That would leave no administrator. Make somebody else one first.")

    def open_session(self, account_id: str) -> str:
        token = secrets.token_hex(16)
        with self._editing() as accounts:
            account = _find(accounts, account_id)
            account.sessions = [*account.sessions, token][-MOST_SESSIONS:]
        return token

    def close_session(self, token: str) -> None:
        with self._editing() as accounts:
            for account in accounts:
                account.sessions = [other for other in account.sessions if other != token]

    def in_session(self, token: str) -> Account | None:
        return next(
            (account for account in self.all() if token in account.sessions and not account.disabled), None
        )

    @contextmanager
    def _editing(self) -> Iterator[list[Account]]:
        self.secret  # noqa: B018 (making it takes the same lock)
        with locked(self._folder):
            accounts = self.all()
            yield accounts
            write_model(self._folder / "accounts.json", _Directory(accounts=accounts))


def name_key(name: str) -> str:
    return " ".join(name.split()).casefold()


def _find(accounts: list[Account], account_id: str) -> Account:
    for account in accounts:
        if account.id == account_id:
            return account
    raise InputError("There is no such account. Reload the page.")


def _free_name(accounts: list[Account], name: str) -> str:
    name = checked_name(name)
    if any(name_key(account.name) == name_key(name) for account in accounts):
        raise InputError(f"There is an account “{name}” already. Choose another name.")
    return name


def _set_password(account: Account, password: str) -> Account:
    account.password, account.invitation, account.sessions = _hash(password), None, []
    return account


def _hash(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(
            f"Choose a password of at least {SHORTEST_PASSWORD} characters. A few words will do."
        )
    return _hasher.hash(password)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def _decoy() -> str:
    return _hasher.hash(secrets.token_hex(16))
