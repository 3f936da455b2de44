import numpy as np
import pytest

import segdash
from segdash.analysis.basis_profiles import Marker, mark
from segdash.analysis.profiles import preview_split, profile, split_gains
from segdash.analysis.study import Study
from segdash.segments.segmentation import Segmentation, Styles
from tests.segments.samples import ITEMS, three_types


def study_of(frame, basis=ITEMS, **settings):
    survey = segdash.Survey.from_frame(frame)
    return Study(survey, segdash.fit(survey, basis, replicates=60, **settings))


@pytest.mark.parametrize("method", ["bagged", "kmeans"])
def test_means_and_shares_are_those_of_the_weighted_respondents(method):
    frame = three_types()[0].astype({"spa": float}).assign(weight=np.linspace(0.2, 3, 400))
    frame.loc[::7, "spa"] = np.nan
    view = study_of(frame, ["spa", "age", "region", "hiking"], weight="weight", method=method).view(4)
    profiles = profile(view)
    values = frame.assign(**{f"region: {name}": frame.region == name for name in set(frame.region)})
    assert [column.variable.name for column in profiles.columns] == ["spa", "age", *["region"] * 3, "hiking"]
    for segment in view.segments:
        members = values[view.labels() == segment.number]
        assert segment.share == pytest.approx(members.weight.sum() / frame.weight.sum())
        for at, column in enumerate(profiles.columns):
            answered = members.dropna(subset=column.label)
            expected = np.average(answered[column.label], weights=answered.weight)
            assert profiles.means[segment.number - 1, at] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("mean", "total", "quartiles", "is_share", "expected"),
    [
        (0.90, 0.60, (0.8, 0.95), True, Marker.HIGH),
        (0.90, 0.60, (0.5, 0.95), True, Marker.UNCERTAIN_HIGH),
        (0.80, 0.60, (0.75, 0.85), True, Marker.NONE),
        (0.04, 0.10, (0.02, 0.06), True, Marker.LOW),
        (0.07, 0.10, (0.06, 0.08), True, Marker.NONE),
        (2.4, 3.0, (2.2, 3.1), False, Marker.UNCERTAIN_LOW),
        (2.6, 3.0, (2.5, 2.7), False, Marker.NONE),
    ],
)
def test_a_marker_needs_both_distance_and_a_box_on_one_side(mean, total, quartiles, is_share, expected):
    box = np.array([[[0, quartiles[0], mean, quartiles[1], 5]]])
    assert (
        mark(np.array([[mean]]), np.array([total]), np.ones(1), box, np.array([is_share])).item() == expected
    )


def test_a_question_names_a_segment_without_its_opening_words():
    questions = [f"Do you ever {item}?" for item in ITEMS]
    frame = three_types()[0]
    asked = study_of(frame.rename(columns=dict(zip(ITEMS, questions, strict=True))), questions)
    names = [
        {frozenset(s.name.lower().split(" & ")) for s in study.view(3).segments}
        for study in (asked, study_of(frame))
    ]
    assert names[0] == names[1]


def test_segments_are_named_after_what_they_do():
    names = [segment.name.lower() for segment in study_of(three_types()[0]).view(3).segments]
    pairs = {frozenset(ITEMS[first : first + 2]) for first in (0, 2, 4)}
    assert {frozenset(name.split(" & ")) for name in names} == pairs


def test_an_item_that_several_batteries_share_is_told_apart():
    names = [
        f"Which brands are {word} to you? - {brand}"
        for word in ("fun", "old")
        for brand in ("Coke", "Pepsi", "Fanta")
    ]
    frame = three_types()[0].rename(columns=dict(zip(ITEMS, names, strict=True)))
    titles = [column.title for column in study_of(frame, names).profiles.columns]
    assert titles == [f"{brand} ({word})" for word in ("fun", "old") for brand in ("Coke", "Pepsi", "Fanta")]


def test_edits_stay_with_their_branch_at_another_cut():
    study = study_of(three_types()[0])
    kept = next(segment for segment in study.view(3).segments if segment.branch in study.solution.cut(4))
    styles = Styles(names={kept.branch: "Ours"}, colours={kept.number: "#123456"}, order=(kept.number,))
    view = study.view(Segmentation(branches=study.solution.cut(4), styles=styles))
    assert (view.segments[0].name, view.segments[0].colour) == ("Ours", "#123456")
    assert np.array_equal(view.labels() == 1, study.solution.members(kept.branch))


def test_gains_add_up_to_the_variance_explained():
    frame = three_types()[0]
    study = study_of(frame)
    within = frame[ITEMS] - frame[ITEMS].groupby(study.solution.labels(5)).transform("mean")
    explained = 1 - (within**2).sum().sum() / (frame[ITEMS].var(ddof=0).sum() * len(frame))
    assert sum(split_gains(study)[k] for k in range(2, 6)) == pytest.approx(explained)


def test_a_preview_shows_the_items_that_the_split_turns_on():
    study = study_of(three_types()[0])
    (mixed,) = set(study.solution.cut(2)) - set(study.solution.cut(3))
    preview = preview_split(study, mixed)
    assert sum(preview.respondents) == study.respondents[mixed]
    assert {column.label for column, _, _ in preview.differences[:4]} == set(ITEMS[2:])
