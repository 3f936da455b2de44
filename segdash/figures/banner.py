"""The banner table as HTML."""

from segdash.analysis.banner import Banner
from segdash.figures.markup import render
from segdash.figures.tables import effect_text, lines, p_text, sheets

MARKS = {-2: "▼", -1: "▽", 0: "", 1: "△", 2: "▲"}
HOW_TO_READ = (
    "△ ▽ above or below everyone else (p under 0.05); ▲ ▼ still so after allowing for all the tests. "
    "A letter names a segment that this one is significantly above. The index is 100 × segment / total. "
    "* effective base under 100; ** under 30, not tested. "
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
        marks=MARKS,
        p_text=p_text,
        effect_text=effect_text,
    )
