from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import adjusted_rand_score, cohen_kappa_score, jaccard_score

from segdash.stats.agreement import adjusted_rand, contingency, jaccard, kappa_of, stability_across


@pytest.fixture
def partitions():
    random = np.random.default_rng(0)
    first = random.integers(1, 5, 120)
    second = np.where(random.random(120) < 0.6, first % 4 + 1, random.integers(1, 5, 120))
    return first.astype(np.uint8), second.astype(np.uint8)


def test_adjusted_rand_equals_scikit_learn(partitions):
    assert adjusted_rand(*partitions) == pytest.approx(adjusted_rand_score(*partitions))


def test_weighted_adjusted_rand_equals_a_count_of_pairs(partitions):
    first, second = partitions
    weights = np.random.default_rng(1).gamma(2, size=len(first))
    one, other = np.array(list(combinations(range(len(first)), 2))).T
    pairs = weights[one] * weights[other]
    in_first, in_second = first[one] == first[other], second[one] == second[other]
    by_chance = pairs[in_first].sum() * pairs[in_second].sum() / pairs.sum()
    most = (pairs[in_first].sum() + pairs[in_second].sum()) / 2
    expected = (pairs[in_first & in_second].sum() - by_chance) / (most - by_chance)
    assert adjusted_rand(first, second, weights) == pytest.approx(expected)
    assert adjusted_rand(first, second, weights * 1000) == pytest.approx(expected)


def test_kappa_equals_scikit_learn_under_the_best_of_all_matches(partitions):
    first, second = partitions
    weights = np.random.default_rng(1).gamma(2, size=len(first))
    renamed = [np.array((0, *order))[second] for order in permutations(range(1, 5))]
    best = max(renamed, key=lambda labels: weights[labels == first].sum())
    assert kappa_of(contingency(first, second, weights)) == pytest.approx(
        cohen_kappa_score(first, best, sample_weight=weights)
    )


def test_kappa_counts_a_segment_without_a_partner_as_disagreement():
    first, second = np.array([1, 1, 1, 2, 2, 2]), np.array([2, 2, 2, 1, 1, 3])
    assert kappa_of(contingency(first, second)) == pytest.approx(cohen_kappa_score(first, [1, 1, 1, 2, 2, 3]))


def test_jaccard_equals_scikit_learn(partitions):
    first, second = partitions
    assert jaccard(contingency(first, second))[1, 2] == pytest.approx(jaccard_score(first == 2, second == 3))


def test_stability_across_equals_one_minus_scipys_entropy(partitions):
    table = contingency(*partitions)[:3]
    assert stability_across(table) == pytest.approx(1 - entropy(table, base=3))


def test_unassigned_respondents_are_left_out():
    first, second = np.array([1, 1, 2, 2, 0, 1]), np.array([2, 2, 1, 1, 2, 0])
    assert adjusted_rand(first, second) == kappa_of(contingency(first, second)) == 1


def test_many_segments_do_not_overflow_small_labels():
    labels = np.repeat(np.arange(1, 41), 2).astype(np.uint8)
    assert np.array_equal(contingency(labels, labels), 2 * np.eye(40))
