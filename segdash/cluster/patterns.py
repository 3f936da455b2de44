"""Respondents who gave the same answers are clustered as one row."""

import numpy as np

from segdash.cluster.compiled import kernel
from segdash.cluster.draws import scramble


def distinct_rows(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each pattern, in the order of the rows, and the pattern of each row.

    Missing answers equal each other. Sorting, as `np.unique` does, is far slower and would make the order of
    the patterns depend on that of the columns.
    """
    slots = np.full(1 << (2 * len(values)).bit_length(), -1, np.int32)
    first, pattern_of = np.empty((2, len(values)), np.int64)
    values = np.require(values, np.float64, ("C", "W"))
    return first[: _number_patterns(values, slots, first, pattern_of)], pattern_of


@kernel
def _bits(value: float) -> np.uint64:
    # Adding zero turns -0.0 into 0.0.
    return np.float64(value + 0.0 if value == value else np.nan).view(np.uint64)


@kernel
def _number_patterns(values: np.ndarray, slots: np.ndarray, first: np.ndarray, pattern_of: np.ndarray) -> int:
    count = 0
    for row in range(len(values)):
        digest = np.uint64(0)
        for column in range(values.shape[1]):
            digest += scramble(_bits(values[row, column]) + np.uint64(column))
        slot = np.int64(digest >> np.uint64(1))
        while True:
            slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] < 0:
                slots[slot], first[count] = count, row
                count += 1
                break
            other, differences = first[slots[slot]], 0
            for column in range(values.shape[1]):
                differences += _bits(values[row, column]) != _bits(values[other, column])
            if not differences:
                break
        pattern_of[row] = slots[slot]
    return count
