"""The segments of all levels as one list, so that any cut is a tuple of ids."""

from dataclasses import dataclass, replace

from segdash.cluster.fitted import Fitted


@dataclass(frozen=True)
class Branch:
    """One segment of one level; in a tree, of every level from its birth to its split."""

    id: int
    level: int
    """The first level at which it is a segment."""
    last_level: int
    row: int
    """The index of `level` on the `levels` axis of the fitted arrays."""
    number: int
    """Its label at `level`. On a split the larger part keeps it, and with it the colour."""
    parent: int | None = None
    children: tuple[int, ...] = ()
    """The larger part, then the smaller."""


def list_branches(fitted: Fitted) -> tuple[Branch, ...]:
    if fitted.tree is None:
        places = [(k, row, number) for row, k in enumerate(fitted.levels) for number in range(1, k + 1)]
        return tuple(Branch(index, k, k, row, number) for index, (k, row, number) in enumerate(places))

    deepest = fitted.levels[-1]
    branches = [Branch(0, 1, deepest, 0, 1)]
    holder = {1: 0}
    for level in fitted.levels[1:]:
        parent = branches[holder[int(fitted.tree.splits[level - 1])]]
        children = (len(branches), len(branches) + 1)
        branches[parent.id] = replace(parent, children=children, last_level=level - 1)
        for child, number in zip(children, (parent.number, level), strict=True):
            branches.append(Branch(child, level, deepest, level - 1, number, parent.id))
            holder[number] = child
    return tuple(branches)


def leaves_under(branches: tuple[Branch, ...], branch: int) -> list[int]:
    """The ends of a branch from left to right. Without a tree a branch is its own end."""
    children = branches[branch].children
    return [leaf for child in children for leaf in leaves_under(branches, child)] or [branch]
