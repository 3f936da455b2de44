"""How long the tables that describe segments take, on simulated weighted surveys.

The first banner includes the one pass over the respondents; any other cut reads only sums. Times end at the
finished HTML. Run: python -m benchmarks.banner
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.common import argument_parser, print_table, seconds
from benchmarks.sentences import noise_frame
from segdash.analysis.banner import banner
from segdash.analysis.cards import cards
from segdash.analysis.study import Study
from segdash.figures.banner import banner_table
from segdash.figures.cards import cards_html
from segdash.figures.crosstabs import crosstab_table
from segdash.survey.survey import Survey
from tests.analysis.known_segments import known_study

SEGMENTS = 8
LEAVES = 24


def simulated_study(respondents: int, variables: int, weighted: bool) -> tuple[Study, pd.DataFrame]:
    random = np.random.default_rng(0)
    frame = noise_frame(random, respondents, variables)
    weights = {"weight": random.lognormal(0, 0.5, respondents)} if weighted else {}
    chances = np.where(np.arange(LEAVES) < SEGMENTS, 1.0, 0.05)
    labels = 1 + random.choice(LEAVES, respondents, p=chances / chances.sum())
    return known_study(frame.assign(**weights), labels, "weight" if weighted else None), frame


def with_pandas(frame: pd.DataFrame, labels: np.ndarray) -> None:
    """The usual way to the cross-tabs alone: no weights, marks, letters or HTML."""
    for _, column in frame.items():
        if column.dtype == float:
            column.groupby(labels).median()
            stats.kruskal(*(group for _, group in column.groupby(labels)))
        else:
            stats.chi2_contingency(pd.crosstab(column, labels))


def measure(respondents: int, variables: int, weighted: bool) -> list[object]:
    study, frame = simulated_study(respondents, variables, weighted)
    view = study.view(SEGMENTS)

    def first_banner() -> None:
        fresh = Study(Survey(study.survey.table, study.survey.codebook), study.solution)
        banner_table(banner(fresh.view(SEGMENTS)), clickable=True)

    times = [
        seconds(first_banner),
        seconds(lambda: banner_table(banner(view), clickable=True)),
        seconds(lambda: crosstab_table(view)),
        seconds(lambda: cards_html(cards(view))),
        seconds(lambda: with_pandas(frame, view.labels()), repeats=1, warm=False),
    ]
    shape = f"{respondents:,} × {variables}{', weighted' if weighted else ''}"
    return [shape, *(1000 * time for time in times), times[4] / times[2]]


def rows(quick: bool) -> Iterator[list[object]]:
    shapes = [
        (1000, 200, False),
        (1000, 300, True),
        (10_000, 300, True),
        (100_000, 300, True),
        (10_000, 900, True),
    ]
    for shape in [(500, 10, True)] if quick else shapes:
        yield measure(*shape)


def main() -> None:
    print_table(
        f"Describing {SEGMENTS} segments, in milliseconds",
        [
            *(
                "Respondents × variables",
                "First banner",
                "Banner of another cut",
                "Cross-tabs of another cut",
            ),
            *("Cards of another cut", "Cross-tabs by pandas and SciPy", "Ratio of the cross-tabs"),
        ],
        rows(argument_parser(__doc__).parse_args().quick),
    )


if __name__ == "__main__":
    main()
