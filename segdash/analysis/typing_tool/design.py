"""Answers as the centred columns of a regression, in which a blank is zero: the average answer."""

from dataclasses import dataclass

import numpy as np

from segdash.survey.codebook import Variable

# A rating enters as a straight line over its scores, plus a column per answer on this smaller scale, so
# that the penalty lets the line bend only on good evidence.
BEND = 0.25


@dataclass(frozen=True)
class Coding:
    """How one question becomes columns."""

    table: np.ndarray | None
    """(columns, answers) for a question with answers to choose from."""
    centre: float = 0.0
    spread: float = 1.0

    @property
    def width(self) -> int:
        return 1 if self.table is None else len(self.table)

    def columns(self, values: np.ndarray) -> np.ndarray:
        if self.table is None:
            return np.nan_to_num((values - self.centre) / self.spread)[None]
        return look_up(self.table.T, values).T


def look_up(table: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The row of each answer, and zeros for a blank."""
    with_blank = np.concatenate([table, np.zeros((1, table.shape[1]))])
    return with_blank.take(np.fmin(values, len(table)).astype(np.intp), axis=0)


def learn_coding(variable: Variable, values: np.ndarray, weights: np.ndarray) -> Coding:
    answered = ~np.isnan(values)
    values, weights = values[answered], weights[answered] / (weights[answered].sum() or 1)
    if not variable.answers:
        return Coding(None, *_centre_and_spread(values, weights))
    shares = np.bincount(values.astype(np.intp), weights, len(variable.answers))
    indicators = np.eye(len(shares)) - shares[:, None]
    if variable.kind == "binary":
        return Coding(2 * indicators[1:])
    if variable.kind == "nominal":
        return Coding(2 * indicators)
    scores = np.array(variable.scores, float)
    centre, spread = _centre_and_spread(scores, shares)
    return Coding(np.vstack([(scores - centre) / spread, BEND * indicators]))


def _centre_and_spread(values: np.ndarray, shares: np.ndarray) -> tuple[float, float]:
    centre = float(shares @ values)
    spread = float(np.sqrt(shares @ (values - centre) ** 2))
    return centre, spread if spread > 1e-9 * abs(centre) else 1.0
