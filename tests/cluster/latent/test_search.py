from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chi2_contingency, contingency

from segdash.cluster.answers import Answers
from segdash.cluster.latent import starts
from segdash.cluster.latent.design import Design
from segdash.cluster.latent.fit import fit_latent_class
from segdash.cluster.options import Options
from segdash.progress import silent
from segdash.stats.agreement import adjusted_rand
from tests.cluster.mixed import answers_of, noise, planted

pytestmark = pytest.mark.filterwarnings("error")


def fit(answers, *levels, **options):
    return fit_latent_class(answers, Options(levels, **options), silent)


@pytest.mark.parametrize("criterion", ["bic", "micl"])
@pytest.mark.parametrize("refit", [False, True])
def test_selection_finds_five_variables_among_a_hundred(criterion, refit):
    answers, truth = planted(masking=19)
    fitted = fit(answers, 3, select=True, criterion=criterion, refit=refit)
    assert np.flatnonzero(fitted.selection.kept[0]).tolist() == [0, 1, 2, 3, 4]
    assert ((fitted.selection.power > 0) == fitted.selection.kept).all()
    assert adjusted_rand(fitted.placement.labels[0], truth) > 0.9


def test_every_criterion_prefers_the_planted_number():
    criteria = fit(planted()[0], 1, 2, 3, 4, 5, select=True).criteria
    assert [criteria[name].argmin() + 1 for name in ("bic", "icl", "micl")] == [3, 3, 3]


def test_a_search_on_a_sample_ends_at_the_maximum_of_all(monkeypatch):
    answers, _ = planted(2000)
    whole = fit(answers, 3, select=True)
    monkeypatch.setattr(starts, "FEWEST_SEARCHED", 300)
    sampled = fit(answers, 3, select=True)
    assert sampled.criteria["bic"] == pytest.approx(whole.criteria["bic"], abs=0.01)


def test_numbers_last_across_seeds_levels_and_threads(monkeypatch):
    answers, _ = planted()
    monkeypatch.setenv("SEGDASH_THREADS", "1")
    first, other_seed = (fit(answers, 2, 3, select=True, seed=seed) for seed in (0, 1))
    monkeypatch.setenv("SEGDASH_THREADS", "3")
    threaded = fit(answers, 2, 3, select=True)
    assert (first.placement.labels == other_seed.placement.labels).all()
    np.testing.assert_array_equal(first.boxes, threaded.boxes)
    assert np.mean(first.placement.labels[0] == first.placement.labels[1]) > 0.7


def test_the_model_places_as_the_fit_did_with_honest_probabilities():
    answers, truth = planted(3000)
    answers.values[:, 2:4] = np.nan
    fitted = fit(answers, 3)
    shares = fitted.model.probabilities(answers, 0)
    assert (shares.argmax(axis=1) + 1 == fitted.placement.labels[0]).all()
    assert (fitted.model.place(answers).labels == fitted.placement.labels).all()
    assert shares.max(axis=1).mean() == pytest.approx(np.mean(fitted.placement.labels[0] == truth), abs=0.02)


@pytest.mark.parametrize("criterion", ["bic", "micl"])
def test_noise_keeps_nothing(criterion):
    fitted = fit(noise(), 2, 4, select=True, criterion=criterion)
    assert not fitted.selection.kept.any()
    assert (fitted.placement.labels == 1).all()


@pytest.mark.parametrize("criterion", ["bic", "micl"])
def test_a_forced_variable_stays(criterion):
    kept = fit(planted()[0], 3, select=True, forced=(8,), criterion=criterion).selection.kept[0]
    assert np.flatnonzero(kept).tolist() == [0, 1, 2, 3, 4, 8]


def test_almost_nobody_is_complete():
    answers, truth = planted(1500)
    answers.values[np.random.default_rng(0).random(answers.values.shape) < 0.35] = np.nan
    assert (~np.isnan(answers.values).any(axis=1)).mean() < 0.01
    fitted = fit(answers, 3, select=True)
    assert np.flatnonzero(fitted.selection.kept[0]).tolist() == [0, 1, 2, 3, 4]
    assert adjusted_rand(fitted.placement.labels[0], truth) > 0.7


def test_a_category_that_a_resample_lacks_counts_as_missing():
    answers, _ = planted()
    rare = answers.values[:, 1] == 1
    model = fit(answers.take(~rare), 3, refit=True).model
    blanked = answers.take(rare)
    blanked.values[:, 1] = np.nan
    np.testing.assert_allclose(model.probabilities(answers.take(rare), 0), model.probabilities(blanked, 0))

    answers.values[np.flatnonzero(rare)[1:], 1] = 0
    assert np.isfinite(fit(answers, 3).boxes).all()


@pytest.mark.parametrize("select", [False, True])
def test_constant_and_wholly_missing_variables_change_nothing(select):
    answers, _ = planted()
    plain = fit(replace(answers_of(answers.values.T[:5], answers.scales[:5])), 3, select=select)
    answers.values[:, 5:10], answers.values[:, 10:] = 1, np.nan
    padded = fit(answers, 3, select=select, forced=(5, 10))
    assert padded.criteria["bic"] == pytest.approx(plain.criteria["bic"], abs=0.01)
    assert (padded.placement.labels == plain.placement.labels).all()
    assert not select or (np.isfinite(padded.selection.power).all() and padded.selection.kept.sum() == 5)


@pytest.mark.parametrize("select", [False, True])
def test_more_classes_than_the_data_can_hold(select):
    ticks = np.repeat([0, 0, 1], [30, 20, 40]), np.repeat([0, 1, 1], [30, 20, 40])
    answers = answers_of(ticks, ["binary"] * 2)
    assert fit(answers, 2, 3, 4, select=select).levels == (2, 3)
    assert fit(answers, 9, select=select).levels == (3,)
    tiny = fit(planted(6)[0], 5, 6, 7, select=select)
    assert tiny.levels == (5, 6)
    assert np.isfinite(tiny.criteria["bic"]).all()


def test_recovery_is_measured_as_in_chrzans_first_appendix():
    table = np.array([[2, 8, 0, 140], [0, 148, 35, 1], [0, 5, 176, 9], [54, 0, 0, 6]])
    true, found = np.repeat(np.indices(table.shape).reshape(2, -1) + 1, table.ravel(), axis=1)
    assert adjusted_rand(true, found) == pytest.approx(0.7083866, abs=1e-7)


def test_associations_are_chi_squares_however_many_variables_go_together(monkeypatch):
    monkeypatch.setattr(starts, "VARIABLES_TOGETHER", 2)
    random = np.random.default_rng(0)
    values = (random.integers(2, size=(300, 1)) + random.integers((2, 3, 2, 4, 3), size=(300, 5))).astype(
        float
    )
    values[:, 2] = 0
    answers = Answers(values, ("nominal",) * 5, (tuple(range(5)),) * 5, np.ones(300))
    design, patterns, _ = Design.of(answers)
    strength = starts.associations(design.rough(), patterns, answers.scales)
    for first, second in permutations((0, 1, 3, 4), 2):
        peer = chi2_contingency(contingency.crosstab(values[:, first], values[:, second]).count)
        assert strength[first, second] == pytest.approx(
            (peer.statistic - peer.dof) / np.sqrt(2 * peer.dof), abs=1e-3
        )
    assert not strength[2].any()
