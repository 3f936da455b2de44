"""What a tab of the Describe page shows."""

from dataclasses import dataclass

from segdash.figures.base import Figure
from segdash.web.address import Address

# The margins and padding around a tab's body, with its scroll bar, as in describe.css.
PADDING = 60
# From this width of the window the type is larger, as in describe.css.
WIDE = 1800


@dataclass(frozen=True)
class Panel:
    hint: str
    """How to read it."""
    controls: str = ""
    """HTML that stays in view above the body."""
    html: str = ""
    charts: tuple[tuple[str, Figure], ...] = ()
    """Up to two, each with its title."""


def body_width(address: Address) -> int:
    return address.width - PADDING


def is_wide(address: Address) -> bool:
    return address.width >= WIDE
