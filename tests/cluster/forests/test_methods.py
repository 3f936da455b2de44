import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from segdash.cluster.forests import fit
from segdash.cluster.options import Options
from segdash.errors import InputError
from segdash.progress import silent
from segdash.segments.packing import pack, unpack
from segdash.stats.agreement import adjusted_rand
from tests.cluster.mixed import answers_of, planted

METHODS = [fit.fit_forest_pam, fit.fit_forest_cull, fit.fit_tree_pam, fit.fit_tree_kmeans]
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("method", METHODS)
def test_a_stored_model_finds_the_segments_in_new_respondents(method):
    answers, _ = planted(masking=1)
    answers.values[np.random.default_rng(0).random(answers.values.shape) < 0.03] = np.nan
    answers.values[:, 8], answers.values[:, 6] = 7, np.nan
    answers = replace(answers, weights=np.random.default_rng(0).uniform(0.5, 1.5, 600))
    fitted, arrays = method(answers, Options((2, 3), replicates=200), silent), {}
    model = unpack(pack(fitted.model, arrays), arrays)
    assert (model.place(answers).labels == fitted.placement.labels).all()

    new, truth = planted(masking=1, seed=1)
    new.values[0] = np.nan
    labels = model.place(new).labels[1]
    assert labels[0] == 0
    assert adjusted_rand(labels, truth) > 0.6
    # The metric variable is column 6, and its box lies about each segment's mean.
    means = [np.nanmean(answers.values[fitted.placement.labels[1] == number, 3]) for number in (1, 2, 3)]
    np.testing.assert_allclose(fitted.boxes[1, :, 6, 2], means, atol=4)


def test_the_forest_culls_most_masking_variables():
    selection = fit.fit_forest_cull(planted(masking=3)[0], Options((3,)), silent).selection
    assert selection.kept[0, :5].all()
    assert selection.kept[0, 5:].sum() <= 3
    assert (selection.kept == (selection.power >= 2)).all()


@pytest.mark.parametrize("method", METHODS)
def test_threads_change_nothing(method, monkeypatch):
    results = []
    for threads in "13":
        monkeypatch.setenv("SEGDASH_THREADS", threads)
        results.append(method(planted(200, 0)[0], Options((3,), refit=True), silent).placement.labels)
    assert (results[0] == results[1]).all()


@pytest.mark.parametrize("method", METHODS)
def test_more_segments_than_the_data_can_hold(method):
    ticks = np.repeat([0, 1], 40)
    fitted = method(answers_of([ticks] * 3, ["binary"] * 3), Options((5,), replicates=40), silent)
    assert fitted.levels == (2,)
    assert adjusted_rand(fitted.placement.labels[0], ticks + 1) == 1


@pytest.mark.parametrize("method", METHODS[1:])
def test_unrelated_variables_are_refused_but_not_in_a_refit(method):
    grid = np.tile(np.indices((2, 2)).reshape(2, -1), 50)
    answers = answers_of([grid[0], np.ones(200)], ["binary"] * 2)
    with pytest.raises(InputError, match="Choose variables that are related"):
        method(answers, Options((2,), replicates=40), silent)
    assert (method(answers, Options((2,), refit=True), silent).placement.labels == 1).all()


@pytest.mark.parametrize("method", METHODS)
def test_twenty_thousand_respondents_need_no_matrix_of_all_pairs(method):
    answers, truth = planted(20_000, 0)
    method(answers.take(np.arange(200)), Options((3,), refit=True), silent)
    tracemalloc.start()
    labels = method(answers, Options((3,), replicates=60), silent).placement.labels[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000**2 / 2
    assert adjusted_rand(labels, truth) > 0.6
