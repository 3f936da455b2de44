from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.stats import multivariate_normal, norm

from segdash.analysis.validation.correlations import latent_correlations, normal_scores, pairwise_correlations
from segdash.analysis.validation.references import References
from segdash.cluster.answers import Answers


@pytest.fixture(scope="module")
def mixed():
    """Two factors behind every kind of variable, with gaps."""
    random = np.random.default_rng(0)
    first, second, *noise = random.standard_normal((12, 6000))
    values = np.column_stack(
        [
            first + noise[0] > 0.8,
            np.digitize(first + noise[1], [-1, 0, 0.5, 1.5]),
            np.exp((second + noise[2]) / 2),
            random.poisson(np.exp(second / 2)),
            np.argmax([first + noise[3], second + noise[4], noise[5] - first, noise[6]], axis=0),
            np.argmax([first + noise[7], second + noise[8], noise[9]], axis=0),
        ]
    ).astype(float)
    values[random.random(values.shape) < 0.1] = np.nan
    scores = tuple(tuple(map(float, range(count))) for count in (2, 5, 0, 0, 4, 3))
    return Answers(
        values, ("binary", "ordinal", "metric", "count", "nominal", "nominal"), scores, np.ones(6000)
    )


def correlations(answers):
    across = answers.owners()[:, None] != answers.owners()
    return pairwise_correlations(answers.columns().astype(float), answers.weights)[across]


@pytest.mark.parametrize("reference", ["shuffled", "continuum"])
def test_a_reference_holds_the_same_answers_and_the_same_gaps(mixed, reference):
    drawn = getattr(References(mixed), reference)(np.random.default_rng(1))
    np.testing.assert_array_equal(np.sort(drawn.values, axis=0), np.sort(mixed.values, axis=0))
    assert np.array_equal(np.isnan(drawn.values), np.isnan(mixed.values))


def test_the_continuum_keeps_the_correlations_and_shuffling_removes_them(mixed):
    references, random = References(mixed), np.random.default_rng(1)
    smooth = np.mean([correlations(references.continuum(random)) for _ in range(8)], axis=0)
    assert np.abs(correlations(mixed)).max() > 0.35
    assert np.abs(smooth - correlations(mixed)).max() < 0.05
    assert np.abs(correlations(references.shuffled(random))).max() < 0.05


def test_weighted_shares_are_kept_where_weights_go_with_answers(mixed):
    weighted = replace(
        mixed, weights=np.where((mixed.values[:, 0] == 1) | (mixed.values[:, 4] == 2), 2.0, 0.4)
    )

    def means(answers):
        return np.ma.average(np.ma.masked_invalid(answers.columns()), axis=0, weights=answers.weights).data

    drawn = References(weighted).shuffled(np.random.default_rng(1))
    assert means(drawn) == pytest.approx(means(weighted), abs=0.005)


@pytest.mark.parametrize("cells", [(400, 100, 150, 350), (850, 60, 50, 40), (200, 400, 350, 50)])
def test_tetrachoric_correlation_equals_the_root_of_scipys_bivariate_normal(cells):
    items = np.repeat([[0.0, 0], [0, 1], [1, 0], [1, 1]], cells, axis=0)
    thresholds, weights = norm.ppf(1 - items.mean(axis=0)), np.ones(len(items))
    expected = brentq(
        lambda r: multivariate_normal(cov=[[1, r], [r, 1]]).cdf(thresholds) - cells[0] / len(items),
        -0.99,
        0.99,
    )
    coefficients = np.array([normal_scores(item, weights)[1] for item in items.T])
    found = latent_correlations(pairwise_correlations(items, weights), coefficients)
    assert found[0, 1] == pytest.approx(expected, abs=1e-3)


def test_constant_unanswered_and_copied_variables_survive():
    item = np.random.default_rng(0).integers(2, size=200).astype(float)
    values = np.column_stack([item, item, np.ones(200), np.full(200, np.nan), np.zeros(200), item * np.nan])
    answers = Answers(values, ("binary",) * 4 + ("nominal",) * 2, ((0.0, 1.0),) * 6, np.ones(200))
    drawn = References(answers).continuum(np.random.default_rng(1)).values
    assert np.mean(drawn[:, 0] == drawn[:, 1]) > 0.95
    np.testing.assert_array_equal(drawn[:, 2:], values[:, 2:])


def test_pairwise_correlations_with_gaps_and_weights_are_those_of_pandas_on_repeated_rows():
    random = np.random.default_rng(0)
    columns = random.normal(size=(200, 1)) + random.normal(size=(200, 11))
    columns[random.random(columns.shape) < 0.1] = np.nan
    weights = random.integers(1, 4, 200)
    expected = pd.DataFrame(columns.repeat(weights, axis=0)).corr().to_numpy()
    assert pairwise_correlations(columns, weights.astype(float)) == pytest.approx(expected)
