"""The published tree: agglomerative, on Euclidean distances between the centres."""

import numpy as np

from segdash.cluster.bagged.splits import Splits
from segdash.cluster.options import Linkage


def merge_centres(centres: np.ndarray, linkage: Linkage) -> np.ndarray:
    """SciPy's table of merges. Its Ward is R's `ward.D2`."""
    from scipy.cluster import hierarchy

    return hierarchy.linkage(centres, linkage) if len(centres) > 1 else np.empty((0, 4))


def top_splits(merges: np.ndarray, leaves: int) -> Splits:
    """The last merges, undone from the root down. Equal centres are never parted."""
    count = len(merges) + 1
    heights = np.append(merges[::-1, 2], 0.0)
    leaves = min(leaves, 1 + np.count_nonzero(heights > 1e-6 * heights[0]))
    leaf_of, parents = [0] * (2 * count - 1), [0]
    for step, (first, second) in enumerate(merges[::-1, :2].astype(int).tolist(), 1):
        leaf_of[first] = leaf_of[second] = leaf_of[-step]
        if step < leaves:
            parents.append(leaf_of[-step])
            leaf_of[second] = step
    return Splits(np.array(leaf_of[:count]), np.array(parents), heights[:leaves])
