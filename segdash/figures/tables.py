"""The sample's description and the background cross-tabs, as HTML."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from math import isnan
from typing import TypeVar

from markupsafe import Markup

from segdash.analysis.crosstabs import Crosstab, background_crosstabs
from segdash.analysis.sample import describe_sample
from segdash.analysis.study import View
from segdash.analysis.tallies import tally_view
from segdash.figures.base import HALF_UP, number, percent, whole
from segdash.figures.markup import render
from segdash.survey.account import KIND_NAMES
from segdash.survey.survey import Survey

Item = TypeVar("Item")

# A long table is cut into sheets, and the browser lays out only those in view.
SHEET_LINES = 70
MOST_SAMPLE_ANSWERS = 12


def row_texts(values: Sequence[float], is_share: bool) -> list[str]:
    """Figures that are read side by side, so with the same decimals. Whole numbers get none."""
    if is_share:
        return [percent(value) for value in values]
    known = [abs(value) for value in values if not isnan(value)]
    decimals = (
        0 if all(value == round(value) for value in known) else len(number(max(known)).partition(".")[2])
    )
    return ["–" if isnan(value) else f"{value * HALF_UP:z,.{decimals}f}" for value in values]


def p_text(p_value: float) -> str:
    return "–" if isnan(p_value) else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def effect_text(effect: float) -> str:
    return "–" if isnan(effect) else f"{effect:.2f}"


@dataclass(frozen=True)
class Line:
    """One variable of a table, with what stands above and below it."""

    table: Crosstab
    stem: str | None
    """Set on the first item of a battery."""
    shows_base: bool
    """The items of a battery share one row of bases for as long as these are the same."""

    @property
    def label(self) -> str:
        variable = self.table.variable
        return variable.item if variable.battery else variable.label

    @property
    def height(self) -> int:
        rows = 1 if self.table.variable.kind == "binary" else 1 + max(len(self.table.shares), 1)
        return rows + bool(self.stem) + self.shows_base


def lines(tables: Iterable[Crosstab]) -> list[Line]:
    found = []
    for stem, group in groupby(tables, lambda table: table.variable.battery):
        run = list(group)
        for at, (table, following) in enumerate(zip_longest(run, run[1:])):
            shared = stem and following and (following.respondents == table.respondents).all()
            found.append(Line(table, None if at else stem, not shared))
    return found


def sheets(items: Sequence[Item], height: Callable[[Item], int]) -> list[tuple[int, list[Item]]]:
    """Runs of items of about SHEET_LINES lines, each with its number of lines."""
    found: list[tuple[int, list[Item]]] = []
    filled, sheet = 0, []
    for item in items:
        sheet.append(item)
        filled += height(item)
        if filled >= SHEET_LINES:
            found.append((filled, sheet))
            filled, sheet = 0, []
    return [*found, (filled, sheet)] if sheet else found


def crosstab_table(view: View) -> str:
    """Medians or column percentages of the background variables, with their tests."""
    everyone, tables = tally_view(view).everyone, background_crosstabs(view)
    widest = [everyone.count[0], *(table.medians[0] for table in tables if table.is_number)]
    openings = ['<td class="total">', *(f'<td data-branch="{branch}">' for branch in view.branches)]

    def cells(figures: list[str]) -> Markup:
        return Markup(
            "".join(f"{opening}{figure}</td>" for opening, figure in zip(openings, figures, strict=True))
        )

    return render(
        "crosstabs.html",
        segments=view.segments,
        cells=cells,
        counted=lambda counts: cells(list(map(whole, counts))),
        digits=max(len(number(figure)) for figure in widest),
        sheets=sheets(lines(tables), lambda line: line.height),
        respondents=everyone.count.tolist(),
        effective=everyone.effective.tolist() if view.study.weighted else None,
        row_texts=row_texts,
        p_text=p_text,
        effect_text=effect_text,
    )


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
