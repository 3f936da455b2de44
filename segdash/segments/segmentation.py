"""One choice from a solution, with the analyst's names, colours and notes."""

import re
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from segdash.errors import InputError
from segdash.segments.solution import Solution

# Okabe and Ito's and Paul Tol's colour-blind-safe sets first; beyond them the segment's number tells.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#999933"),
    *("#882255", "#44AA99", "#8C6D31", "#AA4499", "#117733", "#EE8866", "#6B7A99", "#CC3311"),
    *("#77AADD", "#666633", "#9970AB", "#225555", "#DDAA33", "#663333", "#5AAE61", "#444444"),
)


class Styles(BaseModel):
    """The analyst's edits to a run, which hold for every cut of it.

    Names and notes are keyed by branch id. Colours and order go by branch number, which the larger part
    of a split inherits.
    """

    model_config = ConfigDict(frozen=True)

    names: dict[int, str] = {}
    notes: dict[int, str] = {}
    colours: dict[int, Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]] = {}
    order: tuple[int, ...] = ()

    def colour(self, number: int) -> str:
        return self.colours.get(number, PALETTE[(number - 1) % len(PALETTE)])

    def position(self, number: int) -> int:
        return self.order.index(number) if number in self.order else len(self.order) + number


class Segmentation(BaseModel):
    model_config = ConfigDict(frozen=True)

    branches: tuple[int, ...]
    name: str = ""
    styles: Styles = Styles()

    @property
    def address(self) -> str:
        """The cut as it stands in a URL."""
        return "b" + ".".join(map(str, sorted(self.branches)))


def read_cut(solution: Solution, address: str) -> tuple[int, ...]:
    """The branches that an address names: a number of segments ("5") or branch ids ("b1.3.4")."""
    if re.fullmatch(r"[0-9]{1,3}", address):
        return solution.cut(int(address))
    if re.fullmatch(r"b[0-9]{1,4}(\.[0-9]{1,4})*", address):
        return solution.cut([int(branch) for branch in address[1:].split(".")])
    raise InputError("This link names no cut of the run. Choose a number of segments again.")


def split(solution: Solution, cut: tuple[int, ...], branch: int) -> tuple[int, ...]:
    """The cut with one segment replaced by its two parts."""
    if branch not in cut or not solution.branches[branch].children:
        raise InputError("This segment cannot be split any further.")
    return (*(other for other in cut if other != branch), *solution.branches[branch].children)


def merged_with(solution: Solution, cut: tuple[int, ...], branch: int) -> tuple[int, ...]:
    """The other segments that a merge takes in: its sibling, or all the parts of a split sibling."""
    parent = solution.branches[branch].parent

    def descends(node: int | None) -> bool:
        return node is not None and (node == parent or descends(solution.branches[node].parent))

    return tuple(other for other in cut if other != branch and descends(other))


def can_merge(solution: Solution, branch: int) -> bool:
    """A merge must leave at least two segments."""
    return solution.branches[branch].parent not in (None, 0)


def merge(solution: Solution, cut: tuple[int, ...], branch: int) -> tuple[int, ...]:
    """The cut with one segment joined to its sibling again."""
    parent = solution.branches[branch].parent if branch in cut else None
    if parent is None or not can_merge(solution, branch):
        raise InputError("This segment cannot be merged: that would leave only one.")
    gone = {branch, *merged_with(solution, cut, branch)}
    return (*(other for other in cut if other not in gone), parent)
