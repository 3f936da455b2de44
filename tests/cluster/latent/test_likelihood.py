"""The model's numbers against independent sources."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from sklearn.mixture import GaussianMixture

import segdash
from segdash.cluster.latent.design import Design
from segdash.cluster.latent.fit import fit_latent_class
from segdash.cluster.options import Options
from segdash.progress import silent
from tests.cluster.mixed import answers_of, planted


def fit(answers, *levels, **options):
    return fit_latent_class(answers, Options(levels, **options), silent)


@pytest.mark.parametrize(
    ("name", "expected", "parameters"),
    [
        ("gss82", (-2783.268, -2754.545, -2746.621), (13, 20, 27)),
        ("carcinoma", (-317.2568, -293.705, -289.2858), (15, 23, 31)),
        ("values", (-504.4677, -503.3011), (9, 14)),
    ],
)
def test_log_likelihoods_are_polcas(shared, name, expected, parameters):
    frame = pd.read_csv(shared / "surveys" / "studies" / f"{name}.csv").astype("category")
    levels = range(2, 2 + len(expected))
    model = segdash.fit(segdash.Survey.from_frame(frame), list(frame), "latent-class", levels)
    assert [model.log_likelihood(k) for k in levels] == pytest.approx(expected, abs=0.002)
    assert tuple(model.criterion("parameters", k) for k in levels) == parameters


def log_densities(answers, shares):
    """(respondents, classes) by SciPy, under the parameters that memberships imply."""
    logs = np.tile(np.log(shares.mean(axis=0)), (len(answers), 1))
    for column, scale in zip(answers.values.T, answers.scales, strict=True):
        known = ~np.isnan(column)
        values = column[known]
        for segment, weights in enumerate(shares[known].T):
            mean = np.average(values, weights=weights)
            if scale == "metric":
                spread = np.sqrt(np.average((values - mean) ** 2, weights=weights))
                logs[known, segment] += stats.norm.logpdf(values, mean, spread)
            elif scale == "count":
                logs[known, segment] += stats.poisson.logpmf(values, mean)
            else:
                chances = np.bincount(values.astype(int), weights) / weights.sum()
                logs[known, segment] += np.log(chances[values.astype(int)])
    return logs


def test_likelihood_and_criteria_of_mixed_answers_with_gaps():
    answers, _ = planted(masking=0)
    answers.values[:, 1:][np.random.default_rng(1).random((600, 4)) < 0.2] = np.nan
    fitted = fit(answers, 1, 3)
    for row, parameters in enumerate([11, 35]):
        shares = fitted.model.probabilities(answers, row)
        densities = np.exp(log_densities(answers, shares))
        likelihood = np.log(densities.sum(axis=1)).sum()
        found = {name: values[row] for name, values in fitted.criteria.items()}
        np.testing.assert_allclose(shares, densities / densities.sum(axis=1, keepdims=True), atol=0.005)
        assert found["log_likelihood"] == pytest.approx(likelihood, abs=0.01)
        assert found["parameters"] == parameters
        assert found["bic"] == pytest.approx(parameters * np.log(600) - 2 * likelihood, abs=0.02)
        assert found["icl"] == pytest.approx(
            parameters * np.log(600) - 2 * np.log(densities.max(axis=1)).sum(), abs=0.3
        )
    assert found["entropy"] == pytest.approx(1 - stats.entropy(shares, axis=1).mean() / np.log(3))


def test_numbers_alone_give_scikit_learns_mixture():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(500, 3)) * [1, 5, 0.2] + rng.integers(2, size=(500, 1)) * [3, 9, 0.3]
    peer = GaussianMixture(2, covariance_type="diag", tol=1e-9, reg_covar=0, max_iter=999, random_state=0)
    fitted = fit(answers_of(values.T, ["metric"] * 3), 2)
    assert fitted.criteria["bic"][0] == pytest.approx(peer.fit(values).bic(values), abs=0.01)


def test_a_masking_variable_has_one_set_of_parameters():
    answers, _ = planted(masking=1)
    # Only the categories that occur count.
    assert [len(np.unique(answers.values[:, rating])) for rating in (2, 7)] == [5, 4]
    fitted = fit(answers, 3, select=True)
    assert fitted.criteria["parameters"][0] == 2 + 3 * (1 + 3 + 4 + 2 + 1) + (1 + 3 + 3 + 2 + 1)


def test_micl_of_one_class_is_the_integral_over_the_priors():
    ticks, counts, numbers = np.array([[1, 0, 1, 1, 1], [0, 2, 3, 1, 4], [1.2, 0.3, 2.9, 2.2, 4.1]])
    standard = stats.zscore(numbers)

    def normal(variance):
        # The mean, with a prior variance of 100 times the answers', is integrated out.
        joint = stats.multivariate_normal(cov=variance * (np.eye(5) + 100))
        return joint.pdf(standard) * stats.invgamma.pdf(variance, 0.5, scale=0.5) / numbers.std() ** 5

    integrals = [
        integrate.quad(lambda p: p**4 * (1 - p) * stats.beta.pdf(p, 0.5, 0.5), 0, 1),
        integrate.quad(lambda r: stats.poisson.pmf(counts, r).prod() * stats.expon.pdf(r, scale=2), 0, 40),
        integrate.quad(normal, 0.01, 300, epsabs=0, points=[1, 5]),
    ]
    fitted = fit(answers_of([ticks, counts, numbers], ["binary", "count", "metric"]), 1)
    assert fitted.criteria["micl"][0] == pytest.approx(-2 * np.log(np.array(integrals)[:, 0]).sum(), abs=1e-3)


def test_weights_are_repeated_rows_at_kishs_sample_size():
    answers, _ = planted(masking=0)
    times = np.random.default_rng(0).integers(1, 4, len(answers))
    weighted = fit(replace(answers, weights=times / times.mean()), 3)
    repeated = fit(answers.take(np.repeat(np.arange(600), times)), 3)
    effective = times.sum() ** 2 / (times**2).sum()
    likelihood = repeated.criteria["log_likelihood"][0] * effective / times.sum()
    assert weighted.criteria["bic"][0] == pytest.approx(35 * np.log(effective) - 2 * likelihood, abs=0.02)
    assert (weighted.placement.labels == repeated.model.place(answers).labels).all()


@pytest.mark.parametrize("shape", ["rating", "heap"])
def test_no_variance_collapses(shape):
    rng = np.random.default_rng(0)
    rating = rng.binomial(4, 0.6, 800) + 1.0
    heaped = np.where(rng.random(800) < 0.4, 0, rng.gamma(3, 20, 800))
    values = rating if shape == "rating" else heaped
    answers = answers_of([values, rng.normal(size=800)], ["metric"] * 2)
    design = Design.of(answers)[0]
    # The last two features are the squares, whose coefficient is -1 / (2 × variance).
    deviations = np.sqrt(-0.5 / (fit(answers, 5).model.coefficients[0] + design.baseline)[:, -2])
    assert deviations.min() > 0.3
