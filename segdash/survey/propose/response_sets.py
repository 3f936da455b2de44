"""Multiple-response sets that list the choices across columns: first mention, second mention…"""

import re

import numpy as np

from segdash.survey.cells import key
from segdash.survey.codebook import Derivation, Variable
from segdash.survey.survey import Survey
from segdash.survey.table import unique_name

_SAMPLE_ROWS = 5000


def mention_variables(survey: Survey) -> tuple[Variable, ...]:
    """The survey's variables, with one yes/no item per answer after each such set."""
    taken = {variable.name for variable in survey.variables}
    added: dict[str, list[Variable]] = {}
    for stem, slots in survey.batteries.items():
        if not _lists_mentions(survey, slots):
            continue
        code = survey.table.columns[slots[0].column].heading.response_set or stem
        added[slots[-1].name] = [
            Variable(
                name=unique_name(f"{code} - {answer}", taken),
                label=f"{stem} - {answer}",
                kind="binary",
                battery=f"{stem} (mentioned)",
                item=answer,
                answers=("No", "Yes"),
                codes=((), (key(answer),)),
                derived=Derivation(step="mention", sources=tuple(slot.name for slot in slots)),
            )
            for answer in slots[0].answers
        ]
    return tuple(new for variable in survey.variables for new in (variable, *added.get(variable.name, ())))


def _lists_mentions(survey: Survey, slots: list[Variable]) -> bool:
    """Files declare grids of ratings as such sets too, but only in a list is no answer ever given twice."""
    if any(slot.kind != "nominal" or slot.answers != slots[0].answers for slot in slots):
        return False
    if any(re.search(r"(?i)\b(rank|rang|pref)", slot.label) for slot in slots):
        return False
    values = np.column_stack([survey.values(slot.name)[:_SAMPLE_ROWS] for slot in slots])
    given = (~np.isnan(values)).sum(axis=1)
    if (given > 1).sum() < (1 if survey.table.columns[slots[0].column].heading.response_set else 20):
        return False
    ranking = (given[given > 0] == len(slots[0].answers)).all()
    return not ranking and (np.diff(np.sort(values), axis=1) == 0).any(axis=1).mean() <= 0.01
