import numpy as np
import pytest

from segdash.stats.quantiles import QUANTILES, group_quantiles


@pytest.mark.parametrize("size", [1, 2, 7, 40, 1001])
def test_weights_act_as_repeated_rows_in_every_group(size):
    random = np.random.default_rng(size)
    values = np.sort(random.normal(size=size).round(1))
    repeats, cells = random.integers(1, 4, size), random.integers(0, 3, size)
    membership = np.array([[1, 1, 1, 0], [1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 1]], float)
    found = group_quantiles(values, repeats / 3, cells, membership)
    for group, quantiles in zip(membership, found, strict=True):
        members = np.repeat(values, repeats * group[cells].astype(int))
        expected = np.quantile(members, QUANTILES, method="averaged_inverted_cdf") if len(members) else np.nan
        np.testing.assert_allclose(quantiles, expected)
