import numpy as np
import pytest
from sklearn.cluster import KMeans

from segdash.cluster import plain
from segdash.cluster.options import Options
from segdash.cluster.plain import fit_kmeans, fit_lvq
from segdash.examples.planted import random_profiles, six_types
from segdash.stats.agreement import adjusted_rand
from tests.cluster.bagged.samples import mixed, yes_no

methods = pytest.mark.parametrize("fit", [fit_kmeans, fit_lvq])


def error(items, labels):
    return sum(items[labels == k].var(0).sum() * np.sum(labels == k) for k in set(labels))


@methods
def test_the_error_is_that_of_scikit_learn(fit):
    items = random_profiles(0, 800, 15).items
    fitted = fit(yes_no(items), Options((2, 4, 7), refit=True))
    for k, labels in zip(fitted.levels, fitted.placement.labels, strict=True):
        assert set(labels) == set(range(1, k + 1))
        assert error(items, labels) == pytest.approx(
            KMeans(k, n_init=10, random_state=0).fit(items).inertia_, rel=0.01
        )


@methods
def test_mixed_answers_give_the_planted_segments_with_boxes_around_their_means(fit):
    answers, truth = mixed()
    fitted = fit(answers, Options((2, 3, 4)))
    labels = fitted.placement.labels[1]
    assert adjusted_rand(labels, truth) > 0.9
    assert (fitted.model.place(answers).labels == fitted.placement.labels).all()
    for segment in range(3):
        low, *_, high = fitted.boxes[1, segment, -2]
        assert low < np.nanmean(answers.values[labels == segment + 1, 3]) < high < low + 200


@methods
def test_levels_that_the_patterns_cannot_hold_are_left_out(fit):
    answers = yes_no([[0, 0], [0, 1], [1, 1]] * 4)
    assert fit(answers, Options((2, 3, 4))).levels == (2, 3)
    assert fit(answers, Options((5, 6))).levels == (3,)


@methods
@pytest.mark.parametrize("seed", range(8))
def test_no_segment_is_empty_on_ragged_data(fit, seed):
    random = np.random.default_rng(seed)
    items = random.choice([0, 1, np.nan], (12, 3))
    items[:2, 0] = 0, 1
    fitted = fit(yes_no(items), Options(tuple(range(2, 12)), seed, 2))
    for k, labels in zip(fitted.levels, fitted.placement.labels, strict=True):
        assert set(labels) - {0} == set(range(1, k + 1))


@methods
def test_searching_a_sample_finds_the_segments_of_all(fit, monkeypatch):
    answers, options = yes_no(six_types(0, (300,) * 6, 0.9).items), Options((6,), refit=True)
    whole = fit(answers, options).placement.labels[0]
    monkeypatch.setattr(plain, "LARGEST_SEARCH", 300)
    assert adjusted_rand(fit(answers, options).placement.labels[0], whole) > 0.9
