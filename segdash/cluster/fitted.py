"""The output of every clustering method.

A level is a number of segments. Arrays with a `levels` axis follow `Fitted.levels`, and arrays with a
`segments` axis hold segment number s at index s - 1, padded up to the largest level.
"""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from segdash.cluster.answers import Answers

BOX_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True)
class Placement:
    labels: np.ndarray
    """uint8 (levels, respondents): 1 to k, and 0 for a respondent who gave no usable answer."""
    certainty: np.ndarray | None = None
    """float16 (levels, respondents): the vote share or probability of the respondent's own segment."""


class Model(Protocol):
    """What places respondents, old or new.

    It is stored field by field, so it is a dataclass whose fields are arrays, numbers, strings, or such
    dataclasses, alone, optional or in tuples.
    """

    def place(self, answers: Answers) -> Placement: ...


@dataclass(frozen=True)
class Tree:
    """Nested levels 1, 2, 3...: each splits one segment, whose larger part keeps the number."""

    splits: np.ndarray
    """int (levels,): the segment whose smaller part became segment k. Entry 0 is unused."""
    heights: np.ndarray
    """float (levels,): the height at which level k is split in turn. Never rising, never negative."""
    centres: np.ndarray
    """int (levels, segments): how many centres each segment holds."""


@dataclass(frozen=True)
class Selection:
    kept: np.ndarray
    """bool (levels, variables)."""
    power: np.ndarray
    """float (levels, variables): discriminating power; more is stronger."""


@dataclass(frozen=True)
class Fitted:
    levels: tuple[int, ...]
    model: Model
    placement: Placement
    """Equal to `model.place` of the fitted respondents. A segment keeps its number from level to level."""
    boxes: np.ndarray | None = None
    """float32 (levels, segments, columns, 5): BOX_QUANTILES over centres or refits, on the scale of
    `Answers.columns()`."""
    tree: Tree | None = None
    selection: Selection | None = None
    criteria: dict[str, np.ndarray] = field(default_factory=dict)
    """Per level: any of log_likelihood, parameters, bic, icl, micl (smaller is better for these three)
    and entropy."""
