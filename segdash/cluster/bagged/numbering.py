"""From a tree over centres to segments of respondents."""

import numpy as np

from segdash.cluster.bagged.splits import Splits, ancestors
from segdash.cluster.bagged.votes import Ballots, follow


def settle(
    splits: Splits, ballots: Ballots, centres: np.ndarray, weights: np.ndarray, by_vote: bool, leaves: int
) -> tuple[Splits, Ballots]:
    """At most `leaves` leaves, none without respondents, where the larger part of a split keeps its number.

    Each change can move a few tied respondents, so the sizes are counted again after it.
    """
    while True:
        labels = follow(ballots, splits.parents, by_vote)[0][-1]
        sizes = np.bincount(labels, weights, len(splits) + 1)[1:]
        if not sizes.all():
            numbers, parents, heights = _without(splits, centres, int(sizes.argmin()))
        elif len(splits) > leaves:
            numbers = ancestors(splits.parents)[leaves - 1]
            parents, heights = splits.parents[:leaves], splits.heights[:leaves]
        else:
            first_members = np.unique(labels, return_index=True)[1]
            (numbers, parents), heights = _larger_first(splits.parents, sizes, first_members), splits.heights
            if (numbers == np.arange(len(splits))).all():
                return splits, ballots
        splits, ballots = Splits(numbers[splits.leaf_of], parents, heights), ballots.merged(numbers)


def _without(splits: Splits, centres: np.ndarray, empty: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Undo the split that made a leaf. Its centres join the nearest leaf on the other side."""
    parents = splits.parents
    split = max([empty, *np.flatnonzero(parents == empty)])
    other = parents[split] if split == empty else split
    choices = np.flatnonzero(ancestors(parents)[split] == other)
    means = np.array([centres[splits.leaf_of == leaf].mean(0) for leaf in (empty, *choices)])
    numbers = np.arange(len(splits)) - (np.arange(len(splits)) > split)
    numbers[split] = numbers[parents[split]]
    parents = np.delete(numbers[parents], split)
    numbers[empty] = numbers[choices[np.square(means[1:] - means[0]).sum(1).argmin()]]
    return numbers, parents, np.delete(splits.heights, split - 1)


def _larger_first(
    parents: np.ndarray, sizes: np.ndarray, first_members: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each leaf's new number, and the new parents. Of two equal parts, that with the first member stays."""
    ranks = list(zip(sizes.tolist(), (-first_members).tolist(), strict=True))
    turned = np.zeros(len(parents), bool)
    for leaf in range(len(parents) - 1, 0, -1):
        leaving, staying = ranks[leaf], ranks[parents[leaf]]
        turned[leaf] = leaving > staying
        ranks[parents[leaf]] = (leaving[0] + staying[0], max(leaving[1], staying[1]))
    numbers, new_parents = np.arange(len(parents)), parents.copy()
    for leaf in range(1, len(parents)):
        new_parents[leaf] = numbers[parents[leaf]]
        if turned[leaf]:
            numbers[leaf], numbers[parents[leaf]] = numbers[parents[leaf]], leaf
    return numbers, new_parents
