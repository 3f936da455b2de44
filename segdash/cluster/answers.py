"""The input of every clustering method."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

Scale = Literal["binary", "nominal", "ordinal", "metric", "count"]


@dataclass(frozen=True)
class Answers:
    """The basis variables of some respondents."""

    values: np.ndarray
    """float64 (respondents, variables). The index of the answer for categories; NaN where missing."""
    scales: tuple[Scale, ...]
    scores: tuple[tuple[float, ...], ...]
    """Per variable, the number that each category stands for. Empty for metric and count variables."""
    weights: np.ndarray
    """float64 (respondents,), positive, with a mean of about 1."""

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: np.ndarray) -> "Answers":
        return replace(self, values=self.values[rows], weights=self.weights[rows])

    def only(self, variable: int) -> "Answers":
        own = slice(variable, variable + 1)
        return Answers(self.values[:, own], self.scales[own], self.scores[own], self.weights)

    def owners(self) -> np.ndarray:
        """The variable behind each of `columns()`."""
        pairs = zip(self.scales, self.scores, strict=True)
        widths = [len(scores) if scale == "nominal" else 1 for scale, scores in pairs]
        return np.repeat(np.arange(len(widths)), widths)

    def columns(self) -> np.ndarray:
        """float32 (respondents, columns) on the scale that profiles are shown on.

        A nominal variable becomes one 0/1 column per category and an ordinal one its scores.
        """
        owners = self.owners()
        columns = self.values.astype(np.float32)
        if len(owners) != len(self.scales):
            columns = np.ascontiguousarray(columns[:, owners])
        for variable, scale in enumerate(self.scales):
            if scale not in ("nominal", "ordinal"):
                continue
            scores = np.array(self.scores[variable])
            coding = np.eye(len(scores)) if scale == "nominal" else scores[:, None]
            coding = np.vstack([coding, np.full(coding.shape[1], np.nan)])
            codes = np.nan_to_num(self.values[:, variable], nan=len(scores)).astype(np.intp)
            columns[:, owners == variable] = coding[codes]
        return columns
