from dataclasses import replace

import numpy as np
import pytest

from segdash.cluster import space as space_module
from segdash.cluster.patterns import distinct_rows
from segdash.cluster.space import fit_space
from segdash.errors import InputError
from tests.cluster.bagged.samples import mixed, yes_no


def test_patterns_come_in_the_order_of_the_rows_and_missing_answers_are_equal():
    values = np.array([[1, np.nan], [0.0, 2], [1, -np.nan], [-0.0, 2], [2, 0]])
    first, pattern_of = distinct_rows(values)
    assert first.tolist() == [0, 1, 4]
    assert pattern_of.tolist() == [0, 1, 0, 1, 2]


def test_patterns_are_those_of_numpy():
    values = np.random.default_rng(0).integers(3, size=(5000, 7)).astype(float)
    first, pattern_of = distinct_rows(values)
    assert first.tolist() == sorted(np.unique(values, axis=0, return_index=True)[1])
    assert (values[first][pattern_of] == values).all()


def test_yes_no_items_keep_their_unit_also_beside_a_constant_rating():
    items = np.random.default_rng(0).random((200, 3)) < [0.05, 0.5, 0.7]
    answers = replace(
        yes_no(np.column_stack([items, np.ones(200)])),
        scales=("binary",) * 3 + ("metric",),
        scores=((0.0, 1.0),) * 3 + ((),),
    )
    assert np.ptp(fit_space(answers)[1].features, axis=0) == pytest.approx([1, 1, 1])


def test_in_a_mix_each_variable_has_the_same_weighted_variance():
    answers, _ = mixed(missing=0)
    space, points = fit_space(answers)
    assert np.average(points.features, 0, points.weights) == pytest.approx(0, abs=1e-6)
    variances = np.average(points.features**2, 0, points.weights)
    assert np.bincount(answers.owners()[space.columns], variances) == pytest.approx(1, rel=1e-5)


def test_points_lead_back_to_the_answers():
    answers, _ = mixed(missing=0)
    space, points = fit_space(answers)
    back = space.original(points.features[points.pattern_of])
    assert back == pytest.approx(answers.columns(), rel=1e-5, abs=1e-5)


def test_a_large_offset_costs_no_precision():
    answers, _ = mixed()
    shifted = replace(answers, values=answers.values + np.array([0, 0, 0, 1e11, 0]))
    assert fit_space(shifted)[1].features == pytest.approx(fit_space(answers)[1].features, abs=1e-5)


def test_chunks_give_the_same_space(monkeypatch):
    answers, _ = mixed()
    whole, points = fit_space(answers)
    monkeypatch.setattr(space_module, "CHUNK_CELLS", 100)
    chunked, again = fit_space(answers)
    assert (chunked.columns == whole.columns).all()
    assert again.features == pytest.approx(points.features)


def test_answers_that_never_differ_are_refused():
    with pytest.raises(InputError, match="same answers"):
        fit_space(yes_no([[1, np.nan], [1, 0], [np.nan, 0]]))
