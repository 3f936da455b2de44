from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from segdash.cluster.forests import predictive
from segdash.cluster.forests.inputs import Coding
from segdash.cluster.forests.medoids import find_medoids
from segdash.cluster.forests.spaces import SharedLeaves
from segdash.cluster.forests.trees import Trees, grow
from tests.cluster.mixed import answers_of


@pytest.fixture(scope="module")
def sample():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(300, 4)).astype(np.float32)
    return inputs, inputs[:, :2] * [2, 1] + rng.normal(size=(300, 2)), rng.uniform(0.5, 1.5, 300)


def tree_of(sample, leaves):
    return grow(*sample, np.random.RandomState(0), max_leaf_nodes=leaves, min_samples_leaf=7)


def test_copied_and_cut_back_trees_send_respondents_where_scikit_learn_does(sample):
    large, small = tree_of(sample, 16), tree_of(sample, 5)
    new = np.random.default_rng(1).normal(size=(2500, 4)).astype(np.float32)
    leaves = Trees.of([large, large], [large.node_count, 9]).leaves(new)
    assert (leaves == np.column_stack([large.apply(new), small.apply(new)])).all()


def test_errors_by_size_are_those_of_smaller_trees(sample):
    inputs, targets, weights = sample
    errors = predictive._errors_by_size(tree_of(sample, 16), *sample)
    single = weights @ np.square(targets - np.average(targets, axis=0, weights=weights)).sum(axis=1)
    for leaves in (2, 6, 16):
        predicted = tree_of(sample, leaves).predict(inputs)[..., 0]
        assert single + errors[leaves - 1] == pytest.approx(weights @ np.square(targets - predicted).sum(1))


def test_leaves_are_as_far_apart_as_the_variance_explained_below_their_parting():
    inputs = np.repeat(np.float32([0, 1, 2]), 10)[:, None]
    tree = grow(inputs, np.repeat([0.0, 2, 10], 10), np.ones(30), np.random.RandomState(0), max_leaf_nodes=3)
    points = predictive._leaf_points(tree, 5)[tree.apply(inputs[::10])]
    # Of a sum of squares of 560, the split of 0 from 2 explains 20.
    expected = [[0, 20 / 560, 1], [20 / 560, 0, 1], [1, 1, 0]]
    np.testing.assert_allclose(cdist(points, points, "sqeuclidean"), expected, atol=1e-6)


def test_the_forests_distance_is_the_root_of_one_less_the_proximity():
    leaves = np.random.default_rng(0).integers(4, size=(20, 500)).astype(np.uint16)
    distances = SharedLeaves(None).distances(leaves, leaves[:7])
    np.testing.assert_allclose(distances**2, cdist(leaves, leaves[:7], "hamming"), atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_no_swap_improves_the_weighted_medoids(seed):
    rng = np.random.default_rng(seed)
    points, weights = rng.normal(size=(40, 2)), rng.uniform(0.1, 3, 40)
    (medoids,) = find_medoids(points, weights, lambda a, b: cdist(a, b).astype(np.float32), (4,), rng)

    def cost(chosen):
        return weights @ cdist(points, np.array(chosen)).min(axis=1)

    swaps = [cost([*rest, point]) for rest in combinations(medoids, 3) for point in points]
    assert cost(medoids) == pytest.approx(min(swaps))


def test_categories_line_up_by_how_their_respondents_answer():
    rng = np.random.default_rng(0)
    codes = rng.integers(4, size=400)
    answers = answers_of([codes, rng.normal(np.take([2, 0, 3, 1], codes))], ["nominal", "metric"])
    assert Coding.of(answers).ranks[0].tolist() in ([2, 0, 3, 1], [1, 3, 0, 2])
