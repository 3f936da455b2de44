from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

import segdash
from segdash.analysis.study import Study
from segdash.analysis.validation.certainty import gorge
from segdash.analysis.validation.components import segment_map
from segdash.analysis.validation.methods import CONTENDERS, compare_methods, summarise, without_local_minima
from segdash.analysis.validation.moves import moves_between, stability_from_previous
from segdash.analysis.validation.sample import Sample
from segdash.errors import InputError
from segdash.stats.indices import Scatter
from tests.analysis.validation.studies import factor, study_of, three_types


@pytest.fixture(scope="module")
def tree():
    return study_of(three_types())


@pytest.fixture(scope="module")
def flat():
    return study_of(three_types(), "kmeans", segments=range(2, 6))


def test_all_six_methods_are_rerun_and_published_one_by_one():
    heard = []
    found = compare_methods(Sample(study_of(factor(0.4)[:120], "kmeans")).answers, 2, publish=heard.append)
    assert [len(comparison.methods) for comparison in heard] == [1, 2, 3, 4, 5, 6]
    assert [method.title for method in found.methods] == [contender.title for contender in CONTENDERS]
    means = [np.mean([level.rand.mean for level in method.levels]) for method in found.methods]
    assert max(means[:4]) < min(means[4:]) < 1


def test_reruns_are_summed_up_over_all_pairs():
    partitions = list(np.random.default_rng(0).choice([1, 2, 3], (4, 50), p=[0.6, 0.1, 0.3]))
    found = summarise(3, partitions, Scatter(np.arange(50.0)[:, None], np.ones(50)))
    expected = [adjusted_rand_score(*pair) for pair in combinations(partitions, 2)]
    assert (found.rand.mean, found.rand.deviation) == pytest.approx(
        (np.mean(expected), np.std(expected, ddof=1))
    )
    assert found.sizes[0].mean == pytest.approx(np.mean([np.mean(labels == 2) for labels in partitions]))


def test_a_run_more_than_a_tenth_worse_than_the_best_is_dropped():
    # Cutting 0..99 at 50, 55 and 62 leaves errors in the ratio 1 : 1.03 : 1.17.
    partitions = [1 + (np.arange(100) >= cut) for cut in (50, 55, 62)]
    kept = without_local_minima(partitions, Scatter(np.arange(100.0)[:, None], np.ones(100)))
    assert np.array_equal(kept, partitions[:2])


def test_moves_equal_a_pandas_crosstab(tree, flat):
    first, second = tree.view(3), flat.view(5)
    moves = moves_between(first, second)
    assert np.array_equal(moves.respondents, pd.crosstab(first.labels(), second.labels()))
    assert moves.rand == pytest.approx(adjusted_rand_score(first.labels(), second.labels()))
    assert moves.matched.sum() == 3


def test_both_sides_are_sized_by_the_weights_of_the_first(flat):
    frame = three_types()
    frame["w"] = 1 + 3 * frame.item00.astype(float)
    second = flat.view(3)
    moves = moves_between(study_of(frame, "kmeans", segments=3, weight="w").view(3), second)
    expected = frame.w.groupby(second.labels()).sum() / frame.w.sum()
    assert [segment.share for segment in moves.second.segments] == pytest.approx(list(expected), abs=1e-4)


def test_segmentations_without_a_respondent_in_common_are_refused():
    early = np.arange(40) < 20
    values = np.random.default_rng(0).normal(size=40)
    survey = segdash.Survey.from_frame(
        pd.DataFrame({"a": np.where(early, values, np.nan), "b": np.where(early, np.nan, values)})
    )
    first, second = (Study(survey, segdash.fit(survey, [name], "kmeans", 2)).view(2) for name in "ab")
    with pytest.raises(InputError, match="No respondent has a segment in both"):
        moves_between(first, second)


def test_stability_across_levels_belongs_to_methods_without_a_tree(tree, flat):
    assert stability_from_previous(tree.view(4)) is None
    assert stability_from_previous(flat.view(2)) is None
    assert stability_from_previous(flat.view(4)).min() > 0.7


def test_the_gorge_holds_each_segments_certainties(tree, flat):
    view = tree.view(5)
    found = gorge(view)
    assert found.shares.sum(axis=1) == pytest.approx(np.ones(5))
    assert found.sure[3] == pytest.approx(np.mean(view.certainty()[view.labels() == 4] >= 0.75))
    assert gorge(flat.view(3)) is None


def test_the_map_equals_scikit_learns_components_whatever_the_order_of_the_basis():
    frame = factor(0.6).iloc[:, ::-1]
    view = study_of(frame, "kmeans", segments=3).view(3)
    plane, pca = segment_map(view), PCA(2).fit(frame.astype(float))
    arrows = pd.DataFrame(plane.arrows, plane.items).loc[frame.columns].to_numpy()
    assert plane.explained == pytest.approx(pca.explained_variance_ratio_)
    assert np.abs(arrows / np.linalg.norm(arrows, axis=0)) == pytest.approx(np.abs(pca.components_.T))
    centre = pca.transform(frame.astype(float))[view.labels() == 2].mean(axis=0)
    assert np.abs(plane.centres[2]) == pytest.approx(np.abs(centre))
