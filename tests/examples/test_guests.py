import numpy as np
import pytest

import segdash
from segdash.examples import EXAMPLES
from segdash.examples.guests import ACTIVITIES, QUESTION, guest_frame, guest_segments, guest_survey
from segdash.stats.agreement import adjusted_rand


def test_the_activities_have_the_shares_of_the_paper():
    frame = guest_frame()
    assert len(frame) == 5365
    shares = 100 * frame[list(ACTIVITIES)].mean().to_numpy()
    assert shares == pytest.approx([30, 62, 14, 75, 93, 21, 77, 80, 71, 78, 45, 13], abs=0.02)


def test_the_background_follows_the_paper_by_segment():
    segments = guest_frame().groupby(guest_segments())
    assert segments["age"].median().tolist() == [45, 53, 53, 55, 48]
    assert segments["stay"].median().tolist() == [12, 10, 8, 7, 9]
    assert segments["spending"].median().tolist() == pytest.approx(
        [47.76, 68.01, 52.4, 56.02, 52.43], abs=0.1
    )
    agents = segments["information"].agg(lambda answers: 100 * np.mean(answers.astype(str) == "Travel agent"))
    assert agents.tolist() == pytest.approx([11.29, 6.5, 8.42, 22.08, 8.8], abs=0.3)


def test_the_survey_has_one_battery_and_ordered_scales():
    survey = guest_survey()
    assert survey.proposed_basis() == tuple(ACTIVITIES)
    assert [variable.item for variable in survey.batteries[QUESTION]][:2] == ["Cycling", "Swimming"]
    assert survey.variable("prior_holidays").answers == ("Never", "Once", "Twice or more")
    assert [survey.variable(name).kind for name in ("revisit", "information")] == ["ordinal", "nominal"]


def test_the_default_method_finds_the_five_segments():
    assert adjusted_rand(segdash.fit(guest_survey()).labels(5), guest_segments()) > 0.65


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_each_example_opens_with_a_basis_and_says_that_it_is_simulated(example):
    assert "simulated" in example.title
    assert len(example.survey().proposed_basis()) > 5
