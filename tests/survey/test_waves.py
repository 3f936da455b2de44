import numpy as np
import pandas as pd
import pyreadstat
import pytest

from segdash.survey import prepare
from segdash.survey.codebook import Condition
from segdash.survey.edits import edit
from segdash.survey.read import read_survey
from segdash.survey.survey import Survey
from segdash.survey.waves import align
from tests.survey.tables import AGREEMENT, answers, of, read, simulated

FRAME = simulated()
NAMES = ["hiking", "spa", "region", "spend", "Q2_1_top2", "Q2_2"]


@pytest.fixture(scope="module")
def first():
    survey = Survey.from_frame(FRAME)
    survey = survey.with_codebook(edit(survey, {"spa": {"flip": True}}))
    survey = survey.with_codebook(prepare.top_box(survey, ["Q2_1"], 2))
    return survey.with_codebook(prepare.add_filter(survey, Condition(variable="golf", answers=("Yes",))))


def labelled(folder, codes, labels):
    path = folder / "wave.sav"
    pyreadstat.write_sav(
        pd.DataFrame({"q": codes}), str(path), variable_value_labels={"q": dict(enumerate(labels, 1))}
    )
    return read_survey(path)


def coded_as_spss(folder):
    original = Survey.from_frame(FRAME).original(coded=True)
    pyreadstat.write_sav(
        original.frame, str(folder / "wave.sav"), variable_value_labels=original.value_labels
    )
    return read_survey(folder / "wave.sav")


@pytest.mark.parametrize(
    "save",
    [
        lambda folder: read(folder, FRAME.iloc[:, ::-1].to_csv(index=False, sep=";", decimal=",").upper()),
        lambda folder: Survey.from_frame(FRAME.replace({"Yes": "Oui", "No": "Non"})),
        lambda folder: Survey.from_frame(FRAME.replace({"Yes": "1", "No": "0"})),
        coded_as_spss,
    ],
)
def test_a_wave_saved_another_way_replays_edits_steps_and_filter(tmp_path, first, save):
    aligned, mismatches = align(save(tmp_path), first.codebook, NAMES)
    assert mismatches == []
    for name in NAMES:
        np.testing.assert_array_equal(aligned.values(name), first.values(name), name)
    np.testing.assert_array_equal(aligned.included(), first.included())


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_a_tiny_wave_follows_the_frozen_coding(first, rows):
    aligned, mismatches = align(Survey.from_frame(FRAME[:rows]), first.codebook, NAMES)
    assert not any(mismatch.blocking for mismatch in mismatches)
    for name in NAMES:
        np.testing.assert_array_equal(aligned.values(name), first.values(name)[:rows], name)


def problems(old, new):
    aligned, mismatches = align(new, old.codebook, ["q"])
    return answers(aligned, "q"), [(mismatch.problem, mismatch.blocking) for mismatch in mismatches]


def test_a_missing_variable_blocks():
    assert problems(of(q=[0, 1]), of(other=[0, 1])) == ([None, None], [("missing variable", True)])


def test_new_and_absent_answers_are_reported():
    assert problems(of(q=["Cat", "Dog", "Newt"]), of(q=["dog", "Cat", "Yak", "Cat"])) == (
        ["Dog", "Cat", None, "Cat"],
        [("new answer", False), ("absent answer", False)],
    )


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ([0, 1], [1, 2]),
        (["Yes", "No"], [1, 2]),
        ([1, 2, 3, 4, 5], [0, 1, 2, 3, 4]),
        ([1, 2, 3, 4, 5], [1, 2, 3, 4, 5, 6, 7]),
        (AGREEMENT, [1, 2, 3, 4, 5]),
        ([18.5, 40, 77], ["18-24", "25-64", "65+"]),
    ],
)
def test_a_changed_coding_blocks(before, now):
    assert problems(of(q=before * 5), of(q=now * 5))[1] == [("changed coding", True)]


def test_labels_win_over_codes_that_have_moved(tmp_path):
    old = labelled(tmp_path, [1, 2, 3], ["Cola", "Tea", "Milk"])
    moved = labelled(tmp_path, [1, 2, 3], ["Tea", "Cola", "Milk"])
    assert problems(old, moved) == (["Tea", "Cola", "Milk"], [("changed coding", False)])
    assert problems(old, labelled(tmp_path, [1, 2, 3], ["Cola", "Tea", "Beer"]))[1] == [
        ("changed coding", True)
    ]
    assert problems(old, of(q=[3, 2, 1])) == (["Milk", "Tea", "Cola"], [])


def test_yes_and_no_that_swapped_their_codes_follow_the_labels(tmp_path):
    old = labelled(tmp_path, [1, 2], ["Yes", "No"])
    assert problems(old, labelled(tmp_path, [1, 2], ["No", "Yes"])) == (
        ["No", "Yes"],
        [("changed coding", False)],
    )


def test_a_corrected_guess_holds_for_codes_and_for_words():
    old = of(q=[1, 2])
    old = old.with_codebook(edit(old, {"q": {"flip": True}}))
    assert problems(old, of(q=[2, 1])) == problems(old, of(q=["yes", "no"])) == (["Yes", "No"], [])


def test_ticks_and_multi_selects_keep_their_meaning():
    old = of(Q1_1=["Golf", "", ""], Q1_2=["", "Ski", ""], q=["a;b", "b", "b;c"])
    new = of(Q1_1=["", "GOLF", ""], Q1_2=["Ski", "", ""], q=["b", "a, c", "c, b"])
    aligned, mismatches = align(new, old.codebook, ["Q1_1", "q - a", "q - b"])
    assert (answers(aligned, "Q1_1"), mismatches) == (["No", "Yes", None], [])
    assert (answers(aligned, "q - a"), answers(aligned, "q - b")) == (
        ["No", "Yes", "No"],
        ["Yes", "No", "Yes"],
    )


@pytest.mark.parametrize("header", ["ID,1. Wi Fi,Top Speed\n", "Details,,\nid,1. WiFi,topSpeed\n"])
def test_names_are_found_with_other_spaces_or_under_a_row_of_groups(tmp_path, header):
    rows = "".join(f"{100 + n},{n % 5 + 1},{n % 2}\n" for n in range(20))
    before = read(tmp_path, "id,1. WiFi,topSpeed\n" + rows)
    aligned, mismatches = align(read(tmp_path, header + rows), before.codebook, ["1. WiFi", "topSpeed"])
    assert mismatches == []
    assert aligned.scores("1. WiFi")[:3].tolist() == [1, 2, 3]


def test_a_missing_variable_is_not_replaced_by_its_near_namesake():
    before = of(**{"Q5_1": [1, 2, 3], "Q5_-1": [3, 2, 1]})
    _, (mismatch,) = align(of(Q5_1=[1, 2, 3]), before.codebook, ["Q5_1", "Q5_-1"])
    assert (mismatch.variable, mismatch.problem) == ("Q5_-1", "missing variable")


def test_labels_that_are_numbers_are_told_from_their_codes(tmp_path):
    before = labelled(tmp_path, [1, 2, 3, 4], ["0", "1", "2", "3"])
    for wave in (before, of(q=[1, 2, 3, 4]), of(q=[0, 1, 2, 3])):
        aligned, mismatches = align(wave, before.codebook, ["q"])
        assert (answers(aligned, "q"), mismatches) == (["0", "1", "2", "3"], [])
    unclear = align(of(q=[1, 2, 3]), before.codebook, ["q"])[1][0]
    assert unclear.blocking and "may be that answer" in unclear.message
