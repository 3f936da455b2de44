"""What validation found, in the form that is stored with a run."""

from typing import Literal, Self

import numpy as np
from pydantic import BaseModel

from segdash.cluster.fitted import BOX_QUANTILES

DOCUMENT = "validation"
"""The name of the run's document."""

Structure = Literal["natural", "reproducible", "convenient"]
Badge = Literal["stable", "fair", "unstable"]

STABLE_JACCARD = 0.75
FAIR_JACCARD = 0.6


def badge(jaccard: float) -> Badge:
    """The word for a segment's mean Jaccard, judged on the whole percentage that is shown beside it."""
    shown = round(jaccard, 2)
    return "stable" if shown >= STABLE_JACCARD else "fair" if shown >= FAIR_JACCARD else "unstable"


class Spread(BaseModel):
    """A statistic over repeated fits."""

    mean: float
    deviation: float
    count: int
    quantiles: tuple[float, ...]
    """At BOX_QUANTILES."""

    @classmethod
    def of(cls, values: np.ndarray) -> Self:
        deviation = values.std(ddof=1) if len(values) > 1 else 0
        quantiles = tuple(np.quantile(values, BOX_QUANTILES))
        return cls(mean=values.mean(), deviation=deviation, count=len(values), quantiles=quantiles)


class Contest(BaseModel):
    """A statistic on the data and on the two references."""

    data: Spread
    shuffled: Spread
    continuum: Spread

    @property
    def lead(self) -> float:
        """How far the data is ahead of the continuum."""
        return self.data.mean - self.continuum.mean


class Level(BaseModel):
    """One row of the table by number of segments."""

    k: int
    smallest: float
    """The weighted share of the smallest segment, from 0 to 1."""
    largest: float
    variance_explained: float
    ratkowsky_lance: float
    silhouette: float
    criteria: dict[str, float] = {}
    stability: Contest | None = None
    """ARI between fits to pairs of bootstrap samples."""
    separation: Contest | None = None
    """Variance explained by those fits."""
    structure: Structure | None = None


class Verdict(BaseModel):
    structure: Structure
    headline: str
    explanation: str


class Proposal(BaseModel):
    k: int
    reasons: tuple[str, ...]


class Effort(BaseModel):
    """How much refitting stands behind a result."""

    pairs: int
    respondents: int
    replicates: int | None = None
    """Of each refit. None leaves it to the method."""
    full: bool = False
    """Each refit searches as hard as the run did."""


class Validation(BaseModel):
    """Fills in as results arrive: the table first, then a provisional verdict, then the final one."""

    levels: tuple[Level, ...] = ()
    verdict: Verdict | None = None
    proposals: tuple[Proposal, ...] = ()
    stability: dict[int, float] = {}
    """Branch id to its mean best Jaccard with a refit's segments (SLS-W)."""
    stability_boxes: dict[int, tuple[float, ...]] = {}
    effort: Effort | None = None
    complete: bool = False

    @property
    def proposed(self) -> tuple[int, ...]:
        """The proposed numbers of segments, the best first."""
        return tuple(proposal.k for proposal in self.proposals)
