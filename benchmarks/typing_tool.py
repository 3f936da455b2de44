"""Whether a typing tool's stated accuracy holds on new respondents, beside stepwise discriminant analysis.

Tools are built on one half of a survey and tried on the other. No figure here is a timing.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import segdash
from benchmarks.common import SURVEYS, argument_parser, print_table, survey_items
from segdash.analysis.study import Study
from segdash.analysis.typing_tool.search import search_typing

SEGMENTS = 5
LENGTHS = (4, 8, 12)


def stepwise_discriminant(items: np.ndarray, labels: np.ndarray, count: int) -> list[int]:
    """The usual practice: add the item that lowers Wilks' lambda most."""
    total = np.cov(items.T, bias=True)
    within = sum((labels == s).mean() * np.cov(items[labels == s].T, bias=True) for s in np.unique(labels))
    chosen: list[int] = []

    def wilks(item: int) -> float:
        block = np.ix_([*chosen, item], [*chosen, item])
        return np.linalg.det(within[block]) / np.linalg.det(total[block])

    for _ in range(count):
        chosen.append(min(set(np.flatnonzero(total.diagonal())) - set(chosen), key=wilks))
    return chosen


def survey_rows(name: str, splits: int) -> Iterator[tuple]:
    items = survey_items(name)
    frame = pd.DataFrame(items > 0).add_prefix("item ")
    solution = segdash.fit(segdash.Survey.from_frame(frame), list(frame))
    labels, figures = solution.labels(SEGMENTS), []
    for seed in range(splits):
        known, unseen = np.array_split(np.random.default_rng(seed).permutation(len(items)), 2)
        half = segdash.Survey.from_frame(frame.iloc[known])
        typing = search_typing(Study(half, solution.place(half)).view(SEGMENTS))
        order = stepwise_discriminant(items[known], labels[known], max(LENGTHS))
        for count in LENGTHS:
            length, columns = typing.of_length(count), items[:, order[:count]]
            answers = [frame[question.name].to_numpy(float)[unseen] for question in length.tool.questions]
            usual = LinearDiscriminantAnalysis().fit(columns[known], labels[known])
            reached = (length.tool.classify(answers)[0] == labels[unseen]).mean()
            figures.append((length.accuracy, reached, usual.score(columns[unseen], labels[unseen])))
    for count, means in zip(
        LENGTHS, np.reshape(figures, (splits, len(LENGTHS), 3)).mean(axis=0), strict=True
    ):
        yield name, count, *(f"{share:.1%}" for share in means)


def main() -> None:
    quick = argument_parser(__doc__).parse_args().quick
    names, splits = (SURVEYS[:1], 1) if quick else (SURVEYS, 10)
    print_table(
        f"Typing {SEGMENTS} segments: accuracy, the mean of {splits} splits into halves",
        ("Survey", "Questions", "Stated", "On the other half", "Stepwise discriminant, on the other half"),
        (row for name in names for row in survey_rows(name, splits)),
    )


if __name__ == "__main__":
    main()
