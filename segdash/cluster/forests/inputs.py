"""Answers as trees can split them: one number for each variable, and none missing."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segdash.cluster.answers import Answers

LARGEST_SAMPLE = 5000


@dataclass(frozen=True)
class Coding:
    ranks: tuple[np.ndarray | None, ...]
    """Per nominal variable, the place of each category on a line."""
    medians: np.ndarray
    """What stands for a missing answer, and is 0 after the coding."""

    @classmethod
    def of(cls, answers: Answers) -> Self:
        step = -(-len(answers) // LARGEST_SAMPLE)
        ranks = _category_ranks(answers.take(np.arange(0, len(answers), step)))
        known = (column[~np.isnan(column)] for column in _ranked(answers.values, ranks).T)
        return cls(ranks, np.array([np.quantile(v, 0.5, method="lower") if len(v) else 0 for v in known]))

    def inputs(self, answers: Answers) -> np.ndarray:
        """float32 (respondents, variables)."""
        return np.nan_to_num(_ranked(answers.values, self.ranks) - self.medians).astype(np.float32, order="C")


def _ranked(values: np.ndarray, ranks: tuple[np.ndarray | None, ...]) -> np.ndarray:
    values = values.copy()
    for column, places in zip(values.T, ranks, strict=True):
        if places is not None:
            known = ~np.isnan(column)
            column[known] = places[column[known].astype(np.intp)]
    return values


def _category_ranks(answers: Answers) -> tuple[np.ndarray | None, ...]:
    """scikit-learn cuts a line in two, so categories whose respondents answer the rest alike go side by side.

    The line is the first axis of the variable's correspondence with all the others.
    """
    if "nominal" not in answers.scales:
        return (None,) * len(answers.scales)
    columns, owners = answers.columns().astype(float), answers.owners()
    weights = answers.weights[:, None] * ~np.isnan(columns)
    columns = np.nan_to_num(columns)
    means = (weights * columns).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-12)
    centred = (columns - means) * np.sqrt(weights)
    nominal = np.array(answers.scales)[owners] == "nominal"
    variances = np.where(nominal, means, np.square(centred).mean(axis=0))
    units = np.sqrt(np.where(variances > 0, variances, np.inf))
    standard = centred / units
    ranks: list[np.ndarray | None] = []
    for variable, scale in enumerate(answers.scales):
        own = owners == variable
        if scale != "nominal" or not own.any():
            ranks.append(None)
            continue
        ties = (standard[:, own].T @ standard)[:, ~own]
        axis = np.linalg.eigh(ties @ ties.T)[1][:, -1] / units[own]
        axis *= np.sign(axis[np.abs(axis).argmax()])
        ranks.append(np.argsort(np.argsort(axis, kind="stable")).astype(float))
    return tuple(ranks)
