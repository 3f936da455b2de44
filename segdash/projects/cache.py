"""What a process keeps in memory of the folders that it has read."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

Value = TypeVar("Value")

MOST_ENTRIES = 96
MOST_CELLS = 100_000_000
"""Respondents × variables over all entries: many small surveys stay loaded, but only a few huge ones."""
FEWEST_ENTRIES = 4


@dataclass
class _Entry:
    version: object
    value: Any = None
    cells: int = 0
    loading: threading.Lock = field(default_factory=threading.Lock)


_entries: OrderedDict[Path, _Entry] = OrderedDict()
_lock = threading.Lock()


def remembered(
    path: Path, version: object, load: Callable[[], Value], cells: Callable[[Value], int]
) -> Value:
    """Loaded once per version of a path. Loading one path holds up nobody who wants another."""
    with _lock:
        if path not in _entries or _entries[path].version != version:
            _entries[path] = _Entry(version)
        _entries.move_to_end(path)
        entry = _entries[path]
    with entry.loading:
        if entry.value is None:
            entry.value = load()
            entry.cells = cells(entry.value)
            _make_room()
    return entry.value


def forget_deleted() -> None:
    with _lock:
        for path in [path for path in _entries if not path.exists()]:
            del _entries[path]


def _make_room() -> None:
    with _lock:
        while len(_entries) > MOST_ENTRIES or (
            len(_entries) > FEWEST_ENTRIES and sum(entry.cells for entry in _entries.values()) > MOST_CELLS
        ):
            _entries.popitem(last=False)
