"""How sure the method is of each respondent's segment, summed up for a gorge plot."""

from dataclasses import dataclass

import numpy as np

from segdash.analysis.study import View

EDGES = np.linspace(0, 1, 21)
SURE = 0.75


@dataclass(frozen=True)
class Gorge:
    shares: np.ndarray
    """(segments, bins): the weighted share of each segment between neighbouring EDGES."""
    sure: np.ndarray
    """(segments,): the share with a certainty of at least SURE."""


def gorge(view: View) -> Gorge | None:
    """None for a method without votes or probabilities."""
    certainty = view.certainty()
    if certainty is None:
        return None
    labels, weights = view.labels(), view.study.weights
    shares, sure = [], []
    for segment in view.segments:
        members = labels == segment.number
        values, portions = np.clip(certainty[members], 0, 1), weights[members] / (weights[members].sum() or 1)
        shares.append(np.histogram(values, EDGES, weights=portions)[0])
        sure.append(portions @ (values >= SURE))
    return Gorge(np.array(shares), np.array(sure))
