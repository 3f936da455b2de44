"""Forward selection: add the question that most improves the prediction, and refit."""

from collections.abc import Iterator, Sequence

import numpy as np

from segdash.analysis.typing_tool.design import Coding, learn_coding
from segdash.analysis.typing_tool.logit import RIDGE, fit_logit, probabilities
from segdash.analysis.typing_tool.tool import POINTS_PER_LOGIT, Question, Tool
from segdash.survey.codebook import Variable

BLOCK_CELLS = 100_000
"""Of the candidates at a time, so that a thousand questions need no second copy."""


def grow_tools(
    variables: Sequence[Variable], values: np.ndarray, members: np.ndarray, forced: int
) -> Iterator[Tool]:
    """Tools of one question, two, and so on, starting with the first `forced` variables.

    `values` is (variables, respondents). `members` (segments, respondents) holds each respondent's weight
    in the row of their segment.
    """
    weights = members.sum(axis=0)
    codings = [learn_coding(variable, row, weights) for variable, row in zip(variables, values, strict=True)]
    widths = [coding.width for coding in codings]
    owners, candidates = np.repeat(np.arange(len(codings)), widths), np.empty((sum(widths), len(weights)))
    blocks = np.split(candidates, np.cumsum(widths)[:-1])
    for block, coding, row in zip(blocks, codings, values, strict=True):
        block[:] = coding.columns(row)

    chosen: list[int] = []
    columns = np.ones((1, len(weights)))
    coefficients = np.log(members.sum(axis=1, keepdims=True) + 1e-3)
    patterns = np.zeros(len(weights), np.intp)
    while len(chosen) < len(variables):
        best = len(chosen)
        if best >= forced:
            gains = np.bincount(owners, _gains(candidates, columns, coefficients, members))
            gains[chosen] = -np.inf
            best = int(gains.argmax())
        chosen.append(best)
        columns = np.vstack([columns, blocks[best]])

        # Respondents with the same answers so far are one case to the regression.
        answers = np.unique(values[best], return_inverse=True)[1]
        _, first, patterns = np.unique(
            patterns * len(weights) + answers, return_index=True, return_inverse=True
        )
        counts = np.array([np.bincount(patterns, row) for row in members])
        start = np.hstack([coefficients, np.zeros((len(members), widths[best]))])
        coefficients = fit_logit(np.ascontiguousarray(columns[:, first]), counts, start)
        yield _tool([(variables[at], codings[at]) for at in chosen], coefficients)


def _gains(
    candidates: np.ndarray, columns: np.ndarray, coefficients: np.ndarray, members: np.ndarray
) -> np.ndarray:
    """Rao's score statistic of each candidate column, less what chance alone would give it."""
    weights = members.sum(axis=0)
    shares = probabilities(coefficients @ columns)
    doubt = shares * (1 - shares) * weights
    # Only the part of a column that the chosen ones cannot predict is news.
    weighted = columns * doubt.sum(axis=0)
    gram = weighted @ columns.T + 1e-6 * np.eye(len(columns))
    predicted, residuals = np.linalg.solve(gram, weighted @ candidates.T).T, members - shares * weights
    slope, curvature = np.empty((2, len(candidates), len(members)))
    step = max(BLOCK_CELLS // len(weights), 32)
    for part in (slice(start, start + step) for start in range(0, len(candidates), step)):
        news = predicted[part] @ columns
        np.subtract(candidates[part], news, out=news)
        slope[part] = news @ residuals.T
        curvature[part] = np.square(news, out=news) @ doubt.T
    return ((slope**2 - curvature) / (curvature + RIDGE)).sum(axis=1)


def _tool(chosen: Sequence[tuple[Variable, Coding]], coefficients: np.ndarray) -> Tool:
    points = POINTS_PER_LOGIT * (coefficients - coefficients.mean(axis=0))
    questions, at = [], 1
    for variable, coding in chosen:
        if coding.table is None:
            per_unit = tuple(float(f"{slope:.5g}") for slope in points[:, at] / coding.spread)
            centre = round(coding.centre, 3 - int(np.log10(coding.spread)))
            questions.append(Question(name=variable.name, points=(per_unit,), centre=centre))
            at += 1
        else:
            earned = points[:, at : at + len(coding.table)] @ coding.table
            questions.append(Question(name=variable.name, points=(earned.T.round() + 0.0).tolist()))
            at += len(coding.table)
    return Tool(start=(points[:, 0].round() + 0.0).tolist(), questions=tuple(questions))
