"""The published tree: agglomerative, on Euclidean distances between the centres."""

import numpy as np

from segdash.cluster.bagged.splits import Splits
from segdash.cluster.bagged.ward import ward_merges
from segdash.cluster.options import Linkage


def merge_centres(centres: np.ndarray, linkage: Linkage) -> np.ndarray:
    """A table of merges in SciPy's form. Ward's heights are those of R's `ward.D2`."""
    if linkage == "ward" or len(centres) < 2:
        return ward_merges(centres)
    from scipy.cluster import hierarchy

    return hierarchy.linkage(centres, linkage)


def top_splits(merges: np.ndarray, leaves: int) -> Splits:
    """The last merges, undone from the root down. Equal centres are never parted."""
    count = len(merges) + 1
    heights = np.append(merges[::-1, 2], 0.0)
    leaves = min(leaves, 1 + int(np.count_nonzero(heights > 1e-6 * heights[0])))
    leaf_of, parents = [0] * (2 * count - 1), [0]
    for step, (first, second) in enumerate(merges[::-1, :2].astype(int).tolist(), 1):
        leaf_of[first] = leaf_of[second] = leaf_of[-step]
        if step < leaves:
            parents.append(leaf_of[-step])
            leaf_of[second] = step
    return Splits(np.array(leaf_of[:count]), np.array(parents), heights[:leaves])
