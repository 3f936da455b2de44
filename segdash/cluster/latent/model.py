"""Fitted latent classes, which give any respondent a probability of each."""

from dataclasses import dataclass

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.fitted import Placement
from segdash.cluster.latent.design import feature_matrix, posterior
from segdash.cluster.latent.families import Family

BLOCK = 4096


@dataclass(frozen=True)
class LatentClasses:
    families: tuple[Family, ...]
    coefficients: tuple[np.ndarray, ...]
    """Per level, (classes, features), in the order of the segments' numbers."""

    def probabilities(self, answers: Answers, row: int) -> np.ndarray:
        """(respondents, classes) at one row of the levels."""
        blocks = (answers.values[start : start + BLOCK] for start in range(0, len(answers), BLOCK))
        return np.hstack([self.shares(feature_matrix(self.families, block), row) for block in blocks]).T

    def shares(self, features: np.ndarray, row: int) -> np.ndarray:
        odds, total, _ = posterior(self.coefficients[row][None], features)
        return odds[0] / total

    def place(self, answers: Answers) -> Placement:
        shape = (len(self.coefficients), len(answers))
        labels, certainty = np.empty(shape, np.uint8), np.empty(shape, np.float16)
        for start in range(0, len(answers), BLOCK):
            block = slice(start, start + BLOCK)
            features = feature_matrix(self.families, answers.values[block])
            for row in range(shape[0]):
                shares = self.shares(features, row)
                labels[row, block], certainty[row, block] = shares.argmax(axis=0) + 1, shares.max(axis=0)
        silent = np.isnan(answers.values).all(axis=1)
        labels[:, silent], certainty[:, silent] = 0, np.nan
        return Placement(labels, certainty)
