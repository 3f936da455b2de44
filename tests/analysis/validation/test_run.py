import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import jaccard_score, silhouette_score

from segdash.analysis.validation import sample as sample_module
from segdash.analysis.validation.report import Validation, badge
from segdash.analysis.validation.run import validate
from segdash.analysis.validation.sample import Sample
from segdash.analysis.validation.trials import best_jaccards
from segdash.errors import InputError
from segdash.segments.methods import METHODS
from tests.analysis.validation.studies import factor, frame_of, study_of, three_types


@pytest.fixture(scope="module")
def planted():
    study = study_of(three_types())
    return study, validate(study)


def test_planted_types_are_natural_and_their_number_is_proposed_first(planted):
    _, found = planted
    assert found.verdict.structure == "natural"
    assert "most at 3 segments" in found.verdict.explanation
    assert found.proposed[0] == 3
    assert 2 <= len(found.proposed) <= 3


@pytest.mark.parametrize(("loading", "structure"), [(0, "convenient"), (0.75, "reproducible")])
def test_noise_is_a_convenient_split_and_a_factor_is_only_reproducible(loading, structure):
    assert validate(study_of(factor(loading))).verdict.structure == structure


def test_true_types_hold_and_their_fragments_do_not(planted):
    study, found = planted
    assert set(found.stability) == {branch.id for branch in study.solution.branches}
    assert {badge(found.stability[branch]) for branch in study.solution.cut(3)} == {"stable"}
    assert np.median([found.stability[branch] for branch in study.solution.cut(20)]) < 0.6


def test_the_table_describes_the_runs_own_segments(planted):
    study, found = planted
    level, labels = found.levels[2], study.solution.labels(4)
    assert level.k == 4
    assert level.smallest == pytest.approx(np.bincount(labels)[1:].min() / len(labels))
    assert level.silhouette == pytest.approx(silhouette_score(three_types().astype(float), labels), abs=1e-4)


def test_a_segments_jaccard_is_with_its_closest_match():
    study = study_of(factor(0.5), "kmeans", segments=3)
    labels, other = study.solution.labels(3), np.random.default_rng(0).integers(1, 4, 500)
    expected = [max(jaccard_score(labels == own, other == match) for match in (1, 2, 3)) for own in (1, 2, 3)]
    assert best_jaccards(Sample(study), {3: other}) == pytest.approx(expected)


def test_results_arrive_in_steps_and_the_steps_do_not_change_the_last(monkeypatch):
    study, heard, shares = study_of(three_types(), "kmeans", segments=range(2, 5)), [], []
    found = validate(study, lambda done, step: shares.append(done), heard.append, pairs=8)
    table, draft = heard
    assert table.levels and table.verdict is None
    assert draft.verdict and not draft.complete and draft.effort.pairs < found.effort.pairs
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1)
    monkeypatch.setenv("SEGDASH_THREADS", "1")
    assert Validation.model_validate_json(found.model_dump_json()) == validate(study, pairs=8)


def test_a_latent_class_fit_is_proposed_by_its_criteria():
    found = validate(study_of(three_types(), "latent-class", segments=range(2, 5)), pairs=3)
    assert found.proposed[0] == 3
    assert "BIC" in found.proposals[0].reasons[0]


def test_putting_everyone_in_one_class_is_not_stability():
    study = study_of(factor(0), "latent-class", segments=range(2, 4), select=True)
    found = validate(study, pairs=6)
    assert found.verdict.structure == "convenient"
    assert max(level.stability.data.mean for level in found.levels) < 0.5


@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_validated_on_mixed_weighted_answers_with_gaps(method):
    random, frame = np.random.default_rng(0), three_types(150)
    frame["region"] = pd.Categorical(np.where(frame.item00, "north", random.choice(["south", "east"], 150)))
    frame["spend"] = np.where(random.random(150) < 0.1, np.nan, random.normal(100 * frame.item05, 20))
    frame["w"] = np.where(np.arange(150) < 5, 0, random.uniform(0.5, 2, 150))
    study = study_of(frame, method, segments=3, weight="w")
    found = validate(study, pairs=2)
    three = next(level for level in found.levels if level.k == 3)
    assert found.effort.respondents == 145
    assert three.stability.data.mean > three.stability.shuffled.mean + 0.2


@pytest.mark.parametrize(
    ("items", "method", "segments"),
    [
        ([[0, 1], [0, 1], [0, 1], [1, 0]], "bagged", None),
        ([[0], [1], [0], [1], [1]], "kmeans", None),
        (np.eye(6), "kmeans", 1),
        (np.eye(6), "latent-class", None),
    ],
)
def test_a_tiny_survey_gets_a_verdict_and_no_claim(items, method, segments):
    found = validate(study_of(frame_of(items), method, segments=segments), pairs=10)
    assert found.complete and found.verdict.structure == "convenient"
    assert Validation.model_validate_json(found.model_dump_json()) == found


def test_a_large_survey_is_sampled_unless_full_pairs_are_asked_for(monkeypatch):
    monkeypatch.setattr(sample_module, "MOST_RESPONDENTS", 100)
    study = study_of(three_types(), "kmeans", segments=3)
    assert validate(study, pairs=2).effort.respondents == 100
    assert validate(study, pairs=2, full=True).effort.respondents == 360


def test_a_method_that_finds_nothing_in_shuffled_answers_has_beaten_them():
    found = validate(study_of(three_types(1500), "tree-kmeans", segments=3), full=True, pairs=3)
    shuffled = found.levels[0].separation.shuffled
    assert (shuffled.count, shuffled.quantiles[2]) == (3, pytest.approx(0, abs=0.05))
    assert found.verdict.structure == "natural"


def test_too_wide_a_basis_is_refused_before_any_refit(planted, monkeypatch):
    monkeypatch.setattr("segdash.analysis.validation.run.MOST_COLUMNS", 11)
    with pytest.raises(InputError, match=r"has 12 variables .* at most 11"):
        validate(planted[0], progress=pytest.fail)
