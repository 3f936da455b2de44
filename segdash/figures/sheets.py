"""The lines of a long table, cut into sheets, of which the browser lays out only those in view."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import TypeVar

from segdash.analysis.crosstabs import Crosstab

Item = TypeVar("Item")

SHEET_LINES = 70


@dataclass(frozen=True)
class Line:
    """One variable of a table, with what stands above and below it."""

    table: Crosstab
    stem: str | None
    """Set on the first item of a battery."""
    shows_base: bool
    """The items of a battery share one row of bases for as long as these are the same."""

    @property
    def label(self) -> str:
        variable = self.table.variable
        return variable.item if variable.battery else variable.label

    @property
    def height(self) -> int:
        rows = 1 if self.table.variable.kind == "binary" else 1 + max(len(self.table.shares), 1)
        return rows + bool(self.stem) + self.shows_base


def lines(tables: Iterable[Crosstab]) -> list[Line]:
    found = []
    for stem, group in groupby(tables, lambda table: table.variable.battery):
        run = list(group)
        for at, (table, following) in enumerate(zip_longest(run, run[1:])):
            shared = stem and following and (following.respondents == table.respondents).all()
            found.append(Line(table, None if at else stem, not shared))
    return found


def sheets(items: Sequence[Item], height: Callable[[Item], int]) -> list[tuple[int, list[Item]]]:
    """Runs of items of about SHEET_LINES lines, each with its number of lines."""
    found: list[tuple[int, list[Item]]] = []
    filled, sheet = 0, []
    for item in items:
        sheet.append(item)
        filled += height(item)
        if filled >= SHEET_LINES:
            found.append((filled, sheet))
            filled, sheet = 0, []
    return [*found, (filled, sheet)] if sheet else found
