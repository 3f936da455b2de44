import numpy as np
import pandas as pd
import pytest

from segdash.errors import InputError
from segdash.survey.account import findings, has_questions, weight_report
from segdash.survey.advice import basis_warnings
from segdash.survey.survey import Survey
from tests.survey.tables import AGREEMENT, answers, of, simulated, yes_of

RNG = np.random.default_rng(0)
SPELLINGS = (
    "1/0 1.0/0.0 1/2 1/-1 TRUE/FALSE T/F Yes/no y/N Ja/Nein Oui/Non Sí/No Sì/No Sim/Não Tak/Nie ja/nee"
)
SPELLINGS += " Checked/Unchecked WAHR/FALSCH J/N Kyllä/Ei x/ 1/ Yes/ Y/ golf/"


@pytest.mark.parametrize(
    "spelling", [*SPELLINGS.split(), "Golf/Not selected", "Golf/NO TO: Golf", "1 - Yes/2 - No"]
)
def test_yes_and_no_in_every_spelling(spelling):
    yes, no = spelling.split("/")
    survey = of(golf=[yes, no, no, f" {yes.upper()} ", no])
    assert answers(survey, "golf") == ["Yes", "No", "No", "Yes", "No"]
    assert survey.variable("golf").guessed == (spelling == "1/2")


def test_number_or_blank_ticks_and_items_that_all_or_none_chose():
    survey = of(Q1_1=["1", "", "1"], Q1_2=["2", "2", "2"], Q1_3=["", "3", ""], Q1_4=["", "", ""])
    assert [yes_of(survey, v.name) for v in survey.variables] == [(2, 3), (3, 3), (1, 3), (0, 3)]
    survey = of(Q1_1=[1, 2, 2], Q1_2=[2, 2, 2], Q1_3=[1, 1, None])
    assert [yes_of(survey, v.name) for v in survey.variables] == [(1, 3), (0, 3), (2, 2)]
    assert has_questions(survey) and "Does 1 mean yes" in findings(survey)[0].text


@pytest.mark.parametrize(
    "cells",
    [["M", "F"], ["Male", "Female"], ["N", "S"], ["A", "B"], ["No", "Maybe"], ["Yes", "No", "Only abroad"]],
)
def test_other_pairs_are_categories(cells):
    assert of(q=cells * 5).variable("q").kind == "nominal"


@pytest.mark.parametrize(
    "scale",
    [
        "|".join(AGREEMENT),
        "Strongly disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Strongly agree",
        "Very dissatisfied|Dissatisfied|Neither|Satisfied|Very satisfied",
        "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
        "Not at all likely|Not so likely|Somewhat likely|Very likely",
        "Very unimportant|Unimportant|Important|Very important",
        "Definitely not|Probably not|Might or might not|Probably yes|Definitely yes",
        "Definitely would not buy|Probably would not buy|Might or might not buy|Probably would "
        "buy|Definitely would buy",
        "None at all|A little|A moderate amount|A lot|A great deal",
        "Never|Rarely|Sometimes|Often|Always",
        "Poor|Fair|Good|Very good|Excellent",
        "Much worse|Worse|About the same|Better|Much better",
        "Low|Medium|High",
        "Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll und ganz zu",
        "Pas du tout d'accord|Plutôt pas d'accord|Plutôt d'accord|Tout à fait d'accord",
        "Muy en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Muy de acuerdo",
        "Helemaal oneens|Oneens|Neutraal|Eens|Helemaal eens",
        "Never|Once a year|Every three months|Once a month|2-3 times a month|Once a week|Daily",
        "Under 18|18-24|25-34|35 to 64|65+",
        "Less than $9,999|$10,000 to $24,999|$25k-$100k|$100,000 or more",
        "unter 1.000 €|1.000 bis 2.500 €|über 2.500 €",
        "Below 30 minutes|30 minutes to 1 hour|1 to 2 hours|More than 2 hours",
        "0|1|2|3 or more",
        "10 or younger|11|12|13|14|15|16 or older",
        "I hate it!-5|-4|-1|0|+2|+4|I love it!+5",
        "1 - Old-fashioned|2|3|4|5 - Modern",
        "--|-|0|+|++",
    ],
)
def test_scales_in_words_keep_their_order(scale):
    order = scale.split("|")
    variable = of(q=[*sorted(order), "Don't know"] * 3).variable("q")
    assert (variable.kind, list(variable.answers), variable.missing) == ("ordinal", order, ("don't know",))


def test_a_scale_that_states_its_numbers_scores_them():
    assert of(q=["I hate it!-5", "+2", "0", "I love it!+5"]).scores("q").tolist() == [-5, 2, 0, 5]


@pytest.mark.parametrize(
    "cells",
    [
        ["Brand 1", "Brand 2", "Brand 10"],
        ["High school", "College", "No degree"],
        ["None", "Cat", "Dog"],
        ["NA", "EU", "APAC"],
    ],
)
def test_names_are_no_scale_and_none_is_an_answer(cells):
    survey = of(q=cells * 4)
    assert (survey.variable("q").kind, answers(survey, "q")) == ("nominal", cells * 4)


def test_items_of_a_battery_share_their_scale():
    survey = of(Q1_1=AGREEMENT * 2, Q1_2=["Agree", "Neutral"] * 5, Q2_1=[1, 2, 3, 4, 5] * 2, Q2_2=[3, 4] * 5)
    assert (list(survey.variable("Q1_2").answers), survey.values("Q2_2")[0]) == (AGREEMENT, 2)


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([1, 2, 3, 4, 5, 99], ["99"]),
        ([1, 2, 3, 4, 5, 98, 99, -1], ["-1", "98", "99"]),
        ([1, 2, 3, 4, 5, 8, 9], ["8", "9"]),
        ([0, 1, 9], ["9"]),
        ([*range(11), 99, -1], ["-1", "99"]),
        ([*range(18, 80), 999], ["999"]),
        ([*range(18, 80), 99], ["99"]),
        ([*np.arange(0.5, 400), -99], ["-99"]),
        (range(1, 10), []),
        (range(100), []),
        (range(18, 100), []),
        (range(-3, 4), []),
        ([-2, -1, 1, 2], []),
        ([-1, 0, 1], []),
        (range(-120, 120), []),
    ],
)
def test_codes_that_stand_apart_are_missing(values, codes):
    survey = of(q=list(values) * 4)
    assert sorted(survey.variable("q").missing) == codes
    assert np.isnan(survey.values("q")).sum() == 4 * len(codes)


def test_a_slip_does_not_change_the_kind_and_is_reported():
    survey = of(
        a=["1", "2", "3", "4"] * 50 + ["ca. 3"],
        b=["Yes", "No"] * 100 + ["Yse"],
        c=[*map(str, np.arange(200) / 3), "lots"],
    )
    assert [v.kind for v in survey.variables] == ["ordinal", "binary", "metric"]
    said = " ".join(finding.text for finding in findings(survey))
    assert all(slip in said for slip in ("ca. 3", "Yse", "lots"))


@pytest.mark.parametrize(
    ("text", "number"),
    [("$1,200.50", 1200.5), ("1 200,50 €", 1200.5), ("12.5%", 12.5), ("−3.5", -3.5), ("(3.50)", -3.5)],
)
def test_numbers_as_spreadsheets_show_them(text, number):
    assert of(q=[text, "7"]).values("q")[0] == number


def test_kinds_of_a_frame():
    survey = of(
        ordered=pd.Categorical(["b", "a", "c"] * 40, ["c", "b", "a"], ordered=True),
        unordered=pd.Categorical([1, 2, 3] * 40),
        flag=pd.array([True, False, None] * 40, "boolean"),
        spend=RNG.gamma(2, 40, 120),
        trips=RNG.poisson(2, 120),
        day=pd.date_range("2024-01-01", periods=120),
        typed=pd.date_range("2024-01-01", periods=120).strftime("%d.%m.%Y"),
        customer=np.arange(120) * 7919 + 2**60,
        comment=[f"What respondent {number} had to say about it" for number in range(120)],
    )
    kinds = ["ordinal", "nominal", "binary", "metric", "count", "date", "date", "id", "text"]
    assert [v.kind for v in survey.variables] == kinds
    assert survey.variable("ordered").answers == ("c", "b", "a")
    assert survey.text("customer")[1] == str(2**60 + 7919)
    with pytest.raises(InputError, match="Did you mean “spend”"):
        survey.values("Spent")


def _items(names, values=(0, 1)):
    return {name: RNG.choice(values, 200) for name in names}


def test_the_basis_is_the_yes_no_items_without_demographics_or_metadata():
    motives = ["rest", "sport", "children", "culture", "nature", "fun"]
    survey = of(
        **_items(["Finished", "consent", "gender", *motives, "married"]), age=RNG.integers(18, 80, 200)
    )
    assert list(survey.proposed_basis()) == motives


def test_ratings_are_the_basis_where_there_are_no_yes_no_items():
    ratings = [f"Q1_{number}" for number in range(1, 7)]
    survey = of(**_items(["member", "owner"]), **_items([*ratings, "education"], (1, 2, 3, 4, 5)))
    assert list(survey.proposed_basis()) == ratings


def test_the_basis_is_whole_batteries_that_most_were_asked():
    columns = _items(f"Q{question}_{item}" for question in range(1, 9) for item in range(1, 15))
    columns |= _items((f"Q9_{item}" for item in range(1, 30)), (0, 1, *[np.nan] * 6))
    survey = of(**columns)
    assert {survey.variable(name).battery for name in survey.proposed_basis()} == {"Q1", "Q2"}
    assert len(survey.proposed_basis()) == 28


@pytest.mark.parametrize("name", ["weight", "Gewicht", "poids", "WT", "final_weight", "wgt_w1"])
def test_a_weight_is_proposed(name):
    assert of(a=[0, 1, 1], **{name: [0.5, 1.2, 1.3]}).proposed_weight() == name


def test_a_body_weight_or_a_rating_of_weight_is_no_weight():
    assert of(height=[170, 180, 165], weight=[60.5, 81, 72]).proposed_weight() is None
    assert of(price=[1, 5, 3], weight=[2, 4, 5]).proposed_weight() is None


def test_unusable_weights_are_zero_and_reported():
    survey = of(weight=[1.5, 4.5, 0, -2, None, 3, 3])
    np.testing.assert_allclose(survey.weights("weight"), [0.5, 1.5, 0, 0, 0, 1, 1], rtol=1e-6)
    report = weight_report(survey, "weight")
    assert (report.usable, report.zero, report.negative, report.missing) == (4, 1, 1, 1)
    assert report.effective == pytest.approx(12**2 / 40.5)
    assert "1 zero, 1 negative, 1 missing" in str(report)


@pytest.mark.parametrize("factor", [1e-9, 1 / 3, 5537.3])
def test_rescaled_weights_are_bit_equal(factor):
    weights = RNG.lognormal(size=20_000)
    np.testing.assert_array_equal(of(w=weights * factor).weights("w"), of(w=weights).weights("w"))


def test_warnings_about_a_thin_sample_and_near_duplicates():
    frame = simulated(400)
    survey = Survey.from_frame(frame.assign(walking=frame.hiking.mask(frame.index < 100)))
    assert basis_warnings(survey, ["hiking", "spa", "golf", "wine"]) == []
    thin, duplicate = basis_warnings(survey, ["hiking", "spa", "golf", "wine", "walking"])
    assert "80 per variable" in thin and "“hiking” and “walking”" in duplicate


def test_a_slip_of_the_keyboard_leaves_a_scale_a_scale():
    survey = of(trust=["Agre", "Strongly disagree", *AGREEMENT[1:] * 50])
    assert (survey.variable("trust").kind, survey.variable("trust").answers) == ("ordinal", tuple(AGREEMENT))
    assert answers(survey, "trust")[:2] == [None, "Strongly disagree"]
