"""A typing tool: every answer earns points for every segment, and the most points win."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from segdash.analysis.typing_tool.design import look_up
from segdash.analysis.typing_tool.logit import probabilities

POINTS_PER_LOGIT = 100
"""Points for answers are whole numbers, so a spreadsheet adds them up to exactly the same totals."""


class Question(BaseModel):
    name: str
    points: tuple[tuple[float, ...], ...]
    """(answers, segments). A question answered with a number has one row: the points per unit."""
    centre: float | None = None
    """For a question answered with a number, the answer that earns no points."""

    def earned(self, values: np.ndarray) -> np.ndarray:
        """(respondents, segments). A blank earns nothing."""
        points = np.array(self.points)
        if self.centre is not None:
            return np.nan_to_num(values - self.centre)[:, None] * points[0]
        return look_up(points, values)


class Tool(BaseModel):
    start: tuple[float, ...]
    """Each segment's points before any answer."""
    questions: tuple[Question, ...]

    def classify(self, answers: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Segments from 1, or 0 where every answer is blank, and probabilities (respondents, segments).

        `answers` has an array per question, as `Survey.values` gives it. A tie goes to the first segment.
        """
        totals = np.array(self.start)
        for question, values in zip(self.questions, answers, strict=True):
            totals = totals + question.earned(values)
        answered = ~np.isnan(answers).all(axis=0)
        return (totals.argmax(axis=1) + 1) * answered, probabilities(totals.T / POINTS_PER_LOGIT).T
