import numpy as np
import pandas as pd
import pytest

from segdash.errors import InputError
from segdash.survey import prepare
from segdash.survey.codebook import Condition
from segdash.survey.edits import edit
from tests.survey.tables import AGREEMENT, answers, of

RATINGS = ["Q1_1", "Q1_2", "Q1_3"]


@pytest.fixture
def survey():
    return of(
        Q1_1=[1, 4, 5, 99, 3],
        Q1_2=[2, 4, 1, 5, 3],
        Q1_3=[3, 4, 3, 4, 3],
        age=[18, 29, 30, 64, None],
        pet=["Cat", "Dog", "Newt", "Cat", "N/A"],
        car=[1, 2, 2, 1, -1],
    )


def edited(survey, name, **fields):
    return survey.with_codebook(edit(survey, {name: fields}))


def test_an_edit_makes_a_new_codebook_and_leaves_the_old_survey(survey):
    changed = edited(
        survey, "pet", label="Pets? - First", battery="Pets?", answers=["Newt", "Cat", "Dog"], kind="ordinal"
    )
    assert (changed.variable("pet").item, changed.values("pet")[:3].tolist()) == ("First", [1, 2, 0])
    assert survey.values("pet")[:3].tolist() == [0, 1, 2]


def test_missing_codes_can_be_added_and_taken_away(survey):
    changed = edited(survey, "Q1_1", missing=["3.0"])
    assert answers(changed, "Q1_1") == ["1", "4", "5", "99", None]
    assert edited(changed, "Q1_1", missing=["99"]).variable("Q1_1") == survey.variable("Q1_1")
    assert answers(edited(survey, "pet", missing=["NEWT"]), "pet")[2:] == [None, "Cat", "N/A"]
    assert answers(edited(survey, "age", missing=["64"]), "age")[2:] == [30, None, None]
    assert answers(edited(survey, "car", missing=[]), "car")[-1] == "No"


def test_yes_can_be_flipped_or_confirmed(survey):
    assert answers(edited(survey, "car", flip=True), "car") == ["No", "Yes", "Yes", "No", None]
    assert not edited(survey, "car", flip=False).variable("car").guessed
    ticks = of(Q1_1=["a", "", ""], Q1_2=["", "b", ""])
    assert answers(edited(ticks, "Q1_1", flip=True), "Q1_1") == ["No", "Yes", None]


def test_kinds_can_be_changed(survey):
    assert answers(edited(survey, "Q1_1", kind="metric"), "Q1_1") == [1, 4, 5, None, 3]
    assert edited(survey, "age", kind="nominal").variable("age").answers == ("18", "29", "30", "64")
    assert edited(survey, "Q1_3", kind="binary").values("Q1_3").tolist() == [0, 1, 0, 1, 0]
    assert edited(survey, "Q1_3", kind="text").variable("Q1_3").role == "ignore"


def test_dont_know_is_a_category_until_the_categories_become_a_scale():
    survey = of(q=["Don't know", "Gold", "Silver", "Bronze"])
    assert survey.variable("q").answers == ("Bronze", "Gold", "Silver", "Don't know")
    assert answers(edited(survey, "q", kind="ordinal"), "q")[0] is None


def test_there_is_one_weight(survey):
    twice = edited(edited(survey, "age", role="weight"), "Q1_2", role="weight")
    assert [v.name for v in twice.variables if v.role == "weight"] == ["Q1_2"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"kind": "metric"}, "no numbers"),
        ({"kind": "binary"}, "3 answers"),
        ({"kind": "colour"}, "not a kind"),
        ({"role": "weight"}, "cannot be the weight"),
        ({"kind": "text", "role": "basis"}, "not analysed"),
        ({"answers": ["Cat"]}, "each answer"),
        ({"flip": True}, "not a yes/no"),
        ({"name": "x"}, "cannot be edited"),
    ],
)
def test_edits_that_make_no_sense_are_refused(survey, fields, message):
    with pytest.raises(InputError, match=message):
        edit(survey, {"pet": fields})


def test_top_box_takes_over_the_basis_and_gives_it_back(survey):
    boxed = survey.with_codebook(prepare.top_box(survey, RATINGS, 2))
    assert answers(boxed, "Q1_1_top2") == ["No", "Yes", "Yes", None, "No"]
    assert boxed.proposed_basis() == tuple(f"{name}_top2" for name in RATINGS)
    assert prepare.remove_prepared(boxed, boxed.proposed_basis()) == survey.codebook
    lowest = survey.with_codebook(prepare.top_box(survey, ["Q1_1"], bottom=True))
    assert answers(lowest, "Q1_1_bottombox")[:2] == ["Yes", "No"]
    with pytest.raises(InputError, match="is used by"):
        edit(boxed, {"Q1_1": {"kind": "metric"}})


def test_the_top_box_of_a_falling_scale_is_its_first_answer():
    survey = of(q=pd.Categorical(["Strongly agree", "Strongly disagree"], AGREEMENT[::-1], ordered=True))
    assert answers(survey.with_codebook(prepare.top_box(survey, ["q"])), "q_topbox") == ["Yes", "No"]


def test_steps_build_on_each_other(survey):
    survey = survey.with_codebook(prepare.reverse(survey, ["Q1_1"]))
    assert answers(survey, "Q1_1_reversed") == ["5", "2", "1", None, "3"]
    survey = survey.with_codebook(prepare.top_box(survey, ["Q1_1_reversed"]))
    assert answers(survey, "Q1_1_reversed_topbox")[:3] == ["Yes", "No", "No"]
    assert survey.sources("Q1_1_reversed_topbox") == {"Q1_1", "Q1_1_reversed"}
    undone = survey.with_codebook(prepare.remove_prepared(survey, ["Q1_1_reversed"]))
    assert (len(undone.variables), list(undone.proposed_basis())) == (6, RATINGS)


def test_the_top_box_of_reversed_words_is_their_other_end():
    survey = of(q=AGREEMENT)
    survey = survey.with_codebook(prepare.reverse(survey, ["q"]))
    assert survey.with_codebook(prepare.top_box(survey, ["q_reversed"])).values(
        "q_reversed_topbox"
    ).tolist() == [1, 0, 0, 0, 0]


def test_merging_and_banding(survey):
    merged = survey.with_codebook(prepare.merge(survey, ["pet"], {"Cat": "Furry", "Dog": "Furry"}))
    assert answers(merged, "pet_merged") == ["Furry", "Furry", "Newt", "Furry", None]
    banded = survey.with_codebook(prepare.band(survey, ["age"], [50, 30]))
    assert answers(banded, "age_banded") == ["Under 30", "Under 30", "30–49", "50 or more", None]


def test_centring_takes_off_each_respondents_own_mean(survey):
    centred = survey.with_codebook(prepare.centre(survey, RATINGS))
    np.testing.assert_allclose(centred.values("Q1_2_centred"), [0, 0, -2, 0.5, 0])


def test_straight_liners_are_flagged_and_filters_combine(survey):
    survey = survey.with_codebook(prepare.flag_straight_liners(survey, RATINGS))
    survey = survey.with_codebook(
        prepare.add_filter(survey, Condition(variable="Straight-liner", answers=("No",)))
    )
    assert survey.included().tolist() == [True, False, True, True, False]
    survey = survey.with_codebook(prepare.add_filter(survey, Condition(variable="age", low=20, high=30)))
    assert survey.included().tolist() == [False, False, True, False, False]
    with pytest.raises(InputError, match="no respondents"):
        prepare.add_filter(survey, Condition(variable="pet", answers=("Dog",)))
    assert len(prepare.remove_prepared(survey, ["Straight-liner"]).filters) == 1


def test_a_step_refuses_the_wrong_kind(survey):
    with pytest.raises(InputError, match="“pet” is nominal"):
        prepare.top_box(survey, ["pet"])
