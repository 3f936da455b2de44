"""Two or three numbers of segments to look at first, with the reasons."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from segdash.analysis.validation.report import Level, Proposal, Structure

FEWEST_PROPOSALS, MOST_PROPOSALS = 2, 3
SMALLEST_USEFUL_SHARE = 0.02
STABILITY_DROP = 0.05
ELBOW_RATIO = 1.4
SLIGHT_GAIN = 0.01
CRITERIA = {"bic": "BIC", "micl": "MICL", "icl": "ICL"}


def propose(levels: Sequence[Level], structure: Structure | None) -> tuple[Proposal, ...]:
    """The numbers that the most telling signs point to, in the order of those signs."""
    levels = [level for level in levels if level.k > 1]
    useful = without_slivers(levels)
    if len(levels) < 2:
        return tuple(Proposal(k=at.k, reasons=("It is the only number in this run.",)) for at in levels)

    reasons: dict[int, list[str]] = {}
    for k, reason in _signs(levels, useful, structure):
        reasons.setdefault(k, []).append(reason)
    for level in sorted(levels, key=lambda at: (at in useful, _firmness(at)), reverse=True):
        if len(reasons) < FEWEST_PROPOSALS:
            reasons.setdefault(level.k, ["It holds best among the remaining numbers."])
    return tuple(Proposal(k=k, reasons=tuple(why)) for k, why in reasons.items())[:MOST_PROPOSALS]


def without_slivers(levels: list[Level]) -> list[Level]:
    """Those whose every segment is large enough to act on, if there are any."""
    return [level for level in levels if level.smallest >= SMALLEST_USEFUL_SHARE] or levels


def _firmness(level: Level) -> float:
    return level.stability.data.mean if level.stability else level.silhouette


def _signs(
    levels: list[Level], useful: list[Level], structure: Structure | None
) -> Iterator[tuple[int, str]]:
    yield from _best_by_criteria(levels)
    found = [at for at in useful if structure and at.structure == structure != "convenient"]
    if structure == "natural":
        yield from _widest_gap(found)
    steadiness = {at.k: at.stability.data.mean for at in found if at.stability}
    yield from _summit(steadiness, f"Among the numbers with {structure} segments, stability peaks here.")
    yield from _elbow(levels, useful)
    yield from _last_before_drop(levels, found)
    yield from _summit({at.k: at.ratkowsky_lance for at in useful}, "The Ratkowsky-Lance index peaks here.")
    yield from _summit({at.k: at.silhouette for at in useful}, "The silhouette peaks here.")


def _best_by_criteria(levels: list[Level]) -> Iterator[tuple[int, str]]:
    titles: dict[int, list[str]] = {}
    for name, title in CRITERIA.items():
        if merits := {at.k: -at.criteria[name] for at in levels if name in at.criteria}:
            titles.setdefault(_peak(merits), []).append(title)
    for k, won in titles.items():
        yield k, f"Of the numbers in the table, it best weighs fit against complexity ({', '.join(won)})."


def _widest_gap(found: list[Level]) -> Iterator[tuple[int, str]]:
    """The gap statistic's idea, with the continuum as its reference."""
    if gaps := {at.k: at.separation.lead for at in found if at.separation}:
        k = _peak(gaps)
        if gaps[k] > 0:
            yield k, "Its segments are the most sharply separated, compared with a smooth continuum."


def _elbow(levels: list[Level], useful: list[Level]) -> Iterator[tuple[int, str]]:
    explained = {at.k: at.variance_explained for at in levels}
    gains = {k: explained[k] - explained[k - 1] for k in explained if k - 1 in explained}
    later = {k: max(gain for more, gain in gains.items() if more > k) for k in gains if k + 1 in gains}
    ratios = {at.k: gains[at.k] / max(later[at.k], SLIGHT_GAIN) for at in useful if at.k in later}
    if ratios and ratios[k := _peak(ratios)] >= ELBOW_RATIO:
        gain, rest = f"{gains[k]:.1%}", f"{later[k]:.1%}"
        yield k, f"Its last segment explains a further {gain} of the variance, and no later one over {rest}."


def _last_before_drop(levels: list[Level], found: list[Level]) -> Iterator[tuple[int, str]]:
    means = {at.k: at.stability.data.mean for at in levels if at.stability}
    drops = {at.k: means[at.k] - means[at.k + 1] for at in found if at.k > 2 and at.k + 1 in means}
    if drops and drops[k := _peak(drops)] >= STABILITY_DROP:
        yield k, f"With one more segment, stability falls from {means[k]:.2f} to {means[k + 1]:.2f}."


def _summit(values: dict[int, float], reason: str) -> Iterator[tuple[int, str]]:
    """The highest point that the curve falls from. One that only rises names no number."""
    if falling := {k: values[k] for k, following in pairwise(values) if values[k] > values[following]}:
        yield _peak(falling), reason


def _peak(values: dict[int, float]) -> int:
    return max(values, key=values.__getitem__)
