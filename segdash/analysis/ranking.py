"""The variables in order of how much they separate the segments."""

from collections import defaultdict
from dataclasses import dataclass
from math import isnan

import numpy as np

from segdash.analysis.basis_profiles import Marker
from segdash.analysis.crosstabs import Crosstab, crosstabs
from segdash.analysis.profiles import profile
from segdash.analysis.study import View


@dataclass(frozen=True)
class Ranked:
    crosstab: Crosstab
    """With the `variable`, its `effect` from 0 to 1, and its `p_holm`."""
    marks: tuple[int, ...] = ()
    """The numbers of the segments of which this basis variable is a marker."""


@dataclass(frozen=True)
class Ranking:
    """Strongest first. The basis separates by construction, so it is ranked apart."""

    basis: list[Ranked]
    background: list[Ranked]


def ranking(view: View) -> Ranking:
    profiles = profile(view)
    marked: dict[str, set[int]] = defaultdict(set)
    for row, column in np.argwhere(np.abs(profiles.markers) == Marker.HIGH).tolist():
        marked[profiles.columns[column].variable.name].add(row + 1)
    ranked = [Ranked(table, tuple(sorted(marked[table.variable.name]))) for table in crosstabs(view)]
    basis = len(view.study.solution.recipe.basis)
    background = [entry for entry in ranked[basis:] if not entry.crosstab.circular]
    return Ranking(_strongest_first(ranked[:basis]), _strongest_first(background))


def _strongest_first(ranked: list[Ranked]) -> list[Ranked]:
    """A question that few answered has a large effect by chance, so the significant ones lead.

    A variable on which everyone agrees has no effect size, and is left out.
    """
    varied = (entry for entry in ranked if not isnan(entry.crosstab.effect))
    return sorted(varied, key=lambda entry: (not entry.crosstab.significant, -entry.crosstab.effect))
