"""Two or three numbers of segments to look at first, with the reasons."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from segdash.analysis.validation.report import Level, Proposal, Structure

MOST_PROPOSALS = 3
SMALLEST_USEFUL_SHARE = 0.02
STABILITY_DROP = 0.05
ELBOW_RATIO = 1.5
CRITERIA = {"bic": "BIC", "micl": "MICL", "icl": "ICL"}


def propose(levels: Sequence[Level], structure: Structure) -> tuple[Proposal, ...]:
    """The numbers that the most telling signs point to, in the order of those signs."""
    levels = [level for level in levels if level.k > 1]
    useful = [level for level in levels if level.smallest >= SMALLEST_USEFUL_SHARE] or levels
    if len(levels) < 2:
        return tuple(Proposal(k=at.k, reasons=("It is the only number in this run.",)) for at in levels)

    reasons: dict[int, list[str]] = {}
    for k, reason in _signs(levels, useful, structure):
        reasons.setdefault(k, []).append(reason)
    if len(reasons) == 1:
        others = [level for level in useful if level.k not in reasons]
        others = others or [level for level in levels if level.k not in reasons]
        second = max(others, key=lambda at: at.stability.data.mean if at.stability else at.silhouette)
        reasons[second.k] = ["It holds best among the other numbers."]
    return tuple(Proposal(k=k, reasons=tuple(why)) for k, why in reasons.items())[:MOST_PROPOSALS]


def _signs(levels: list[Level], useful: list[Level], structure: Structure) -> Iterator[tuple[int, str]]:
    for name, title in CRITERIA.items():
        if name in levels[0].criteria:
            best = min(levels, key=lambda at: at.criteria[name])
            yield best.k, f"It has the best {title}, which weighs fit against complexity."

    contests = {at.k: at.stability for at in useful if at.structure == structure and at.stability}
    if contests and structure != "convenient":
        k = max(contests, key=lambda k: contests[k].lead(structure))
        rival = "a smooth continuum" if structure == "natural" else "shuffled answers"
        yield k, f"Its stability ({contests[k].data.mean:.2f}) does best against that of {rival}."

        steadiness = {at.k: at.stability.data.mean for at in levels if at.stability}
        drops = {k: steadiness[k] - steadiness[k + 1] for k in contests if k > 2 and k + 1 in steadiness}
        if drops and drops[k := max(drops, key=drops.__getitem__)] >= STABILITY_DROP:
            yield (
                k,
                f"With one more segment, stability falls from {steadiness[k]:.2f} to {steadiness[k + 1]:.2f}.",
            )

    gains = {
        after.k: after.variance_explained - before.variance_explained
        for before, after in pairwise(levels)
        if after.k == before.k + 1
    }
    elbows = {
        at.k: gains[at.k] / max(gains[at.k + 1], 1e-3) for at in useful if {at.k, at.k + 1} <= set(gains)
    }
    if elbows and elbows[k := max(elbows, key=elbows.__getitem__)] >= ELBOW_RATIO:
        yield (
            k,
            f"Its last segment explains {gains[k]:.1%} of the variance; one more adds {gains[k + 1]:.1%}.",
        )

    yield max(useful, key=lambda at: at.ratkowsky_lance).k, "It has the highest Ratkowsky-Lance index."
    yield max(useful, key=lambda at: at.silhouette).k, "It has the highest silhouette."
