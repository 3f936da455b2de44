"""How a tool's question is put to a person, and how their answer may be spelt."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from segdash.analysis.typing_tool.tool import Tool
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

    variable: Variable
    """The one whose wording is put."""
    choices: dict[str, float]
    """Empty for a question that is answered with a number."""
    spellings: dict[str, float]
    """The choices, and what stands for them or for no answer in the survey's file, a blank included."""

    @property
    def wording(self) -> str:
        """Without the stem of its battery."""
        return self.variable.item if self.variable.battery else self.variable.label

    def value_of(self, answer: str | float | None) -> float:
        """Of a choice, a number, or None for a blank."""
        if answer is None or isinstance(answer, str):
            return self.spellings.get(answer or "", np.nan)
        return np.nan if self.choices else self.spellings.get(number_text(answer), answer)


def by_stem(asked: Sequence[Asked]) -> list[tuple[str, list[int]]]:
    """Runs of positions under their shared stem, which is empty only where no question has one."""
    other = "Other questions" if any(question.variable.battery for question in asked) else ""
    runs = groupby(range(len(asked)), lambda at: asked[at].variable.battery or other)
    return [(stem, list(run)) for stem, run in runs]


def questionnaire(survey: Survey, tool: Tool) -> tuple[Tool, list[Asked]]:
    """The tool and its questions in the order of asking, with the items of a battery together."""
    asked = [ask(survey, question.name) for question in tool.questions]
    stems = [question.variable.battery or at for at, question in enumerate(asked)]
    order = sorted(range(len(asked)), key=lambda at: stems.index(stems[at]))
    return Tool(start=tool.start, questions=tuple(tool.questions[at] for at in order)), [
        asked[at] for at in order
    ]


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
        return Asked(original.variable, choices, spellings)

    choices = {answer: float(at) for at, answer in enumerate(variable.answers)}
    absent = dict.fromkeys((*sorted(BLANKS), *variable.missing), np.nan)
    in_file = {} if variable.derived or variable.separator else _in_file(survey, variable)
    folded = {text.casefold(): value for text, value in choices.items()}
    # Where a code reads like the label of another answer, codes cannot be told from labels.
    if any(folded.get(text.casefold(), value) != value for text, value in in_file.items()):
        in_file = {}
    blank = {"": 0.0} if variable.tick else {}
    return Asked(variable, choices, absent | in_file | blank | choices)


def _in_file(survey: Survey, variable: Variable) -> dict[str, float]:
    column = survey.table.columns[variable.column]
    values = decode(Column(column.heading, column.values, np.arange(len(column.values))), variable)
    shown = np.flatnonzero(np.isnan(values) | variable.categorical)
    codes = {code: float(at) for at, codes in enumerate(variable.codes) for code in codes}
    labels = {
        label: np.nan for code, label in column.heading.value_labels.items() if code in variable.missing
    }
    return codes | labels | dict(zip(column.texts(shown), values[shown].tolist(), strict=True))
