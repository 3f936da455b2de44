import numpy as np
import pytest
from sklearn.metrics import calinski_harabasz_score, silhouette_score

from segdash.stats.indices import Scatter, silhouettes

ROW, COLUMN = np.ogrid[1:31, 1:5]
POINTS = ((ROW * ROW * COLUMN + 7 * COLUMN * ROW) % 11 + ROW % 3 * COLUMN * 3).astype(float)
# NbClust 3.0.1 on POINTS, with method = "ward.D2" and index = "ratkowsky": each partition and its index.
NBCLUST = {
    "112212112112112112112212112212": 0.5610,
    "123323123113123113113323113323": 0.5045,
    "123324124113124113113323113323": 0.4566,
}
PARTITIONS = [np.array(list(labels), np.uint8) for labels in NBCLUST]


def test_ratkowsky_lance_equals_nbclust_and_ignores_a_constant_item():
    scatter = Scatter(np.column_stack([POINTS, np.full(30, 0.1)]), np.ones(30))
    found = [scatter.ratkowsky_lance(labels) for labels in PARTITIONS]
    assert found == pytest.approx(list(NBCLUST.values()), abs=5e-5)


def test_variance_explained_follows_from_scikit_learns_variance_ratio():
    between_to_within = calinski_harabasz_score(POINTS, PARTITIONS[2]) * (4 - 1) / (30 - 4)
    found = Scatter(POINTS, np.ones(30)).variance_explained(PARTITIONS[2])
    assert found == pytest.approx(between_to_within / (1 + between_to_within))


def test_weights_equal_repeated_rows():
    counts = np.arange(30) % 4 + 1
    weighted = Scatter(POINTS, counts.astype(float))
    repeated = Scatter(POINTS.repeat(counts, axis=0), np.ones(counts.sum()))
    assert weighted.between(PARTITIONS[1]) == pytest.approx(repeated.between(PARTITIONS[1].repeat(counts)))
    assert weighted.total == pytest.approx(repeated.total)


def test_a_missing_answer_drops_out_of_its_column_alone():
    gaps = POINTS.copy()
    gaps[:7, 0] = np.nan
    found = Scatter(gaps, np.ones(30)).between(PARTITIONS[1])
    assert found[0] == pytest.approx(Scatter(POINTS[7:], np.ones(23)).between(PARTITIONS[1][7:])[0])
    assert found[1:] == pytest.approx(Scatter(POINTS, np.ones(30)).between(PARTITIONS[1])[1:])


def test_silhouettes_equal_scikit_learn_across_blocks_and_with_a_lone_member():
    random = np.random.default_rng(0)
    labels = random.integers(1, 4, 700)
    points = random.standard_normal((700, 5)) + labels[:, None]
    partitions = [labels, np.where(np.arange(700) == 0, 5, labels)]
    expected = [silhouette_score(points, partition) for partition in partitions]
    assert silhouettes(points, partitions, np.ones(700)) == pytest.approx(expected, abs=1e-4)
