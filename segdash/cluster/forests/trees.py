"""Trees grown by scikit-learn and kept as plain arrays, which can be stored without pickle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from segdash.cluster.compiled import kernel

LEAF = -1
MOST_NODES = 1 << 16
BLOCK = 1024


def grow(
    inputs: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    state: np.random.RandomState,
    /,
    **limits: Any,
) -> Any:
    """scikit-learn's `Tree`. On 0/1 targets the squared error is Gini's index, so it serves all scales."""
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    # On a small sample the checks would take as long as the growing.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        tree = DecisionTreeRegressor(random_state=state, **limits)
        return tree.fit(inputs, targets, None if (weights == 1).all() else weights, check_input=False).tree_


@dataclass(frozen=True)
class Trees:
    """The nodes of several trees, one tree after another. Nodes are numbered from 0 within each tree."""

    roots: np.ndarray
    variables: np.ndarray
    """int32 (nodes,): the variable that a node asks about, or LEAF."""
    thresholds: np.ndarray
    children: np.ndarray
    """int32 (nodes, 2): for an answer up to the threshold, and above it."""

    @classmethod
    def of(cls, grown: Sequence[Any], sizes: Sequence[int] | None = None) -> Self:
        """With `sizes`, each tree is cut back to its first so many nodes."""
        sizes = sizes or [tree.node_count for tree in grown]

        def joined(field: str) -> np.ndarray:
            return np.concatenate([getattr(t, field)[:size] for t, size in zip(grown, sizes, strict=True)])

        children = np.column_stack([joined("children_left"), joined("children_right")]).astype(np.int32)
        splits = (children[:, 0] > 0) & (children[:, 0] < np.repeat(sizes, sizes))
        variables = np.where(splits, joined("feature"), LEAF).astype(np.int32)
        return cls(np.cumsum([0, *sizes[:-1]]), variables, joined("threshold"), children)

    @property
    def arrays(self) -> tuple[np.ndarray, ...]:
        return self.roots, self.variables, self.thresholds, self.children

    def leaves(self, inputs: np.ndarray) -> np.ndarray:
        """uint16 (respondents, trees): the node at which each respondent ends."""
        leaves = np.empty((len(inputs), len(self.roots)), np.uint16)
        _descend_all(*self.arrays, inputs, leaves)
        return leaves


@kernel
def _descend_all(
    roots: np.ndarray,
    variables: np.ndarray,
    thresholds: np.ndarray,
    children: np.ndarray,
    inputs: np.ndarray,
    leaves: np.ndarray,
) -> None:
    """Each node parts its respondents in place, which needs no branch that a processor could mispredict."""
    rows, spans = np.empty(BLOCK, np.uint32), np.empty((MOST_NODES, 2), np.uint32)
    # A block of respondents and one tree stay in the cache together.
    for start in range(0, len(inputs), BLOCK):
        size = min(BLOCK, len(inputs) - start)
        for tree, root in enumerate(roots):
            for at in range(size):
                rows[at] = start + at
            spans[0, 0], spans[0, 1] = 0, size
            # Children come after their parent.
            for node in range(root, roots[tree + 1] if tree + 1 < len(roots) else len(variables)):
                first, last = np.uint64(spans[node - root, 0]), np.uint64(spans[node - root, 1])
                if variables[node] == LEAF:
                    for at in range(first, last):
                        leaves[rows[at], tree] = node - root
                    continue
                variable, threshold, middle = np.uint32(variables[node]), thresholds[node], first
                for at in range(first, last):
                    row = rows[at]
                    rows[at], rows[middle] = rows[middle], row
                    middle += np.uint64(inputs[row, variable] <= threshold)
                low, high = children[node, 0], children[node, 1]
                spans[low, 0], spans[low, 1], spans[high, 0], spans[high, 1] = first, middle, middle, last
