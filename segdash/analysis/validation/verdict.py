"""Whether there is structure at all, in words."""

from collections.abc import Sequence

from scipy.special import stdtrit

from segdash.analysis.validation.proposals import without_slivers
from segdash.analysis.validation.report import Contest, Level, Spread, Structure, Verdict

FALSE_ALARMS = 0.05
"""The chance allowed, over all levels together, that a survey like the reference passes one test."""
STABILITY_LEAD = 0.1
SEPARATION_LEAD = 1.05
"""With many respondents any difference is significant, so a lead must also be this large."""
SOUND_STABILITY = 0.5
CEILING_STABILITY = 0.9

HEADLINES: dict[Structure, str] = {
    "natural": "Distinct natural segments",
    "reproducible": "Reproducible segments",
    "convenient": "No more than a convenient split",
}


def structure_of(stability: Contest, separation: Contest, levels: int, bounded: bool = True) -> Structure:
    """The finding at one of so many levels."""
    steadiness, sharpness = stability.data.mean, separation.data.mean

    def steadier(reference: Spread) -> bool:
        return steadiness > max(_limit(reference, levels), reference.mean + STABILITY_LEAD)

    def sharper(reference: Spread, tests: int) -> bool:
        return sharpness > max(_limit(reference, tests), reference.mean * SEPARATION_LEAD)

    # Shuffled answers split on their few most even items, so two fits are alike or not alike at all. Their
    # stability then varies too much to rule out chance, but their separation can.
    chance = stability.shuffled.mean
    needed = min(chance + STABILITY_LEAD, max(chance, SOUND_STABILITY), CEILING_STABILITY)
    if not (steadier(stability.shuffled) or (sharper(separation.shuffled, levels) and steadiness >= needed)):
        return "convenient"
    # Without outliers, the correlations that the continuum shares fix its separation at all levels at once.
    distinct = steadier(stability.continuum) or sharper(separation.continuum, 1 if bounded else levels)
    return "natural" if distinct and steadiness >= SOUND_STABILITY else "reproducible"


def _limit(reference: Spread, tests: int) -> float:
    """The upper prediction limit for one more survey like the reference, Bonferroni-corrected."""
    quantile = stdtrit(reference.count - 1, 1 - FALSE_ALARMS / tests)
    return reference.mean + quantile * reference.deviation * (1 + 1 / reference.count) ** 0.5


def verdict_on(levels: Sequence[Level]) -> Verdict:
    structure = next((found for found in HEADLINES if any(at.structure == found for at in levels)), None)
    if structure is None:
        explanation = (
            "This run has no number of segments above one that new samples could be split into, so nothing "
            "speaks for segments. Build a run with more segments, respondents or basis questions."
        )
        return Verdict(structure="convenient", headline=HEADLINES["convenient"], explanation=explanation)

    found = [at for at in levels if at.structure == structure]
    where = _listed([at.k for at in found])
    clearest = max(without_slivers(found), key=lambda at: at.separation.lead if at.separation else 0).k
    explanations: dict[Structure, str] = {
        "natural": (
            f"With {where} segments, respondents fall into groups that are steadier or more sharply "
            f"separated than a smooth continuum would give. They stand out most at {clearest} segments, "
            "which you can present as types of people."
        ),
        "reproducible": (
            f"With {where} segments, new samples give a similar split, which is clearly steadier or more "
            "sharply separated than that of shuffled answers. But the groups do not stand out firmly from a "
            "smooth continuum. Present them as useful regions of the market, not as separate types of "
            "people."
        ),
        "convenient": (
            "At no number of segments do these answers clearly beat the same answers shuffled at random. "
            "Use the segments only as a practical way to divide the market, or try other basis questions."
        ),
    }
    return Verdict(structure=structure, headline=HEADLINES[structure], explanation=explanations[structure])


def _listed(numbers: list[int]) -> str:
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{numbers[0]} to {numbers[-1]}"
    *others, last = map(str, numbers)
    return f"{', '.join(others)} or {last}" if others else last
