import itertools
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.common import survey_items
from segdash.cluster.answers import Answers
from segdash.cluster.bagged import effort
from segdash.cluster.bagged.fit import fit_bagged, fit_published
from segdash.cluster.fitted import BOX_QUANTILES
from segdash.cluster.options import Options
from segdash.cluster.plain import fit_kmeans, fit_lvq
from segdash.cluster.space import fit_space
from segdash.errors import InputError
from segdash.examples.planted import UNEQUAL_SIZES, random_profiles, six_types
from segdash.stats.agreement import adjusted_rand
from tests.cluster.bagged.samples import mixed, yes_no

SMALL = Options(tuple(range(1, 9)), replicates=30)
forms = pytest.mark.parametrize("fit", [fit_bagged, fit_published])
methods = pytest.mark.parametrize("fit", [fit_bagged, fit_published, fit_kmeans, fit_lvq])
bases = pytest.mark.parametrize("base", ["kmeans", "lvq"])


def labels_of(fit, answers, **options):
    return fit(answers, replace(SMALL, refit=True, **options)).placement.labels


def assert_sound_tree(fitted, answers):
    labels, tree = fitted.placement.labels, fitted.tree
    assert fitted.levels == tuple(range(1, len(labels) + 1))
    assert (np.diff(tree.heights) <= 0).all() and tree.heights[-1] >= 0
    assert len(set(tree.centres.sum(1))) == 1
    for k in fitted.levels[1:]:
        before, after, parent = labels[k - 2], labels[k - 1], tree.splits[k - 1]
        assert (np.where(after == k, parent, after) == before).all()
        sizes = np.bincount(after, answers.weights, k + 1)
        assert sizes[1:].all() and sizes[parent] >= sizes[k] - 1e-9
        assert tree.centres[k - 1, :k].all()
    again = fitted.model.place(answers)
    assert (again.labels == labels).all() and (again.certainty == fitted.placement.certainty).all()


@forms
@bases
def test_mixed_weighted_answers_with_gaps_give_a_sound_tree_and_the_planted_segments(fit, base):
    answers, truth = mixed()
    fitted = fit(answers, replace(SMALL, levels=(24,), base=base))
    assert_sound_tree(fitted, answers)
    assert adjusted_rand(fitted.placement.labels[2], truth) > 0.85


@forms
@bases
@pytest.mark.parametrize("seed", range(12))
def test_tiny_and_ragged_data_give_a_sound_tree(fit, base, seed):
    random = np.random.default_rng(seed)
    items = (random.random((random.integers(4, 40), random.integers(1, 6))) < 0.4).astype(float)
    items[random.random(items.shape) < seed % 3 / 5] = np.nan
    items[:2, 0] = 0, 1
    answers = yes_no(items, random.lognormal(0, seed % 2 * 2, len(items)))
    options = Options((24,), seed, int(random.integers(1, 12)), int(random.integers(2, 25)), base)
    assert_sound_tree(fit(answers, options), answers)


@forms
def test_four_items_give_their_sixteen_patterns(fit):
    items = np.random.default_rng(0).integers(2, size=(500, 4))
    fitted = fit(yes_no(items), replace(SMALL, levels=(24,)))
    assert fitted.levels[-1] == 16
    assert adjusted_rand(fitted.placement.labels[-1], items @ [1, 2, 4, 8] + 1) == 1


@methods
def test_threads_and_the_order_of_columns_change_nothing_but_the_seed_does(fit, monkeypatch):
    items = random_profiles(0, 300, 10).items
    monkeypatch.setenv("SEGDASH_THREADS", "1")
    first = labels_of(fit, yes_no(items), replicates=7)
    monkeypatch.setenv("SEGDASH_THREADS", "3")
    assert (labels_of(fit, yes_no(items[:, ::-1]), replicates=7) == first).all()
    assert (labels_of(fit, yes_no(items), replicates=7, seed=1) != first).any()


@methods
def test_units_change_nothing(fit):
    answers, _ = mixed()
    scores = (*answers.scores[:2], (0.0, 25.0, 50.0, 75.0, 100.0), (), ())
    other = replace(
        answers, values=answers.values * [1, 1, 1, 1 / 13.7603, 7] + [0, 0, 0, 32, 0], scores=scores
    )
    assert (labels_of(fit, other) == labels_of(fit, answers)).all()


@methods
def test_constant_and_unanswered_items_change_nothing(fit):
    items = six_types(0, (40,) * 6).items
    wider = fit(yes_no(np.column_stack([np.ones(240), items, np.full(240, np.nan)])), SMALL)
    assert (wider.placement.labels == labels_of(fit, yes_no(items))).all()
    assert (wider.boxes[2, :3, 0] == 1).all() and np.isnan(wider.boxes[2, :3, -1]).all()


@methods
def test_new_respondents_are_placed_by_the_answers_they_gave(fit):
    planted = six_types(0, (150, 150), 0.95)
    fitted = fit(yes_no(planted.items), SMALL)
    new = np.full((3, 12), np.nan)
    new[0, :2], new[1, :2] = 1, 0
    own = [np.bincount(fitted.placement.labels[1][planted.labels == k]).argmax() for k in (1, 2)]
    assert fitted.model.place(yes_no(new)).labels[1].tolist() == [*own, 0]
    assert not fitted.model.place(yes_no(new[2:])).labels.any()
    assert fitted.model.place(yes_no(new[:0])).labels.shape == (8, 0)


@methods
def test_weights_decide_which_segment_is_the_larger(fit):
    planted = six_types(0, (200, 100), 0.95)
    weights = np.where(planted.labels == 1, 0.3, 2.4)
    assert np.mean(labels_of(fit, yes_no(planted.items))[1] == planted.labels) > 0.98
    assert np.mean(labels_of(fit, yes_no(planted.items, weights))[1] == 3 - planted.labels) > 0.98


def test_the_published_form_places_by_the_nearest_of_all_centres_and_certainty_is_the_vote_share():
    answers, _ = mixed(missing=0)
    fitted = fit_published(answers, SMALL)
    model, points = fitted.model, fit_space(answers)[1]
    distances = ((points.features[:, None, None] - model.centres.astype(float)) ** 2).sum(-1)
    nearest = model.leaf_of.ravel()[np.nanargmin(distances.reshape(len(points), -1), 1)]
    assert (fitted.placement.labels[-1] == nearest[points.pattern_of] + 1).all()
    votes = model.leaf_of[np.arange(30), np.nanargmin(distances, 2)] == nearest[:, None]
    assert fitted.placement.certainty[-1] == pytest.approx(votes.mean(1)[points.pattern_of], abs=1e-3)


@forms
def test_boxes_are_quantiles_of_the_centres_on_the_scale_of_the_answers(fit):
    fitted = fit(mixed()[0], SMALL)
    model = fitted.model
    used = ~np.isnan(model.centres[..., 0])
    for segment in range(8):
        centres = model.space.original(model.centres[used & (model.leaf_of == segment)])
        assert len(centres) == fitted.tree.centres[-1, segment]
        expected = np.quantile(centres, BOX_QUANTILES, axis=0).T
        assert fitted.boxes[-1, segment] == pytest.approx(expected, rel=1e-4, abs=1e-5)
    assert np.isnan(fitted.boxes[2, 3:]).all() and not np.isnan(fitted.boxes[2, :3]).any()


def test_boxes_from_subsamples_are_as_wide_as_from_full_samples(monkeypatch):
    answers, options = yes_no(six_types(0, (2000, 2000)).items), Options((2,), replicates=400, centres=2)
    full = fit_bagged(answers, options).boxes
    monkeypatch.setattr(effort, "LARGEST_SAMPLE", 400)
    sampled = fit_bagged(answers, options).boxes
    for level in (0, 1):
        widths = [np.nanmean(boxes[level, ..., 3] - boxes[level, ..., 1]) for boxes in (sampled, full)]
        # Left as they are, boxes from a tenth of the respondents would be 3.2 times as wide.
        assert 0.8 < widths[0] / widths[1] < 1.5


def test_effort_falls_with_the_size_of_the_data_unless_replicates_are_given():
    small, large = (fit_space(yes_no(random_profiles(0, size, 60).items))[1] for size in (500, 25_000))
    options = Options((5,))
    assert effort.default_effort(small, options) == effort.Effort(2000, 500, 1)
    assert effort.default_effort(large, options) == effort.Effort(910, 20_000, 0.8)
    assert effort.default_effort(small, replace(options, refit=True)).replicates == 250
    assert effort.default_effort(large, replace(options, refit=True, replicates=7)).replicates == 7
    wide = fit_space(yes_no(random_profiles(0, 50, 500).items))[1]
    assert effort.default_effort(wide, options).replicates == 400
    assert effort.published_effort(large, options) == effort.Effort(50, 25_000, 1)


def test_more_centres_than_a_tree_can_take_are_refused():
    with pytest.raises(InputError, match="fewer replicates"):
        fit_published(mixed()[0], Options((3,), replicates=5000))


@methods
def test_progress_only_rises(fit):
    shares = []
    fit(mixed()[0], SMALL, lambda done, step: shares.append(done))
    assert len(shares) > 5 and shares == sorted(shares) and 0.9 < shares[-1] <= 1


def test_the_default_finds_overlapping_unequal_segments_that_the_published_form_misses():
    planted = six_types(50, UNEQUAL_SIZES, 0.7)
    default, published = (
        adjusted_rand(
            fit(yes_no(planted.items), Options((6,), refit=True)).placement.labels[5], planted.labels
        )
        for fit in (fit_bagged, fit_published)
    )
    assert default > 0.4 and published < 0.35


def test_answers_without_structure_still_give_every_level_and_no_splinters():
    items = np.random.default_rng(0).random((600, 60)) < 0.3
    labels = fit_bagged(yes_no(items), Options((24,), replicates=300)).placement.labels
    assert len(labels) == 24
    assert np.bincount(labels[3])[1:].min() > 20


def test_crisp_groups_that_differ_on_one_of_two_amounts_are_kept_whole():
    random = np.random.default_rng(0)
    truth = random.integers(4, size=800)
    values = np.array([[0, 0], [10, 1], [20, 20], [30, 19]])[truth] + random.normal(size=(800, 2))
    answers = Answers(values, ("metric",) * 2, ((),) * 2, np.ones(800))
    assert adjusted_rand(labels_of(fit_bagged, answers)[3], truth + 1) == 1


def rerun_agreement(fit, items):
    runs = [fit(yes_no(items), Options((8,), seed)).placement.labels[2:] for seed in range(3)]
    pairs = [pair for both in itertools.combinations(runs, 2) for pair in zip(*both, strict=True)]
    return np.mean([adjusted_rand(*pair) for pair in pairs]), np.mean([one == other for one, other in pairs])


def test_reruns_of_the_default_agree_in_segments_and_in_their_numbers():
    items = random_profiles(7, 600, 16).items
    index, same_number = rerun_agreement(fit_bagged, items)
    assert index > 0.9 and same_number > 0.9
    assert rerun_agreement(fit_published, items)[0] < 0.6


def test_reruns_of_the_default_agree_on_a_real_survey(shared):
    assert rerun_agreement(fit_bagged, survey_items("vacation"))[0] > 0.9
