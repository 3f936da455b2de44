import pandas as pd
import pyreadstat
import pytest

from segdash.survey.account import findings
from segdash.survey.edits import edit
from segdash.survey.read import read_survey
from tests.survey.tables import answers, of, read, yes_of

IMPORT_IDS = '"{""ImportId"":""_recordId""}","{""ImportId"":""QID1_1""}","{""ImportId"":""QID1_2""}"\n'
LABELS = 'Response ID,"Which do you\nown? - Car","Which do you\nown? - Bike"\n'
TICKS = "R_1,1,\nR_2,1,1\nR_3,,\n"


@pytest.mark.parametrize(
    "header",
    [
        "ResponseId,Q1_1,Q1_2\n" + LABELS + IMPORT_IDS,
        "ResponseId,Q1_1,Q1_2\n" + LABELS,
        "V1,Q1_1,Q1_2\n" + LABELS,
    ],
)
def test_qualtrics_header_rows_give_labels_and_no_respondents(tmp_path, header):
    survey = read(tmp_path, header + TICKS)
    assert len(survey) == 3
    assert [v.item for v in survey.batteries["Which do you own?"]] == ["Car", "Bike"]
    assert yes_of(survey, "Q1_1") == (2, 2)


def test_surveymonkey_questions_stand_above_their_first_option(tmp_path):
    survey = read(
        tmp_path,
        "Respondent ID,Smoke?,Pets?,,,\n,Response,Cat,Dog,None,Other (please specify)\n"
        "11,Yes,Cat,,,\n12,No,Cat,Dog,,a newt\n13,No,,,None,\n14,Yes,,,,\n",
    )
    assert (len(survey), yes_of(survey, "Smoke?")) == (4, (2, 4))
    assert [v.label for v in survey.batteries["Pets?"]] == ["Pets? - Cat", "Pets? - Dog", "Pets? - None"]
    assert (yes_of(survey, "None"), survey.variables[-1].kind) == ((1, 3), "text")


@pytest.mark.parametrize(
    "text",
    [
        "name,town,pet\nAnn,Rome,cat\nBob,Oslo,dog\nCy,Bern,newt\n",
        ",a,b\n0,x,y\n1,z,w\n2,x,w\n",
        "a,b,c\nNA,NA,NA\n1,2,3\n2,3,4\n",
        "a,b,c\nDon't know,Refused,No answer\n1,2,3\n2,3,4\n",
        "answer\nyes\nno\nyes\n",
        "Total,b,c\nShell,1,2\nEsso,2,3\nTotal,2,3\n",
    ],
)
def test_a_respondent_is_never_taken_for_a_header_or_a_total(tmp_path, text):
    assert len(read(tmp_path, text)) == 3


def test_a_file_without_a_header_keeps_its_first_respondent(tmp_path):
    assert answers(read(tmp_path, "1,0,1\n0,0,1\n1,1,0\n"), "Column 1") == ["Yes", "No", "Yes"]


def test_rows_to_skip_and_header_rows_can_be_set(tmp_path):
    survey = read(tmp_path, "x,y\na,b\nCat,Dog\nyes,no\n", skip_rows=1, header_rows=2)
    assert (len(survey), survey.variable("b").label) == (1, "Dog")


def test_duplicate_names_are_numbered_and_shared_ids_are_kept(tmp_path):
    survey = read(tmp_path, "id,a,a\n01,1,0\n01,0,0\n02,0,1\n03,1,1\n")
    assert (len(survey), answers(survey, "a (2)")) == (4, ["No", "No", "Yes", "Yes"])
    assert "column(s) 3" in survey.table.reading.notes[0]
    assert findings(survey)[-1].text.startswith("2 rows share")


@pytest.mark.parametrize(
    ("pattern", "parts", "stem"),
    [
        ("Sports you do [{}]", ["Golf", "Ski, alpine"], "Sports you do"),
        ("Sports you do? - {}", ["Golf - mini", "Ski"], "Sports you do?"),
        ("sport___{}", ["1", "b"], "sport"),
        ("Q5_{}", ["1", "12"], "Q5"),
        ("Q5r{}", ["1", "2"], "Q5"),
        ("sport/{}", ["golf", "ski"], "sport"),
    ],
)
def test_batteries_are_found_by_their_names(pattern, parts, stem):
    names = [pattern.format(part) for part in parts]
    survey = of(member=[1, 0, 1], **{name: [1, 0, 1] for name in names})
    assert {key: [v.name for v in members] for key, members in survey.batteries.items()} == {stem: names}


def test_a_blank_battery_is_not_asked_until_the_analyst_says_otherwise():
    survey = of(Q1_1=["Golf", "", "", "Golf"], Q1_2=["Ski", "Ski", "", ""])
    assert answers(survey, "Q1_1") == ["Yes", "No", None, "Yes"]
    (finding,) = findings(survey)
    assert finding.question and finding.text.startswith("1 of 4 respondents ticked nothing")
    switched = survey.with_codebook(edit(survey, {name: {"none_ticked": "no"} for name in finding.variables}))
    assert answers(switched, "Q1_1") == ["Yes", "No", "No", "Yes"]


def test_a_row_of_zeros_is_an_answer_except_in_redcap():
    assert yes_of(of(Q1_1=[1, 0, 0], Q1_2=[1, 1, 0]), "Q1_1") == (1, 3)
    assert yes_of(of(q___1=[1, 0, 0], q___2=[1, 1, 0]), "q___1") == (1, 2)


@pytest.mark.parametrize("unticked", ["0", "-99", "Not selected"])
def test_where_unticked_has_a_code_a_blank_is_not_asked(unticked):
    survey = of(Q1_1=["Golf", unticked, "", unticked], Q1_2=["Ski", "Ski", "", unticked])
    assert answers(survey, "Q1_1") == ["Yes", "No", None, "No"]


CHOICES = [["Web"], ["Friends, or family"], ["Web", "Friends, or family"], ["Ads (TV, radio)", "Web"]]
CHOICES += [["Friends, or family", "Ads (TV, radio)"], []]


@pytest.mark.parametrize(("separator", "end"), [(";", ""), (";", ";"), (", ", ""), (",", ""), ("|", "")])
def test_a_multi_select_cell_becomes_an_item_per_option(separator, end):
    cells = [
        separator.join(chosen) + end * bool(chosen)
        for chosen in CHOICES * 10 + [["Web", "my dentist"], ["a dream"]]
    ]
    survey = of(Heard=cells)
    assert {v.item: yes_of(survey, v.name) for v in survey.batteries["Heard"]} == {
        "Ads (TV, radio)": (20, 52),
        "Friends, or family": (30, 52),
        "Web": (31, 52),
        "Other answers": (2, 52),
    }


@pytest.mark.parametrize(
    ("cells", "option"),
    [
        (["cow_cart radio", "radio", "radio tv", "tv cow_cart", "tv"], "radio"),
        (["1,2", "2", "2,3", "1,3", "3"], "2"),
    ],
)
def test_options_as_odk_names_or_as_codes(cells, option):
    assert yes_of(of(q=cells * 5), f"q - {option}") == (15, 25)


@pytest.mark.parametrize(
    "cells",
    [
        ["Yes, often", "Yes, rarely", "No, never", "Yes"],
        ["Austin, Texas", "Dallas, Texas", "Reno, Nevada"],
        ["Rare", "Medium rare", "Medium", "Medium well", "Well"],
        ["$0 to $9,999", "$10,000 to $24,999", "$25,000 and up"],
        ["1,5", "2,25", "3,1", "4"],
        ["Moderate; middle of the road", "Left", "Right"],
    ],
)
def test_a_single_choice_with_a_separator_inside_stays_whole(cells):
    assert len(of(q=cells * 10).variables) == 1


def test_the_odd_empty_multi_select_is_nothing_chosen_but_many_are_not_asked():
    cells = ["a;b", "b", "b;c"] * 50
    assert yes_of(of(q=[*cells, ""]), "q - a") == (50, 151)
    assert yes_of(of(q=cells + [""] * 9), "q - a") == (50, 150)


@pytest.mark.parametrize("no", [{}, {0: "Not selected"}, {0: "NO TO: this"}])
def test_spss_ticks_labelled_with_their_own_option_form_a_battery(tmp_path, no):
    frame = pd.DataFrame({"Q1_1": [1, 0, None], "Q1_2": [0, 0, None], "Q1_3": [1, 1, None]})
    labels = {name: no | {1: sport} for name, sport in zip(frame, ["Golf", "Ski", "Polo"], strict=True)}
    pyreadstat.write_sav(frame, str(tmp_path / "s.sav"), variable_value_labels=labels)
    survey = read_survey(tmp_path / "s.sav")
    assert {v.item: yes_of(survey, v.name) for v in survey.batteries["Q1"]} == {
        "Golf": (1, 2),
        "Ski": (0, 2),
        "Polo": (2, 2),
    }


def test_one_odd_item_does_not_turn_a_yes_no_battery_into_ratings():
    survey = of(Q1_1=[0, 1, 9] * 40, Q1_2=[1, 0] * 60, Q1_3=[0, 1] * 59 + [1, 2])
    assert [v.kind for v in survey.variables] == ["binary", "binary", "ordinal"]


def test_qualtrics_previews_are_pointed_out(tmp_path):
    survey = read(
        tmp_path, "Status,Q1_1,Q1_2\nType,Car,Bike\n" + IMPORT_IDS + "Survey Preview,1,0\nIP Address,0,1\n"
    )
    assert [finding.topic for finding in findings(survey)] == ["previews"]


@pytest.mark.parametrize("title", ["Spring wave\n", "Spring wave,,,\n", "Spring wave,,,\n\nGuests only,,,\n"])
def test_a_title_between_two_header_rows_is_passed_over(tmp_path, title):
    rows = "".join(f"{100 + n},{20 + n},{n % 2},{n % 5 + 1}\n" for n in range(12))
    wording = "Respondent,How old are you?,Do you hike?,How was your stay?\n"
    survey = read(tmp_path, f"id,q1,q2,q3\n{title}{wording}{rows}")
    assert len(survey) == 12
    assert survey.variable("q2").label == "Do you hike?"
    assert "Spring wave" in survey.table.reading.notes[0]


@pytest.mark.parametrize(
    ("above", "second", "below", "respondents"),
    [
        ("", "All guests of the spring wave,,\n", "", 12),
        ("", "R_abc,,\n", "", 13),
        ("", ",$,-\n", "", 12),
        ("```\n", "", "```\n", 12),
    ],
)
def test_only_respondents_count_as_rows(tmp_path, above, second, below, respondents):
    rows = "".join(f"R_{n},{20 + n},{n % 2}\n" for n in range(12))
    assert len(read(tmp_path, f"{above}id,spend,hiking\n{second}{rows}{below}")) == respondents
