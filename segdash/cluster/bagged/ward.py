"""Ward's linkage by chains of nearest neighbours.

SciPy's gives the same tree, but from a table of all distances, and would take as long as all the rest of a
published fit. Here a cluster is its mean and its size.
"""

import numpy as np

from segdash.cluster.compiled import kernel
from segdash.cluster.lanes import LANES, divide, fill, load, multiply_add, spread, store, where_less
from segdash.cluster.nearest import to_blocks


def ward_merges(centres: np.ndarray) -> np.ndarray:
    """(centres - 1, 3): the first three columns of SciPy's table of merges."""
    count = len(centres)
    table = np.column_stack([centres, np.ones(count)]).astype(np.float32)
    merges = _chain_merges(to_blocks(table, np.arange(count)), count)
    order = np.argsort(merges[:, 2], kind="stable")
    numbers = np.append(np.arange(count), count + np.argsort(order))
    return np.column_stack([numbers[merges[order, :2].astype(int)], np.sqrt(2 * merges[order, 2])])


@kernel
def _chain_merges(blocks: np.ndarray, count: int) -> np.ndarray:
    """Two clusters and the cost of each merge, in the order found. The last feature is 1 / size.

    The clusters still to be merged fill the first slots of `blocks`.
    """
    axes, merges = blocks.shape[1] - 1, np.empty((count - 1, 3))
    cluster_in, chain, length = np.empty(count, np.int64), np.empty(count, np.int64), 0
    for slot in range(count):
        cluster_in[slot] = slot
    costs = np.empty((len(blocks) + 2) * LANES, np.float32)
    for step in range(count - 1):
        last = count - step - 1
        if not length:
            chain[0], length = 0, 1
        while True:
            other = _cheapest_partner(blocks, last + 1, chain[length - 1], costs)
            if length > 1 and not costs[other] < costs[chain[length - 2]]:
                break
            # Rounding can lead a chain back to an earlier link; it then goes on from there.
            for link in range(length):
                if chain[link] == other:
                    length = link
                    break
            chain[length] = other
            length += 1
        length -= 2
        kept, gone = min(chain[length], chain[length + 1]), max(chain[length], chain[length + 1])
        cost = np.float64(costs[chain[length]])
        for cluster in (cluster_in[kept], cluster_in[gone]):
            if cluster >= count:
                cost = max(cost, merges[cluster - count, 2])
        merges[step, 0], merges[step, 1], merges[step, 2] = cluster_in[kept], cluster_in[gone], cost

        first, second = blocks[kept // LANES, :, kept % LANES], blocks[gone // LANES, :, gone % LANES]
        pull = first[axes] / (first[axes] + second[axes])
        for axis in range(axes):
            first[axis] += pull * (second[axis] - first[axis])
        first[axes] = pull * second[axes]
        for feature in range(axes + 1):
            second[feature] = blocks[last // LANES, feature, last % LANES]
        cluster_in[kept], cluster_in[gone] = count + step, cluster_in[last]
        for link in range(length):
            if chain[link] == last:
                chain[link] = gone
    return merges


@kernel
def _cheapest_partner(blocks: np.ndarray, count: int, slot: int, costs: np.ndarray) -> int:
    """Fills `costs` with the rise in the sum of squares on merging `slot` with each other slot."""
    axes, home, lane, used = blocks.shape[1] - 1, slot // LANES, slot % LANES, (count - 1) // LANES + 1
    for block in range(used):
        distance = fill(0)
        for axis in range(axes):
            away = multiply_add(load(blocks, (block, axis, 0)), fill(-1), spread(blocks, (home, axis, lane)))
            distance = multiply_add(away, away, distance)
        both = multiply_add(load(blocks, (block, axes, 0)), fill(1), spread(blocks, (home, axes, lane)))
        store(costs, (block * LANES,), divide(distance, both))
    costs[slot] = np.inf
    store(costs, (count,), fill(np.inf))
    least, found = fill(np.inf), fill(0)
    for block in range(used):
        cost = load(costs, (block * LANES,))
        least, found = where_less(cost, least, cost, least), where_less(cost, least, fill(block), found)
    store(costs, (used * LANES,), least)
    store(costs, ((used + 1) * LANES,), found)
    best, lowest = 0, costs[used * LANES]
    for lane in range(LANES):
        if costs[used * LANES + lane] < lowest:
            best, lowest = lane, costs[used * LANES + lane]
    return int(costs[(used + 1) * LANES + best]) * LANES + best
