"""One variable in short: its base, the shape of its answers, and how its cells are read."""

from dataclasses import dataclass

import numpy as np

from segdash.survey.account import shown_code
from segdash.survey.cells import number_text
from segdash.survey.codebook import Variable
from segdash.survey.survey import Survey

_BARS = 14


@dataclass(frozen=True)
class Distribution:
    base: int
    counts: list[int]  # per answer, or per equal step of a number; none for dates, text and ids
    span: str = ""


def distribution(survey: Survey, variable: Variable) -> Distribution:
    """Unweighted, and before the filter."""
    values = survey.values(variable.name)
    values = values[~np.isnan(values)]
    if variable.categorical:
        return Distribution(
            len(values), np.bincount(values.astype(np.intp), minlength=len(variable.answers)).tolist()
        )
    if not variable.analysable or not len(values):
        return Distribution(len(values), [])
    low, high = values.min(), values.max()
    bars = int(high - low) + 1 if high - low < _BARS and (values == values.round()).all() else _BARS
    steps = (values - low) / ((high - low) or 1) * bars
    counts = np.bincount(np.minimum(steps.astype(np.intp), bars - 1), minlength=bars)
    return Distribution(len(values), counts.tolist(), f"{_short(low)} to {_short(high)}")


def coding(survey: Survey, variable: Variable) -> str:
    """The answers in order. For a yes/no item, which cells count as yes."""
    how = variable.derived
    if how and how.step in ("top", "bottom"):
        answers = survey.variable(how.sources[0]).answers
        said = "Yes = " + ", ".join(answers[-how.boxes :] if how.step == "top" else answers[: how.boxes])
    elif variable.kind != "binary":
        return (" < " if variable.kind == "ordinal" else ", ").join(variable.answers)
    elif how:
        said = "Yes = the same answer throughout" if how.step == "straight" else "Yes = mentioned"
    elif variable.tick or variable.separator:
        said = "Yes = ticked"
    else:
        no, yes = (
            ", ".join(shown_code(survey, variable, code) for code in codes) for codes in variable.codes
        )
        if variable.flipped:
            no, yes = yes, no
        return f"Yes = {yes or '(nobody)'}, no = {no or '(nobody)'}" + (
            " (a guess)" if variable.guessed else ""
        )
    return said.replace("Yes = ", "Yes = not: ") if variable.flipped else said


def _short(number: float) -> str:
    return f"{number:,.0f}" if 10_000 <= abs(number) < 1e15 else number_text(float(f"{number:.4g}"))
