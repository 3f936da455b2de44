"""The view that a URL holds: project, page, run, cut, and whatever else a page keeps there."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote, urlencode

from dash import get_relative_path, set_props

STORE = "address"
"""The id of the store that holds the current page's address for its callbacks."""


@dataclass(frozen=True)
class Address:
    page: str = "home"
    project: str = ""
    query: dict[str, str] = field(default_factory=dict)
    width: int = 1366
    """Of the browser's window, for figures that wrap their labels."""

    @classmethod
    def parse(cls, data: dict[str, Any]) -> "Address":
        """From the data of the store. Nothing in it is trusted."""
        path = str(data.get("path", "")).removeprefix(get_relative_path("/")).strip("/")
        inside = re.fullmatch(r"p/([^/]+)(?:/([^/]+))?", path)
        project, page = (inside[1], inside[2] or "build") if inside else ("", path or "home")
        query = {str(key): str(value) for key, value in (data.get("query") or {}).items()}
        return cls(page, project, query, min(max(int(data.get("width") or 1366), 600), 4000))

    @property
    def run(self) -> str:
        return self.query.get("run", "")

    @property
    def cut(self) -> str:
        return self.query.get("cut", "")

    def number(self, key: str) -> int | None:
        value = self.query.get(key, "")
        return int(value) if re.fullmatch(r"[0-9]{1,9}", value) else None

    def choice(self, key: str, options: Collection[str]) -> str:
        """The query's value where it is one of the options, or else the first of them."""
        return self.query[key] if self.query.get(key) in options else next(iter(options))

    def changed(self, **query: object) -> "Address":
        """The same page with other query values; None or "" takes one away."""
        merged = {**self.query, **query}
        return replace(
            self, query={key: str(value) for key, value in merged.items() if value not in (None, "")}
        )

    def to(self, page: str, **query: object) -> "Address":
        """Another page of the project, on the same run and cut."""
        return replace(self, page=page, query={}).changed(**{"run": self.run, "cut": self.cut, **query})

    @property
    def path(self) -> str:
        page = quote(self.page, safe="")
        inside = f"p/{quote(self.project, safe='')}/{page}"
        return get_relative_path("/" + (inside if self.project else "" if page == "home" else page))

    @property
    def href(self) -> str:
        return self.path + (f"?{urlencode(self.query)}" if self.query else "")

    @property
    def data(self) -> dict[str, Any]:
        return {"path": self.path, "query": self.query, "width": self.width}


def navigate(target: Address | str, reload: bool = False, replace: bool = False) -> None:
    """From inside a callback, send the browser to an address or a path of this server.

    Within a page and run only the address store changes, which redraws what listens to it, even where the
    address is the same. `reload` lays the page out again; `replace` leaves no entry for the Back button.
    """
    href = target if isinstance(target, str) else target.href
    set_props("navigation", {"data": {"href": href, "reload": reload, "replace": replace}})


def refresh() -> None:
    """From inside a callback, redraw whatever address the browser is at by now."""
    navigate("", replace=True)
