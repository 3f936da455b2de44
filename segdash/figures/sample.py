"""The description of the whole sample, as HTML."""

from collections.abc import Sequence

from segdash.analysis.crosstabs import Crosstab
from segdash.analysis.sample import describe_sample
from segdash.figures.formats import row_texts
from segdash.figures.markup import render
from segdash.figures.sheets import lines, sheets
from segdash.survey.account import KIND_NAMES
from segdash.survey.survey import Survey

MOST_SAMPLE_ANSWERS = 12


def sample_table(survey: Survey, basis: Sequence[str], weight: str | None = None) -> str:
    """The basis and the background among all who pass the filter."""
    sample = describe_sample(survey, weight)
    taken = {*basis, weight}
    background = [
        table
        for name, table in sample.tables.items()
        if name not in taken and table.variable.role not in ("ignore", "weight")
    ]
    parts = {
        "Basis": [sample.tables[name] for name in basis if name in sample.tables],
        "Background": background,
    }
    return render(
        "sample.html",
        sample=sample,
        parts=[(title, len(part), sheets(lines(part), lambda _: 2)) for title, part in parts.items() if part],
        row_texts=row_texts,
        kinds=KIND_NAMES,
        answers=_commonest_answers,
    )


def _commonest_answers(table: Crosstab) -> list[tuple[str, float]]:
    """All answers in their order, or only the commonest where there are many."""
    answers = list(zip(table.variable.answers, table.shares[:, 0].tolist(), strict=True))
    if len(answers) <= MOST_SAMPLE_ANSWERS:
        return answers
    answers.sort(key=lambda answer: -answer[1])
    others = answers[MOST_SAMPLE_ANSWERS - 1 :]
    return [*answers[: MOST_SAMPLE_ANSWERS - 1], (f"{len(others)} others", sum(share for _, share in others))]
