"""The background variables by segment, as HTML."""

from markupsafe import Markup

from segdash.analysis.crosstabs import background_crosstabs
from segdash.analysis.study import View
from segdash.analysis.tallies import tally_view
from segdash.figures.formats import effect_text, number, p_text, row_texts, whole
from segdash.figures.markup import render
from segdash.figures.sheets import lines, sheets


def crosstab_table(view: View, part: slice = slice(None)) -> str:
    """Medians or column percentages of the background variables, with their tests.

    The tests allow for all the variables, also where only a part of them is shown.
    """
    everyone, tables = tally_view(view).everyone, background_crosstabs(view)[part]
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
