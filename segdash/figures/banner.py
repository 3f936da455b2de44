"""The banner table as HTML."""

from itertools import zip_longest
from math import isnan

from markupsafe import Markup

from segdash.analysis.banner import Banner, Row
from segdash.figures.formats import effect_text, p_text, row_texts, whole
from segdash.figures.markup import render
from segdash.figures.sheets import lines, sheets

MARKS = {-2: "▼", -1: "▽", 0: "", 1: "△", 2: "▲"}
TONES = {-2: "low clear", -1: "low", 1: "high", 2: "high clear"}
HOW_TO_READ = (
    "△ ▽ above or below everyone else (p under 0.05); ▲ ▼ still so after allowing for all the tests. "
    "A letter names a segment that this one is significantly above. The index is 100 × segment / total. "
    "*\u00a0Effective base under 100; **\u00a0under 30, not tested. "
    "The basis is not tested, since it formed the segments."
)


def banner_table(banner: Banner, indices: bool = True, clickable: bool = False) -> str:
    """With `clickable`, a row reports its variable's name as an action."""
    placed = list(zip(lines(q.crosstab for q in banner.questions), banner.questions, strict=True))
    first_basis = next((question for question in banner.questions if question.in_basis), None)
    return render(
        "banner.html",
        banner=banner,
        sheets=sheets(placed, lambda pair: len(pair[1].rows) + 2 * pair[0].shows_base),
        first_basis=first_basis,
        indices=indices,
        clickable=clickable,
        cells=_cells,
        base_cells=_base_cells,
        p_text=p_text,
        effect_text=effect_text,
    )


def _cells(row: Row, indices: bool) -> Markup:
    """Figures hold none of the users' text. Escaping them one by one would be half of the page's work."""
    total, *texts = row_texts(row.values, row.measure.is_share)
    cells = [f'<td class="total">{total}</td>']
    for text, mark, index, letters in zip(
        texts, row.marks[1:], row.indices[1:], row.letters[1:], strict=True
    ):
        figure = f'<td class="{TONES[mark]}">{text}<i>{MARKS[mark]}</i>' if mark else f"<td>{text}"
        beneath = (f"<b>{letters}</b> " if letters else "") + (
            whole(index) if indices and not isnan(index) else ""
        )
        cells.append(f"{figure}<small>{beneath}</small></td>" if beneath else f"{figure}</td>")
    return Markup("".join(cells))


def _base_cells(counts: list[float], flags: list[str]) -> Markup:
    marked = (
        whole(count) + (f'<i class="flag">{flag}</i>' if flag else "")
        for count, flag in zip_longest(counts, flags)
    )
    return Markup("".join(f"<td>{cell}</td>" for cell in marked))
