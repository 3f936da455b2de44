"""Respondents are placed in the tree by the centres nearest to them."""

from dataclasses import dataclass

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.bagged.splits import ancestors
from segdash.cluster.compiled import kernel
from segdash.cluster.fitted import Placement
from segdash.cluster.lanes import LANES
from segdash.cluster.nearest import TILE, distance_terms, nearest_centres, to_blocks
from segdash.cluster.space import Points, Space
from segdash.cluster.threads import Report, map_threads, thread_count, unheard

BATCH_CELLS = 100_000
"""The features of a batch stay in a core's own cache while every replicate votes on them."""


@dataclass(frozen=True)
class Ballots:
    votes: np.ndarray
    """int32 (leaves, patterns): the replicates whose nearest centre lies in each leaf."""
    nearest: np.ndarray
    """int (patterns,): the leaf of the nearest centre of all."""

    def merged(self, numbers: np.ndarray) -> "Ballots":
        """With a new number for each leaf, which several may share."""
        votes = np.zeros((numbers.max() + 1, self.votes.shape[1]), np.int32)
        for leaf, number in enumerate(numbers):
            votes[number] += self.votes[leaf]
        return Ballots(votes, numbers[self.nearest])


@dataclass(frozen=True)
class BaggedModel:
    space: Space
    centres: np.ndarray
    """float32 (replicates, centres, axes), NaN for a centre that held nobody."""
    leaf_of: np.ndarray
    """int (replicates, centres)."""
    parents: np.ndarray
    """As in `Splits`. Leaf i is segment i + 1."""
    by_vote: bool

    def place(self, answers: Answers) -> Placement:
        points = self.space.points(answers)
        return self.placement(points, cast_ballots(points, self.centres, self.leaf_of, len(self.parents)))

    def placement(self, points: Points, ballots: Ballots) -> Placement:
        labels, support = follow(ballots, self.parents, self.by_vote)
        shares = (np.arange(len(self.centres) + 1) / len(self.centres)).astype(np.float16)
        return Placement(points.per_respondent(labels), points.per_respondent(shares[support]))


def cast_ballots(
    points: Points,
    centres: np.ndarray,
    leaf_of: np.ndarray,
    leaves: int,
    report: Report = unheard,
) -> Ballots:
    ballots = Ballots(np.empty((leaves, len(points)), np.int32), np.zeros(len(points), np.int64))
    replicates, count, axes = centres.shape
    padded = np.full((replicates, count + -count % TILE, axes), np.nan)
    padded[:, :count] = centres
    terms = distance_terms(padded.reshape(-1, axes), points.gaps).reshape(*padded.shape[:2], -1)
    leaf_of = np.array(leaf_of, np.int64)
    size = (
        min(BATCH_CELLS // points.features.shape[1], len(points) // thread_count()) // LANES * LANES + LANES
    )

    def count_batch(start: int) -> None:
        end = min(start + size, len(points))
        blocks = to_blocks(points.features, np.arange(start, end))
        votes = np.zeros((end - start, leaves), np.int32)
        _count_votes(blocks, terms, leaf_of, votes, ballots.nearest[start:end])
        ballots.votes[:, start:end] = votes.T

    map_threads(count_batch, range(0, len(points), size), report)
    return ballots


@kernel
def _count_votes(
    blocks: np.ndarray, terms: np.ndarray, leaf_of: np.ndarray, votes: np.ndarray, nearest: np.ndarray
) -> None:
    found, least = np.empty((2, len(blocks) * LANES), np.float32), np.full(len(votes), np.inf, np.float32)
    for replicate in range(len(terms)):
        nearest_centres(blocks, terms[replicate], found)
        for row in range(len(votes)):
            leaf = np.uint64(leaf_of[replicate, np.uint32(found[1, row])])
            votes[row, leaf] += 1
            if found[0, row] < least[row]:
                least[row], nearest[row] = found[0, row], leaf


def follow(ballots: Ballots, parents: np.ndarray, by_vote: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each pattern's segment and the votes for it, both (levels, patterns).

    From the root down, a pattern follows the branch with more votes. On a tie, and always in the published
    form, it follows the branch of the nearest centre; where that lies in neither, it stays.
    """
    labels, support = np.empty(ballots.votes.shape, np.uint8), ballots.votes.copy()
    _descend(ballots.nearest, np.array(parents, np.int64), ancestors(parents), by_vote, labels, support)
    return labels, support


@kernel
def _descend(
    nearest: np.ndarray,
    parents: np.ndarray,
    holders: np.ndarray,
    by_vote: bool,
    labels: np.ndarray,
    votes: np.ndarray,
) -> None:
    """Line i of `votes` comes in for leaf i, is summed over its branch, and goes out for level i + 1."""
    for leaf in range(len(parents) - 1, 0, -1):
        parent = parents[leaf]
        for row in range(len(nearest)):
            votes[parent, row] += votes[leaf, row]
    for row in range(len(nearest)):
        own, backing = 0, votes[0, row]
        labels[0, row] = 1
        for leaf in range(1, len(parents)):
            if parents[leaf] == own:
                lead = 2 * votes[leaf, row] - backing if by_vote else 0
                if lead > 0 or (lead == 0 and holders[leaf, nearest[row]] == leaf):
                    own, backing = leaf, votes[leaf, row]
                else:
                    backing -= votes[leaf, row]
            labels[leaf, row], votes[leaf, row] = own + 1, backing
