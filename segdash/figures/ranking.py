"""The variables that separate the segments most, as bars."""

from collections.abc import Sequence

from segdash.analysis.ranking import Ranked
from segdash.figures import base
from segdash.figures.base import Figure
from segdash.figures.box_canvas import BoxCanvas
from segdash.figures.formats import effect_text, p_text
from segdash.survey.codebook import Variable

MOST_RANKED = 40
LONGEST_WHOLE_LABEL = 64
SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def ranking_chart(
    ranked: Sequence[Ranked], width: int = 640, large: bool = False, most: int = MOST_RANKED, title: str = ""
) -> Figure:
    """Items with a long stem point to it in a footnote. A bar's customdata is its variable's name."""
    canvas, shown = BoxCanvas(width, large), ranked[:most]
    variables = [entry.crosstab.variable for entry in shown]
    stems = dict.fromkeys(v.battery for v in variables if v.battery and _is_long(v))
    notes = {stem: str(at).translate(SUPERSCRIPT) for at, stem in enumerate(stems, start=1)}
    labels = 0.46 * width
    room = width - labels - 12.5 * canvas.em
    longest = max([0.5, *(r.crosstab.effect for r in shown)])
    top = canvas.paragraph(title, 0, 0, width, bold=True) if title else 0.0
    for entry in shown:
        table, variable = entry.crosstab, entry.crosstab.variable
        note = notes.get(variable.battery or "")
        label = f"{variable.item}\u00a0{note}" if note else variable.label
        height = canvas.paragraph(label, labels - 6, top, labels - 6, "left")
        middle, length = top + height / 2, max(room * table.effect / longest, 1)
        colour = base.ACCENT if table.circular or table.significant else base.PLAIN_BAR
        hover = f"{base.wrap(variable.label, 60)}<br>Base: {table.respondents[0]:,}"
        hover += f"<br>Holm p: {p_text(table.p_holm)}" if table.test else ""
        canvas.area(labels, middle - 0.5 * canvas.em, length, canvas.em, colour, variable.name, hover)
        canvas.text(labels + length + 4, middle, f"<b>{effect_text(table.effect)}</b> {_remark(entry)}")
        top += height
    top += canvas.em / 2
    footnotes = [f"{note} {stem}" for stem, note in notes.items()]
    if len(ranked) > most:
        footnotes.insert(0, f"The strongest {most} of {len(ranked):,} variables.")
    for footnote in footnotes:
        top += canvas.paragraph(footnote, 0, top, width, colour=base.MUTED) - 0.3 * canvas.em
    return canvas.figure(top + canvas.em / 2)


def _is_long(variable: Variable) -> bool:
    """Or does not say which battery it is from."""
    return len(variable.label) > LONGEST_WHOLE_LABEL or variable.label == variable.item


def _remark(entry: Ranked) -> str:
    if entry.crosstab.test:
        return "" if entry.crosstab.significant else " not significant"
    if len(entry.marks) > 1:
        return f" marks {len(entry.marks)} segments"
    return f" marks segment {entry.marks[0]}" if entry.marks else ""
