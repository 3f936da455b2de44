import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from segdash.analysis.typing_tool.logit import RIDGE, fit_logit, probabilities
from segdash.analysis.typing_tool.questionnaire import ask
from segdash.analysis.typing_tool.search import search_typing
from segdash.errors import InputError
from segdash.survey.prepare import centre
from segdash.survey.survey import Survey
from tests.analysis.known_segments import study_of


def noise(respondents, items):
    return pd.DataFrame(np.random.default_rng(1).random((respondents, items)) < 0.5).add_prefix("q")


def view_of(frame, labels, weight=None, background=()):
    basis = [name for name in frame if name not in (weight, *background)]
    survey = Survey.from_frame(frame, kinds={weight: "metric"} if weight else None)
    return study_of(survey, np.asarray(labels), weight, basis=basis).view(int(max(labels)))


def names(typing, count):
    return [question.name for question in typing.of_length(count).tool.questions]


@pytest.fixture(scope="module")
def golden():
    """Four segments made by q3 and q7. `twin` repeats q3, and the background's `tell` gives all away."""
    frame = noise(400, 10)
    labels = 1 + frame.q3 + 2 * frame.q7
    return view_of(
        frame.assign(twin=frame.q3, tell=labels.map("kind {}".format)), labels, background=["tell"]
    )


def test_the_regression_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    columns, weights = random.normal(size=(4, 300)), random.uniform(0.5, 2, 300)
    labels = (columns[:3] + random.normal(size=(3, 300))).argmax(axis=0)
    design = np.vstack([np.ones(300), columns])
    ours = fit_logit(design, np.eye(3)[labels].T * weights, np.zeros((3, 5)))
    theirs = LogisticRegression(C=1 / RIDGE, tol=1e-8).fit(columns.T, labels, weights)
    np.testing.assert_allclose(probabilities(ours @ design).T, theirs.predict_proba(columns.T), atol=0.01)


def test_it_finds_the_golden_questions_and_passes_over_a_repeat(golden):
    typing = search_typing(golden)
    assert typing.suggested == 2
    assert set(names(typing, 2)) in ({"q3", "q7"}, {"twin", "q7"})
    assert typing.of_length(2).by_segment == pytest.approx([1, 1, 1, 1])
    assert typing.of_length(1).accuracy < 0.6


def test_questions_can_be_forced_and_barred(golden):
    typing = search_typing(golden, forced=["q0", "q1"], barred=["q3"])
    assert typing.counts == list(range(2, 11))
    assert names(typing, 2) == ["q0", "q1"]
    assert set(names(typing, 4)[2:]) == {"twin", "q7"}
    assert "q3" not in names(typing, 10)


def test_the_background_is_asked_only_on_request(golden):
    assert "tell" not in names(search_typing(golden), 11)
    assert names(search_typing(golden, background=True), 1) == ["tell"]


def test_accuracy_on_random_segments_is_chance_because_the_choice_is_inside_the_folds():
    frame, labels = noise(120, 300), np.arange(120) % 2 + 1
    view = view_of(frame, labels)
    length = search_typing(view).of_length(15)
    typed = length.tool.classify([view.study.survey.values(q.name) for q in length.tool.questions])[0]
    assert (typed == labels).mean() > 0.85
    assert length.accuracy < 0.62


def test_accuracy_is_weighted_and_a_respondent_with_only_blanks_is_a_miss():
    labels = np.arange(200) % 2 + 1
    blank = np.arange(200) < 20
    frame = pd.DataFrame({"q": np.where(blank, np.nan, labels - 1), "w": np.where(blank, 9.0, 1.0)})
    assert search_typing(view_of(frame, labels, "w")).of_length(1).accuracy == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"forced": ["q1"], "barred": ["q1"]}, "both forced and barred"),
        ({"barred": [*(f"q{at}" for at in range(10)), "twin"]}, "Every question is barred"),
        ({"forced": ["q77"]}, "no variable called"),
    ],
)
def test_impossible_choices_are_refused(golden, options, cause):
    with pytest.raises(InputError, match=cause):
        search_typing(golden, **options)


def test_codes_are_accepted_unless_one_reads_like_another_answers_label():
    survey = Survey.from_frame(pd.DataFrame({"q": [1, 2, 3] * 5}), kinds={"q": "ordinal"})

    def labelled(*answers):
        return ask(
            survey.with_codebook(survey.codebook.replacing(survey.variable("q").but(answers=answers))), "q"
        )

    assert labelled("Low", "Middle", "High").value_of("3") == 2
    assert labelled("0", "1", "2").value_of("1") == 1
    assert "3" not in labelled("0", "1", "2").spellings


def test_a_centred_rating_is_asked_as_the_plain_rating():
    frame = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (200, 3))).add_prefix("r")
    survey = Survey.from_frame(frame, kinds=dict.fromkeys(frame, "ordinal"))
    survey = survey.with_codebook(centre(survey, list(frame)))
    basis = [variable.name for variable in survey.variables if variable.derived]
    view = study_of(survey, 1 + (frame.r0 > frame.r1).to_numpy(), basis=basis).view(2)
    assert set(names(search_typing(view), 2)) == {"r0", "r1"}
