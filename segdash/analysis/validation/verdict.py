"""Whether there is structure at all, in words."""

from collections.abc import Sequence

from scipy.special import stdtrit

from segdash.analysis.validation.report import Contest, Level, Spread, Structure, Verdict

FALSE_ALARMS = 0.05
"""The chance allowed, over all levels together, that a survey like the reference passes one test."""
STABILITY_LEAD = 0.1
SEPARATION_LEAD = 1.05
"""With many respondents any difference is significant, so a lead must also be this large."""
NATURAL_STABILITY = 0.5
CEILING_STABILITY = 0.75

HEADLINES: dict[Structure, str] = {
    "natural": "Distinct natural segments",
    "reproducible": "Reproducible segments",
    "convenient": "No more than a convenient split",
}


def structure_of(stability: Contest, separation: Contest, levels: int) -> Structure:
    """The finding at one of so many levels."""

    def steadier(reference: Spread) -> bool:
        return stability.data.mean > max(_limit(reference, levels), reference.mean + STABILITY_LEAD)

    def sharper(reference: Spread) -> bool:
        return separation.data.mean > max(_limit(reference, levels), reference.mean * SEPARATION_LEAD)

    # A handful of items can be split reproducibly even when shuffled, which leaves stability no room to win.
    at_ceiling = stability.data.mean >= max(CEILING_STABILITY, stability.shuffled.mean)
    if not (steadier(stability.shuffled) or (at_ceiling and sharper(separation.shuffled))):
        return "convenient"
    distinct = steadier(stability.continuum) or sharper(separation.continuum)
    return "natural" if distinct and stability.data.mean >= NATURAL_STABILITY else "reproducible"


def _limit(reference: Spread, levels: int) -> float:
    """The upper prediction limit for one more survey like the reference, Bonferroni-corrected."""
    quantile = stdtrit(reference.count - 1, 1 - FALSE_ALARMS / levels)
    return reference.mean + quantile * reference.deviation * (1 + 1 / reference.count) ** 0.5


def verdict_on(levels: Sequence[Level]) -> Verdict:
    structure = next((found for found in HEADLINES if any(at.structure == found for at in levels)), None)
    if structure is None:
        explanation = (
            "This run has no number of segments above one that new samples could be split into, so nothing "
            "speaks for segments. Build a run with more segments, respondents or basis questions."
        )
        return Verdict(structure="convenient", headline=HEADLINES["convenient"], explanation=explanation)

    contests = {at.k: at.stability for at in levels if at.structure == structure and at.stability}
    k = max(contests, key=lambda k: contests[k].lead(structure))
    best, where = contests[k], _listed(list(contests))
    figures = f"At {k} segments, new samples agree at {best.data.mean:.2f}, against {best.shuffled.mean:.2f}"
    explanations: dict[Structure, str] = {
        "natural": (
            f"With {where} segments, respondents fall into groups that are steadier or more sharply "
            f"separated than a smooth continuum would give. {figures} for shuffled answers and "
            f"{best.continuum.mean:.2f} for the continuum. You can present them as types of people."
        ),
        "reproducible": (
            f"With {where} segments, a new sample gives a more similar split than chance would, but there is "
            f"no clear sign of gaps between the groups. {figures} for shuffled answers and "
            f"{best.continuum.mean:.2f} for a smooth continuum. Present them as useful regions of the "
            "market, not as separate types of people."
        ),
        "convenient": (
            "At no number of segments do these answers clearly beat the same answers shuffled at random. "
            f"{figures} for shuffled answers, and that is the best case. Use the segments only as a "
            "practical way to divide the market, or try other basis questions."
        ),
    }
    return Verdict(structure=structure, headline=HEADLINES[structure], explanation=explanations[structure])


def _listed(numbers: list[int]) -> str:
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{numbers[0]} to {numbers[-1]}"
    *others, last = map(str, numbers)
    return f"{', '.join(others)} or {last}" if others else last
