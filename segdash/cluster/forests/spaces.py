"""The two ways in which trees measure how far apart respondents are, and the model that both give."""

from dataclasses import dataclass

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.compiled import kernel
from segdash.cluster.fitted import Placement
from segdash.cluster.forests.inputs import Coding
from segdash.cluster.forests.trees import Trees
from segdash.cluster.threads import Report, map_threads, unheard

BLOCK = 4096


@dataclass(frozen=True)
class SharedLeaves:
    """A respondent is a list of leaves. The distance is the root of the share of trees that part two."""

    trees: Trees

    def describe(self, inputs: np.ndarray) -> np.ndarray:
        return self.trees.leaves(inputs)

    def distances(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        parted = np.empty((len(first), len(second)), np.float32)
        _count_parted(first, second, parted)
        return np.sqrt(parted / first.shape[1])


@dataclass(frozen=True)
class LeafPoints:
    """Each leaf is a point, and a respondent those of all trees side by side. Distances are squared."""

    trees: Trees
    points: tuple[np.ndarray, ...]
    """Per tree, float32 (nodes, axes)."""

    def describe(self, inputs: np.ndarray) -> np.ndarray:
        pairs = zip(self.points, self.trees.leaves(inputs).T, strict=True)
        return np.hstack([points[leaves] for points, leaves in pairs])

    def distances(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        squares = np.vecdot(first, first)[:, None] + np.vecdot(second, second)
        distances = squares - 2 * (first @ second.T)
        # Rounding must not part equal points.
        return distances * (distances > 1e-5 * squares)


@dataclass(frozen=True)
class NearestPrototype:
    coding: Coding
    space: SharedLeaves | LeafPoints
    prototypes: tuple[np.ndarray, ...]
    """Per level, the medoids or centres as the space describes them."""

    def place(self, answers: Answers, report: Report = unheard) -> Placement:
        inputs = self.coding.inputs(answers)
        blocks = (inputs[start : start + BLOCK] for start in range(0, len(inputs), BLOCK))
        labels = np.hstack(
            map_threads(lambda block: self.nearest(self.space.describe(block)), blocks, report)
        )
        labels[:, np.isnan(answers.values).all(axis=1)] = 0
        return Placement(labels)

    def nearest(self, described: np.ndarray) -> np.ndarray:
        """uint8 (levels, respondents), from 1."""
        nearest = [
            self.space.distances(described, prototypes).argmin(axis=1) for prototypes in self.prototypes
        ]
        return np.array(nearest, np.uint8) + 1


@kernel
def _count_parted(first: np.ndarray, second: np.ndarray, parted: np.ndarray) -> None:
    for row in range(len(first)):
        own = first[row]
        for column in range(len(second)):
            # A 16-bit count lets the compiler compare many trees at once.
            other, count = second[column], np.uint16(0)
            for tree in range(len(own)):
                count = np.uint16(count + np.uint16(own[tree] != other[tree]))
            parted[row, column] = count
