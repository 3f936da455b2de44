"""The best two-way split of a branch's centres.

It is 2-means with three changes, each measured on planted segments and real surveys:

- Most of each axis's own variance is left out, so that a split on what several answers share beats a split
  on one item that is merely answered yes and no equally often.
- A centre pays for joining the smaller part, as in a mixture model. Plain 2-means cuts a large segment in
  two sooner than it parts a small one from it.
- Centres near the boundary count towards both means, which smooths away local optima that differ from seed
  to seed.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from segdash.cluster.compiled import kernel
from segdash.cluster.lanes import LANES, fill, load, multiply_add, spread, store, where_less
from segdash.cluster.nearest import to_blocks

OWN_VARIANCE = 0.4
SIZE_PENALTY, SOFTNESS = 0.4, 1.25
"""In units of a typical axis's variance, but limited by the branch's own, so that every branch can split."""
MOST_PENALTY, LEAST_BLUR, LEAST_GAIN = 1.4, 0.01, 0.01
DIRECTIONS, WIDEST = 8, 48
START_DIRECTIONS, START_CUTS = 4, (0.0, -1.2, 1.2)
MOST_STEPS, SETTLED = 60, 1e-6


class Bisection(NamedTuple):
    gain: float
    leaving: np.ndarray
    """bool (centres,), with some of each."""


def bisections(
    deviations: np.ndarray, weights: np.ndarray, variance: float, noise: float
) -> Iterator[Bisection]:
    """The best split, and then, if that will not do, the best without a penalty on the smaller part.

    `deviations` (centres, axes) are from the branch's mean, and `variance` is that of a typical axis.
    As `noise` falls from 1 to 0, all three changes fade: crisp groups need none of them.
    """
    shares = weights / weights.sum()
    scores, spreads = _shared_directions(deviations, shares, noise * (1 - OWN_VARIANCE))
    # In units of the leading direction's spread, float32 serves a branch of any size.
    unit = spreads[0]
    table = np.empty((len(shares), len(spreads) + 1), np.float32)
    table[:, :-1], table[:, -1] = scores / np.sqrt(unit), shares
    blocks = to_blocks(table, np.arange(len(table)))
    blocks[-1, -1, (len(table) - 1) % LANES + 1 :] = 0
    blur = noise * variance / unit
    softness = SOFTNESS * min(max(blur, LEAST_BLUR), 1)

    # A plane holds a factor per direction, then a constant. These starts are sharp cuts across one direction.
    tried = np.arange(min(len(spreads), START_DIRECTIONS))
    starts = np.zeros((len(tried), len(START_CUTS), table.shape[1]), np.float32)
    starts[tried, :, tried] = 10 * np.sqrt(unit / spreads[tried, None])
    starts[..., -1] = np.multiply(-10, START_CUTS)
    gain = None
    for penalty in (min(SIZE_PENALTY * blur, MOST_PENALTY), 0.0):
        planes = starts.reshape(-1, table.shape[1]).copy()
        gains = _soft_two_means(blocks, planes, penalty, softness)
        # The second split keeps the gain of the first, or it would jump the queue of branches.
        gain = max(gains.max(), LEAST_GAIN) * unit * weights.sum() if gain is None else gain
        plane = planes[gains.argmax()]
        leaving = scores @ (plane[:-1] / np.sqrt(unit)) + plane[-1] > 0
        if leaving.any() and not leaving.all():
            yield Bisection(gain, leaving)
        elif not penalty:
            yield Bisection(gain, scores[:, 0] > 0)


def _shared_directions(
    deviations: np.ndarray, shares: np.ndarray, cut: float
) -> tuple[np.ndarray, np.ndarray]:
    """Scores (centres, directions) and their variances, largest first, less `cut` of each axis's own."""
    own = cut * np.einsum("i,ij,ij->j", shares, deviations, deviations)
    if len(own) > WIDEST:
        # The leading directions of a wide table lie in the span that a few power iterations find.
        basis = np.random.default_rng(0).standard_normal((len(own), WIDEST))
        for _ in range(2):
            basis = np.linalg.qr(deviations.T @ (deviations @ basis * shares[:, None]))[0]
        deviations, excess = deviations @ basis, (basis.T * own) @ basis
    else:
        excess = np.diag(own)
    covariance = (deviations.T * shares) @ deviations
    spreads, directions = np.linalg.eigh(covariance - excess)
    kept = np.flatnonzero(spreads > 1e-6 * spreads[-1])[::-1][:DIRECTIONS]
    spreads, directions = spreads[kept], directions[:, kept]
    # The sign of an eigenvector is arbitrary.
    directions *= np.sign(directions[np.abs(directions).argmax(0), np.arange(len(kept))])
    scales = np.sqrt(spreads / (covariance @ directions * directions).sum(0))
    return deviations @ (directions * scales), spreads


@kernel
def _soft_two_means(blocks: np.ndarray, planes: np.ndarray, penalty: float, softness: float) -> np.ndarray:
    """Improve each plane in turn, and return their gains. The last feature of `blocks` is a centre's share.

    A centre belongs to the second part by r = 1/2 + its score on the plane, kept within 0 and 1. The steps
    climb the mean of: -squared distance + penalty × log(share of its part) + softness × r (1 - r).
    """
    directions = blocks.shape[1] - 1
    lanes, sums = np.empty((directions + 2, LANES), np.float32), np.empty(directions + 2)
    gains, zero, one = np.empty(len(planes)), fill(0), fill(1)
    for start in range(len(planes)):
        gain = -np.inf
        for _ in range(MOST_STEPS):
            for line in range(len(lanes)):
                store(lanes, (line, 0), zero)
            for block in range(len(blocks)):
                part = multiply_add(spread(planes, (start, directions)), one, fill(0.5))
                for line in range(directions):
                    part = multiply_add(load(blocks, (block, line, 0)), spread(planes, (start, line)), part)
                part = where_less(part, zero, zero, where_less(part, one, part, one))
                pull = multiply_add(part, load(blocks, (block, directions, 0)), zero)
                for line in range(directions):
                    store(
                        lanes,
                        (line, 0),
                        multiply_add(load(blocks, (block, line, 0)), pull, load(lanes, (line, 0))),
                    )
                store(lanes, (directions, 0), multiply_add(pull, one, load(lanes, (directions, 0))))
                store(lanes, (directions + 1, 0), multiply_add(pull, part, load(lanes, (directions + 1, 0))))
            for line in range(len(lanes)):
                sums[line] = 0
            for lane in range(LANES):
                for line in range(len(lanes)):
                    sums[line] += lanes[line, lane]
            second = sums[directions]
            first = 1 - second
            if min(first, second) < 1e-6:
                gain = -np.inf
                break
            # The whole has its mean at 0, so the means of the parts are -sums / first and sums / second.
            square = 0.0
            for line in range(directions):
                square += sums[line] ** 2
                planes[start, line] = sums[line] / (first * second * softness)
            constant = square / first**2 - square / second**2 + penalty * np.log(second / first)
            planes[start, directions] = constant / (2 * softness)
            entropy = -first * np.log(first) - second * np.log(second)
            before = gain
            gain = square / (first * second) - penalty * entropy + softness * (second - sums[directions + 1])
            if gain - before < SETTLED:
                break
        gains[start] = gain
    return gains
