"""How often the cards claim a difference that is not there, and report one that is, in simulated studies.

Run: python -m benchmarks.sentences
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.common import argument_parser, print_table
from segdash.analysis.cards import cards
from segdash.analysis.study import View
from segdash.figures.cards import sentences
from segdash.survey.formats.frames import table_from_frame
from segdash.survey.survey import Survey
from tests.analysis.known_segments import study_of

RESPONDENTS = 1500
FIVE = (300, 450, 375, 225, 150)
TEN = (300, 280, 250, 200, 150, 100, 80, 60, 45, 35)
PLANTED = "noise 0000"
PLANTINGS = {
    "45% against 30% in the rest": ((0.45, 0.3), False),
    "57.5% against 42.5% in the rest, the hardest case": ((0.575, 0.425), False),
    "60% against 45% in the total": ((0.6, 0.4125), False),
    "45% against 30% in the rest, weighted": ((0.45, 0.3), True),
}


def noise_frame(random: np.random.Generator, respondents: int, variables: int) -> pd.DataFrame:
    """In turn: a yes/no item, a rare one, a skewed rating, six uneven categories and a skewed amount."""

    def choice(chances: list[float], ordered: bool) -> pd.Categorical:
        codes = random.choice(len(chances), respondents, p=chances)
        return pd.Categorical.from_codes(codes, list("abcdef")[: len(chances)], ordered=ordered)

    makers = (
        lambda: random.random(respondents) < random.uniform(0.2, 0.8),
        lambda: random.random(respondents) < random.uniform(0.01, 0.1),
        lambda: choice([0.03, 0.07, 0.15, 0.3, 0.45], True),
        lambda: choice([0.4, 0.25, 0.15, 0.12, 0.06, 0.02], False),
        lambda: random.lognormal(4, 1, respondents),
    )
    return pd.DataFrame({f"noise {at:04}": makers[at % len(makers)]() for at in range(variables)})


def studies(
    count: int,
    variables: int,
    sizes: tuple[int, ...] = FIVE,
    weighted: bool = False,
    planted: tuple[float, float] | None = None,
) -> Iterator[View]:
    """`planted` gives the first variable one chance of yes in segment 1, and another in the rest."""
    random = np.random.default_rng([variables, len(sizes), weighted, bool(planted)])
    labels = np.repeat(np.arange(1, len(sizes) + 1), sizes)
    codebook = None
    for _ in range(count):
        frame = noise_frame(random, RESPONDENTS, variables).assign(odd=labels % 2 == 1)
        if planted:
            frame[PLANTED] = random.random(RESPONDENTS) < np.where(labels == 1, *planted)
        if weighted:
            # A design effect of 1.3.
            frame["weight"] = random.lognormal(0, 0.51, RESPONDENTS)
        codebook = codebook or Survey.from_frame(frame).codebook
        survey = Survey(table_from_frame(frame), codebook)
        yield study_of(survey, labels, "weight" if weighted else None).view(len(sizes))


def false_claims(views: Iterator[View]) -> float:
    return float(np.mean([any(card.findings for card in cards(view)) for view in views]))


def reported(views: Iterator[View]) -> float:
    return float(np.mean([f"“{PLANTED}”" in " ".join(sentences(cards(view)[0])) for view in views]))


def main() -> None:
    quick = argument_parser(__doc__).parse_args().quick
    count = 5 if quick else 500
    print_table(
        f"Studies with a false claim, of {count} on pure noise",
        ["Background variables", "Segments", "Unweighted", "Weighted"],
        (
            [variables, len(sizes)]
            + [f"{false_claims(studies(count, variables, sizes, w)):.1%}" for w in (False, True)]
            for variables, sizes in ((10, (900, 600)), (20, FIVE), (50, TEN))
        ),
    )
    print_table(
        f"Studies that report a difference in a segment of 300 among 1,500 in five segments, of {count}",
        ["Planted", "10 variables", "20 variables", "50 variables"],
        (
            [title] + [f"{reported(studies(count, m, FIVE, weighted, chances)):.1%}" for m in (10, 20, 50)]
            for title, (chances, weighted) in PLANTINGS.items()
        ),
    )


if __name__ == "__main__":
    main()
