"""What there is to say about each segment: what it does more and less, and who is in it."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from segdash.analysis.basis_profiles import BasisProfiles, Column, Marker
from segdash.analysis.contrasts import CLEAR, ROUNDING, UNTESTED_BASE, Contrasts
from segdash.analysis.measures import Measure
from segdash.analysis.naming import FAINT_EFFECT, HIGH_PREFERENCE
from segdash.analysis.profiles import profile
from segdash.analysis.study import Segment, View

MOST_TRAITS = 4
MOST_FACTS = 5
FEWEST_FACTS = 3
SHORT_WORDING = 4


@dataclass(frozen=True)
class Trait:
    """A basis item on which the segment is off the total."""

    column: Column
    value: float
    total: float
    marker: bool


@dataclass(frozen=True)
class Fact:
    """A background figure of the segment."""

    measure: Measure
    value: float
    total: float
    direction: int
    """±1 where the segment is clearly above or below everyone else; 0 for a figure given only to inform."""


@dataclass(frozen=True)
class Card:
    segment: Segment
    more: list[Trait]
    less: list[Trait]
    who: list[Fact]
    """The clear differences, strongest first; then, if they are few, some plain figures."""
    tested: bool
    """False without background variables, or with too small a base for any test."""
    small: bool

    @property
    def findings(self) -> list[Fact]:
        return [fact for fact in self.who if fact.direction]


def cards(view: View) -> list[Card]:
    profiles, contrasts = profile(view), Contrasts(view)
    plain = _plain_variables(contrasts, len(view.study.solution.recipe.basis))
    return [
        Card(
            segment,
            _traits(profiles, segment.number - 1, 1),
            _traits(profiles, segment.number - 1, -1),
            _facts(contrasts, segment.number, plain),
            tested=not np.isnan(contrasts.p_values[:, segment.number]).all(),
            small=bool(contrasts.tally.everyone.effective[segment.number] < UNTESTED_BASE - ROUNDING),
        )
        for segment in view.segments
    ]


def _traits(profiles: BasisProfiles, row: int, sign: int) -> list[Trait]:
    """By distance from the total, where a marker counts for more."""
    effects = sign * profiles.effects()[row]
    markers = sign * profiles.markers[row] == Marker.HIGH
    shown = (effects >= FAINT_EFFECT) & profiles.kept[row]
    order = [at for at in np.argsort(-effects * (1 + markers), kind="stable") if shown[at]][:MOST_TRAITS]
    return [
        Trait(
            profiles.columns[at], float(profiles.means[row, at]), float(profiles.total[at]), bool(markers[at])
        )
        for at in order
    ]


def _plain_variables(contrasts: Contrasts, basis: int) -> list[list[int]]:
    """The rows of background variables to fall back on. Demographics tend to have short wording."""
    measures = contrasts.measures
    usable = (
        row
        for row, measure in enumerate(measures)
        if measure.position >= basis
        and measure.statistic in ("share", "median")
        and not measure.variable.battery
    )
    groups = [list(rows) for _, rows in groupby(usable, lambda row: measures[row].position)]
    varied = [rows for rows in groups if contrasts.deviations[rows].max() > 0]
    return sorted(varied, key=lambda rows: len(measures[rows[0]].variable.label.split()) > SHORT_WORDING)


def _facts(contrasts: Contrasts, number: int, plain: list[list[int]]) -> list[Fact]:
    measures, values = contrasts.measures, contrasts.values

    def fact(row: int, direction: int) -> Fact:
        return Fact(measures[row], float(values[row, number]), float(values[row, 0]), direction)

    facts = [fact(*found) for found in _clear_differences(contrasts, number)[:MOST_FACTS]]
    told = {finding.measure.position for finding in facts}
    for rows in plain:
        if len(facts) >= FEWEST_FACTS:
            break
        commonest = max(rows, key=lambda row: values[row, number])
        if measures[commonest].position not in told and not np.isnan(values[commonest, number]):
            facts.append(fact(commonest, 0))
    return facts


def _clear_differences(contrasts: Contrasts, number: int) -> list[tuple[int, int]]:
    """Per variable, the row that tells its difference best and its direction. Strongest first."""
    measures, marks = contrasts.measures, contrasts.marks[:, number]
    gaps = contrasts.values[:, number] - contrasts.values[:, 0]
    found = []
    for _, group in groupby(np.flatnonzero(np.abs(marks) == CLEAR), lambda row: measures[row].position):
        rows = list(map(int, group))
        if measures[rows[-1]].statistic == "median":
            # Ranks can differ where the medians are equal. The mean, one row up, then shows the difference.
            direction = int(np.sign(marks[rows[-1]]))
            options = [(row, direction) for row in (rows[-1], rows[-1] - 1) if gaps[row] * direction > 0][:1]
        else:
            shares = [row for row in rows if measures[row].is_share]
            options = [(row, int(np.sign(marks[row]))) for row in shares or rows]
        strengths = [
            abs(gaps[row])
            / (0.5 if measures[row].is_share else contrasts.deviations[row])
            * (HIGH_PREFERENCE if direction > 0 or not measures[row].is_share else 1)
            for row, direction in options
        ]
        if options:
            found.append(max(zip(strengths, options, strict=True)))
    return [option for _, option in sorted(found, reverse=True)]
