"""Trees grown by scikit-learn and kept as plain arrays, which can be stored without pickle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from segdash.cluster.compiled import kernel

LEAF = -1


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
    # A block of respondents and one tree stay in the cache together.
    for start in range(0, len(inputs), 256):
        for tree, root in enumerate(roots):
            for row in range(start, min(start + 256, len(inputs))):
                node = root
                while variables[node] != LEAF:
                    node = root + children[node, int(inputs[row, variables[node]] > thresholds[node])]
                leaves[row, tree] = node - root
