"""Segment cards in words, and as HTML."""

from collections.abc import Sequence

from segdash.analysis.cards import Card, Fact, Trait
from segdash.analysis.validation.report import badge
from segdash.figures.formats import row_texts
from segdash.figures.markup import render

MOST_SENTENCES = 3
TRAITS_IN_SENTENCE = 2
HOW_TO_READ = (
    "Figures are the segment’s, then everyone’s. Marker variables are in bold. ▲ and ▼ show differences that "
    "hold after allowing for the number of comparisons, and only those become sentences about the background."
)


def sentences(card: Card) -> list[str]:
    """What marks the segment in the basis, then its clear differences in the background."""
    if not card.segment.respondents:
        return ["Nobody is in this segment."]
    said = [_basis_sentence(card), *map(finding_sentence, card.findings)][:MOST_SENTENCES]
    if card.small:
        said.append("They are too few to test against the other respondents.")
    elif card.tested and not card.findings:
        said.append("No background question sets them apart beyond chance.")
    return said


def finding_sentence(fact: Fact) -> str:
    measure, variable = fact.measure, fact.measure.variable
    figures = "{} against {} overall".format(*row_texts([fact.value, fact.total], measure.is_share))
    often = "more often" if fact.direction > 0 else "less often"
    if variable.kind == "binary" and variable.battery:
        return f"They {often} choose “{variable.item}” for “{variable.battery}” ({figures})."
    if measure.is_share:
        answers = " or ".join(f"“{variable.answers[at]}”" for at in measure.answers)
        return f"They {often} answer {answers} to “{variable.label}” ({figures})."
    if variable.kind == "ordinal":
        rising = variable.scores[-1] > variable.scores[0]
        end = variable.answers[-1 if (fact.direction > 0) == rising else 0]
        return f"They are closer than others to “{end}” on “{variable.label}” (mean score {figures})."
    side = "higher" if fact.direction > 0 else "lower"
    return f"They are {side} on “{variable.label}” ({measure.statistic} {figures})."


def fact_label(fact: Fact) -> str:
    measure = fact.measure
    if measure.statistic == "box":
        return measure.with_question(" or ".join(measure.variable.answers[at] for at in measure.answers))
    return measure.title if measure.is_share else measure.with_question(measure.label.lower())


def cards_html(cards: Sequence[Card], large: bool = False) -> str:
    """A grid of cards; with `large`, in type for a projector. The styles are in assets/tables.css."""
    return render(
        "cards.html",
        cards=cards,
        large=large,
        sentences=sentences,
        fact_label=fact_label,
        badge=badge,
        row_texts=row_texts,
    )


def _basis_sentence(card: Card) -> str:
    markers = [[trait for trait in side if trait.marker] for side in (card.more, card.less)]
    more, less = markers if any(markers) else (card.more, card.less)
    parts = [f"{side} on {_named(traits)}" for side, traits in (("high", more), ("low", less)) if traits]
    if not parts:
        return "They are close to average on the questions that formed the segments."
    return f"They {'stand out as' if any(markers) else 'are somewhat'} {', and '.join(parts)}."


def _named(traits: list[Trait]) -> str:
    return " and ".join(f"“{trait.column.title}”" for trait in traits[:TRAITS_IN_SENTENCE])
