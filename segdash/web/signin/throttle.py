"""Slows the guessing of passwords. The counts are shared by all web workers and survive a restart."""

import hashlib
import time

import diskcache

from segdash.errors import InputError
from segdash.web.signin.accounts import name_key

WINDOW_SECONDS = 15 * 60


class Throttled(InputError):
    pass


class Throttle:
    def __init__(self, cache: diskcache.Cache) -> None:
        self._cache = cache

    def attempt(self, name: str, address: str) -> None:
        """Count an attempt before it is checked, so that parallel ones cannot slip through."""
        now = time.time()
        with self._cache.transact():
            limits = _limits(name, address)
            recent = {
                key: [at for at in self._cache.get(key, []) if now - at < WINDOW_SECONDS] for key in limits
            }
            if any(len(recent[key]) >= limit for key, limit in limits.items()):
                raise Throttled(
                    f"Too many failed attempts. Wait {WINDOW_SECONDS // 60} minutes, then try again."
                )
            for key, times in recent.items():
                self._cache.set(key, [*times, now], expire=WINDOW_SECONDS)

    def succeeded(self, name: str, address: str) -> None:
        """Only failures count."""
        with self._cache.transact():
            for key in _limits(name, address):
                self._cache.set(key, self._cache.get(key, [])[:-1], expire=WINDOW_SECONDS)


def _limits(name: str, address: str) -> dict[str, int]:
    """Tight for a name from one address, so that one guesser cannot lock its holder out elsewhere."""
    # Hashed, because people type their password into the name field.
    who = hashlib.sha256(name_key(name).encode()).hexdigest()
    return {f"sign-in {who} {address}": 5, f"sign-in {who}": 30, f"sign-in {address}": 100}
