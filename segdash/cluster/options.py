"""The settings that a clustering method may read."""

from dataclasses import dataclass
from typing import Literal

Base = Literal["kmeans", "lvq"]
Linkage = Literal["ward", "average", "complete"]
Criterion = Literal["bic", "micl"]


@dataclass(frozen=True)
class Options:
    levels: tuple[int, ...]
    """The numbers of segments wanted, ascending. A method leaves out those that the data cannot hold."""
    seed: int = 0
    replicates: int | None = None
    """Bootstrap replicates, random starts or trees. None leaves it to the method."""
    centres: int = 20
    base: Base = "kmeans"
    linkage: Linkage = "ward"
    criterion: Criterion = "bic"
    select: bool = False
    forced: tuple[int, ...] = ()
    """Variables that selection must keep."""
    refit: bool = False
    """One of many fits whose labels alone are wanted: no boxes, and no error for lack of structure."""
    thorough: bool = False
    """Even a refit searches as hard as a run does."""

    @property
    def quick(self) -> bool:
        return self.refit and not self.thorough
