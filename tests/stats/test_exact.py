import numpy as np
import pytest
from scipy import stats

from segdash.stats.contingency import is_sparse
from segdash.stats.exact import fisher_sparse, monte_carlo


def test_fisher_agrees_with_scipy():
    random = np.random.default_rng(0)
    tables = random.integers(0, [6, 300, 6, 300], (60, 4)) + np.array([0, 1, 1, 0])
    tables = np.vstack([tables, tables[:, ::-1], [[3, 1, 1, 3], [2, 2, 2, 2], [30, 0, 0, 900]]]).astype(float)
    expected = [stats.fisher_exact(table.reshape(2, 2)).pvalue for table in tables]
    assert fisher_sparse(*tables.T) == pytest.approx(expected, rel=1e-6, abs=0)


def test_monte_carlo_gives_the_same_p_value_every_time():
    table = np.array([[5, 1, 1], [1, 4, 2], [1, 1, 4]])
    assert monte_carlo(table, 500) == monte_carlo(table, 500)


def test_monte_carlo_reaches_far_below_one_over_its_draws():
    # R's fisher.test gives 7.5e-10.
    table = np.array([[12, 1, 0], [1, 9, 2], [0, 1, 10], [1, 0, 2]])
    assert 7.5e-11 < monte_carlo(table, 2000) < 7.5e-8


def test_cochrans_rule_ignores_empty_rows():
    tables = np.array([[[20, 20], [20, 20], [0, 0]], [[20, 20], [20, 20], [2, 3]]], float)
    assert is_sparse(tables).tolist() == [False, True]
