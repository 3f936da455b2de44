"""How a tool's question is put to a person, and how their answer may be spelt."""

from dataclasses import dataclass

import numpy as np

from segdash.survey.cells import BLANKS, number_text
from segdash.survey.codebook import Variable
from segdash.survey.decode import decode
from segdash.survey.derive import derive, recode
from segdash.survey.survey import Survey
from segdash.survey.table import Column

_RECODES = ("top", "bottom", "reverse", "merge")


@dataclass(frozen=True)
class Asked:
    """Texts map to the value of the tool's variable, which is NaN for no answer."""

    label: str
    choices: dict[str, float]
    """Empty for a question that is answered with a number."""
    spellings: dict[str, float]
    """The choices, and what stands for them or for no answer in the survey's file, a blank included."""

    def value_of(self, answer: str | float | None) -> float:
        """Of a choice, a number, or None for a blank."""
        if answer is None or isinstance(answer, str):
            return self.spellings.get(answer or "", np.nan)
        return np.nan if self.choices else self.spellings.get(number_text(answer), answer)


def ask(survey: Survey, name: str) -> Asked:
    """A recoded rating is asked in its original form."""
    variable = survey.variable(name)
    if variable.derived and variable.derived.step in _RECODES:
        source = survey.variable(variable.derived.sources[0])
        recoded = derive(variable, lambda _: (source, np.arange(len(source.answers), dtype=float)))
        original = ask(survey, source.name)
        choices, spellings = (
            dict(zip(texts, recode(np.array(list(texts.values())), recoded).tolist(), strict=True))
            for texts in (original.choices, original.spellings)
        )
        return Asked(original.label, choices, spellings)

    choices = {answer: float(at) for at, answer in enumerate(variable.answers)}
    absent = dict.fromkeys((*sorted(BLANKS), *variable.missing), np.nan)
    in_file = {} if variable.derived or variable.separator else _in_file(survey, variable)
    folded = {text.casefold(): value for text, value in choices.items()}
    # Where a code reads like the label of another answer, codes cannot be told from labels.
    if any(folded.get(text.casefold(), value) != value for text, value in in_file.items()):
        in_file = {}
    blank = {"": 0.0} if variable.tick else {}
    return Asked(variable.label, choices, absent | in_file | blank | choices)


def _in_file(survey: Survey, variable: Variable) -> dict[str, float]:
    column = survey.table.columns[variable.column]
    values = decode(Column(column.heading, column.values, np.arange(len(column.values))), variable)
    shown = np.flatnonzero(np.isnan(values) | variable.categorical)
    codes = {code: float(at) for at, codes in enumerate(variable.codes) for code in codes}
    labels = {
        label: np.nan for code, label in column.heading.value_labels.items() if code in variable.missing
    }
    return codes | labels | dict(zip(column.texts(shown), values[shown].tolist(), strict=True))
