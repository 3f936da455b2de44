"""Who may do what with a project. Kept apart from its content, which can travel to another server."""

import secrets
from datetime import UTC, datetime
from enum import IntEnum

from pydantic import BaseModel, Field


class Right(IntEnum):
    """Each includes those before it."""

    NONE = 0
    VIEW = 1
    """Aggregates only."""
    ROWS = 2
    EDIT = 3
    OWN = 4


class GuestLink(BaseModel):
    secret: str = Field(default_factory=lambda: secrets.token_urlsafe(24))
    run: str
    cut: str
    name: str
    expires: datetime

    @property
    def expired(self) -> bool:
        return self.expires <= datetime.now(UTC)


class Sharing(BaseModel):
    owner: str | None = None
    """An account's id. None for a project made without sign-in."""
    colleagues: dict[str, Right] = {}
    links: list[GuestLink] = []

    def link(self, secret: str) -> GuestLink | None:
        """The link with this secret, unless it has expired or been revoked."""
        for link in self.links:
            if secrets.compare_digest(link.secret.encode(), secret.encode()) and not link.expired:
                return link
        return None
