"""Marbac and Sedki's maximum integrated complete-data likelihood."""

import numpy as np
from scipy.special import gammaln

from segdash.cluster.latent.design import Design
from segdash.cluster.latent.families import JEFFREYS

MOST_TURNS = 12


def climb(
    design: Design, coefficients: np.ndarray, least: np.ndarray, most: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Maximise by turns over the partition and the variables, from each run's likeliest classes.

    The variables in `least` stay, and only those in `most` may join. Returns each run's criterion, as a log,
    less the families' constants, and its variables. A turn may not empty a class: that is another level.
    """
    alone = design.evidence(design.totals[None, None])
    best, chosen = np.full(len(coefficients), -np.inf), np.zeros((len(coefficients), design.variables), bool)
    occupied = np.zeros(len(coefficients), int)
    for _ in range(MOST_TURNS):
        sums, _ = design.expect(coefficients, hard=True)
        gains, sizes = design.evidence(sums) - alone, sums[..., 0].astype(float)
        kept = least | (most & (gains > 0))
        value = alone.sum() + (gains * kept).sum(axis=1) + _partition_evidence(sizes)
        better = (value > best + 0.01) & ((sizes > 0).sum(axis=1) >= occupied)
        if not better.any():
            break
        best[better], chosen[better], occupied[better] = (
            value[better],
            kept[better],
            (sizes[better] > 0).sum(1),
        )
        coefficients = design.restrict(design.maximise(sums, JEFFREYS), kept)
    return best, chosen


def _partition_evidence(sizes: np.ndarray) -> np.ndarray:
    prior = JEFFREYS * sizes.shape[1]
    classes = (gammaln(sizes + JEFFREYS) - gammaln(JEFFREYS)).sum(axis=1)
    return classes + gammaln(prior) - gammaln(sizes.sum(axis=1) + prior)
