import numpy as np
import pandas as pd
import pytest

from benchmarks.sentences import false_claims, reported, studies
from segdash.analysis.cards import cards
from segdash.figures.cards import sentences
from tests.analysis.known_segments import known_view

LABELS = np.repeat([1, 2, 3], [400, 400, 20])
FIRST = LABELS == 1
ROW = np.arange(len(LABELS))


def said(column, **describe):
    return [sentences(card) for card in cards(known_view(pd.DataFrame({"q": column}), LABELS, **describe))]


@pytest.mark.parametrize("weighted", [False, True])
def test_noise_seldom_yields_a_claim(weighted):
    # At a true rate of 5%, more than 12 in 120 happen once in 140 runs.
    assert false_claims(studies(120, 10, weighted=weighted)) <= 0.1


def test_a_planted_difference_of_15_points_is_reported():
    assert reported(studies(100, 10, planted=(0.45, 0.3))) >= 0.9


def test_a_category_is_told_by_the_answer_that_is_more_common():
    answers = pd.Categorical(np.where(np.where(FIRST, 3, 1) > ROW % 4, "North", "South"))
    first, second, _ = said(answers, labels={"q": "Region"})
    assert first == [
        "They stand out as high on “odd”.",
        "They more often answer “North” to “Region” (75% against 49% overall).",
    ]
    assert second[1] == "They more often answer “South” to “Region” (75% against 51% overall)."


def test_a_number_is_told_by_its_median():
    first, second, _ = said(
        ROW % 21 + np.where(FIRST, 20.0, 40.0), labels={"q": "Age"}, kinds={"q": "metric"}
    )
    assert first[1] == "They are lower on “Age” (median 30 against 40 overall)."
    assert second[1] == "They are higher on “Age” (median 50 against 40 overall)."


def test_equal_medians_give_way_to_means():
    visits = np.where(FIRST & (ROW % 4 == 0), 8.0, 0.0)
    assert (
        said(visits, kinds={"q": "metric"})[0][1]
        == "They are higher on “q” (mean 2.00 against 0.98 overall)."
    )


def test_no_difference_and_too_few_respondents_are_said_so():
    first, _, tiny = said(ROW % 2 == 0)
    assert first[1:] == ["No background question sets them apart beyond chance."]
    assert tiny[1:] == ["They are too few to test against the other respondents."]


def test_who_is_in_it_falls_back_on_plain_figures():
    frame = pd.DataFrame({"region": pd.Categorical(np.where(ROW % 4, "North", "South"))})
    card = cards(known_view(frame, LABELS))[0]
    assert [(fact.measure.label, fact.value, fact.direction) for fact in card.who] == [("North", 0.75, 0)]
    assert ([trait.column.label for trait in card.more], card.less, card.findings) == (["odd"], [], [])
