import os
import subprocess
import sys

import numpy as np
import pytest
from sklearn.cluster import KMeans

from segdash.cluster.draws import streams
from segdash.cluster.kmeans import lloyd
from segdash.cluster.lanes import LANES
from segdash.cluster.lvq import compete
from segdash.cluster.nearest import distance_terms, nearest_centres, to_blocks
from segdash.cluster.runs import base_runs
from segdash.cluster.space import fit_space
from segdash.examples.planted import guest_types
from tests.cluster.bagged.samples import mixed, yes_no

NO_GAPS = np.empty(0, np.int64)


def converged(features, rows, weights, start, gaps=NO_GAPS):
    centres = np.array(start, float)
    held = lloyd(features, gaps, rows, weights, to_blocks(features, rows), centres, 300, 0.0)[0]
    return centres, held


def with_nan(points):
    axes = points.features.shape[1] - len(points.gaps)
    values = points.features[:, :axes].astype(float)
    values[:, points.gaps] = np.where(points.features[:, axes:], np.nan, values[:, points.gaps])
    return values


@pytest.mark.parametrize("count", [1, 4, 7])
def test_the_nearest_centre_is_nearest_on_the_answers_given(count):
    points = fit_space(mixed(missing=0.3)[0])[1]
    values = with_nan(points)
    centres = np.random.default_rng(0).normal(size=(count, values.shape[1]))
    blocks = to_blocks(points.features, np.arange(len(points)))
    found = np.empty((2, len(blocks) * LANES), np.float32)
    nearest_centres(blocks, distance_terms(centres, points.gaps), found)
    distances = np.nansum((values[:, None] - centres) ** 2, axis=2)
    assert (found[1, : len(points)] == distances.argmin(1)).all()
    assert found[0, : len(points)] + np.nansum(values**2, 1) == pytest.approx(distances.min(1), abs=1e-4)


def test_lloyd_ends_where_scikit_learn_does_from_the_same_start():
    random = np.random.default_rng(0)
    features, weights = random.normal(size=(500, 5)).astype(np.float32), random.uniform(0.2, 3, 500)
    peer = KMeans(6, init=features[:6], n_init=1, tol=0).fit(features.astype(float), sample_weight=weights)
    centres, held = converged(features, np.arange(500), weights, features[:6])
    assert centres == pytest.approx(peer.cluster_centers_, abs=1e-6)
    assert held == pytest.approx(np.bincount(peer.labels_, weights))


def test_weights_equal_repeated_rows():
    random = np.random.default_rng(1)
    features, counts = random.normal(size=(150, 3)).astype(np.float32), random.integers(1, 5, 150)
    weighted = converged(features, np.arange(150), counts.astype(float), features[:5])
    repeated = converged(features, np.arange(150).repeat(counts), np.ones(counts.sum()), features[:5])
    assert weighted[0] == pytest.approx(repeated[0])


def test_a_centre_is_the_mean_of_the_answers_given():
    points = fit_space(mixed(missing=0.3)[0])[1]
    values, rows = with_nan(points), np.arange(len(points))
    centres = converged(points.features, rows, points.weights, np.nan_to_num(values[:3]), points.gaps)[0]
    labels = np.nansum((values[:, None] - centres) ** 2, axis=2).argmin(1)
    for label, centre in enumerate(centres):
        own = np.ma.masked_invalid(values[labels == label])
        assert centre == pytest.approx(np.ma.average(own, 0, points.weights[labels == label]).data, abs=1e-6)


@pytest.mark.parametrize("presentations", [0, 10_000])
def test_runs_come_within_a_percent_of_scikit_learn(presentations):
    items = guest_types(3).items[:1500]
    points = fit_space(yes_no(items))[1]
    rows = np.arange(len(points))
    runs = base_runs(
        points.features, points.gaps, rows, points.weights, 0, 20, presentations, 0.004, streams(40, 0)
    )
    peer = np.mean([KMeans(20, n_init=1, random_state=seed).fit(items).inertia_ for seed in range(40)])
    assert 0.9 * peer < items.var(0).sum() * len(items) - runs.explained.mean() < 1.01 * peer


def test_bootstrap_means_show_the_sampling_error_of_a_weighted_mean():
    random = np.random.default_rng(0)
    features, weights = random.normal(size=(400, 1)).astype(np.float32), random.lognormal(0, 0.8, 400)
    runs = base_runs(features, NO_GAPS, np.arange(400), weights, 400, 1, 0, 0.0, streams(2000, 0))
    mean = np.average(features[:, 0], weights=weights)
    error = np.linalg.norm(weights * (features[:, 0] - mean)) / weights.sum()
    assert runs.centres.mean() == pytest.approx(mean, abs=error / 10)
    assert runs.centres.std() == pytest.approx(error, rel=0.06)


def test_competitive_learning_alone_follows_weights_and_skips_missing_answers():
    # The third row lacks its second answer, which is stored as 0 with a flag.
    features = np.array([[0, 4, 0], [2, 4, 0], [2, 0, 1], [50, 9, 0]], np.float32)
    centres = np.array([[5.0, 5], [40, 5]])
    compete(features, np.array([1]), np.arange(4), np.array([6.0, 1, 1, 2]), centres, 4000, streams(1, 0))
    assert centres == pytest.approx(np.array([[0.5, 4], [50, 9]]), abs=0.1)


def test_kernels_work_on_a_processor_without_wide_vectors_and_without_a_cache_folder():
    script = """
import numpy as np
from segdash.cluster.lanes import LANES
from segdash.cluster.nearest import distance_terms, nearest_centres, to_blocks
points = np.arange(40, dtype=np.float32)[:, None].copy()
found = np.empty((2, 48), np.float32)
terms = distance_terms(np.array([[0.0], [21.0]]), np.empty(0, np.int64))
nearest_centres(to_blocks(points, np.arange(40)), terms, found)
print(LANES, int(found[1, :40].sum()), nearest_centres.stats.cache_path)
"""
    # This locator serves only functions typed into IPython, so numba finds no place for a cache.
    settings = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    done = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | settings, capture_output=True, text=True
    )
    assert done.stdout.split() == ["16", "29", "None"], done.stderr
