"""A tree over the centres, as a sequence of splits."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Splits:
    """Leaf 0 begins as the root. Each further leaf is split from an earlier one, which carries on."""

    leaf_of: np.ndarray
    """int (centres,)."""
    parents: np.ndarray
    """int (leaves,): the leaf that each was split from. Entry 0 is unused."""
    heights: np.ndarray
    """float (leaves,): entry i is the height at which the first i + 1 leaves are split in turn."""

    def __len__(self) -> int:
        return len(self.parents)


def ancestors(parents: np.ndarray) -> np.ndarray:
    """int (levels, leaves): the leaf that holds each leaf while the tree has only level + 1 of them."""
    table = np.tile(np.arange(len(parents)), (len(parents), 1))
    for leaf in range(1, len(parents)):
        table[:leaf, leaf] = table[:leaf, parents[leaf]]
    return table
