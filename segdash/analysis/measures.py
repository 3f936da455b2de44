"""The figures that sum up a variable: the rows of the banner, and the axes of the targeting chart."""

from dataclasses import dataclass
from typing import Literal

from segdash.analysis.study import Study
from segdash.analysis.tallies import described_variables
from segdash.survey.codebook import Variable

Statistic = Literal["share", "box", "mean", "median"]
FEWEST_ANSWERS_FOR_BOXES = 4


@dataclass(frozen=True)
class Measure:
    variable: Variable
    position: int
    """Of the variable in the tally."""
    statistic: Statistic
    label: str
    """Within its question: an answer, "Top 2: …", "Mean" or "Median"."""
    answers: range = range(0)
    """Those that a share or a box counts."""

    @property
    def is_share(self) -> bool:
        return bool(self.answers)

    @property
    def key(self) -> str:
        return f"{self.statistic}:{self.answers.start}:{self.variable.name}"

    @property
    def title(self) -> str:
        """The measure with its question."""
        if self.variable.kind == "binary" and self.variable.battery:
            return self.variable.label
        return self.with_question(self.label)

    def with_question(self, answer: str) -> str:
        question = self.variable.label
        return f"{question}{'' if question.endswith(('?', ':')) else ':'} {answer}"


def study_measures(study: Study) -> tuple[Measure, ...]:
    variables = described_variables(study)
    return tuple(measure for at, variable in enumerate(variables) for measure in _measures(variable, at))


def _measures(variable: Variable, position: int) -> list[Measure]:
    if not variable.categorical:
        return [Measure(variable, position, "mean", "Mean"), Measure(variable, position, "median", "Median")]
    answers = variable.answers
    shown = range(1 if variable.kind == "binary" else 0, len(answers))
    measures = [Measure(variable, position, "share", answers[at], range(at, at + 1)) for at in shown]
    if variable.kind != "ordinal" or not answers:
        return measures
    if len(answers) >= FEWEST_ANSWERS_FOR_BOXES:
        # The answers are named, since the end of a scale is not always its favourable side.
        for end, first in (("Top", len(answers) - 2), ("Bottom", 0)):
            label = f"{end} 2: {answers[first]} + {answers[first + 1]}"
            measures.append(Measure(variable, position, "box", label, range(first, first + 2)))
    scale = f"Mean score ({variable.scores[0]:g} to {variable.scores[-1]:g})"
    return [*measures, Measure(variable, position, "mean", scale)]
