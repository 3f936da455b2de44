"""An exported survey gives the same answers when it is read again, or scored as a later wave."""

import subprocess
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from segdash.exports.data import cells
from segdash.exports.data.delimited import write_csv
from segdash.exports.data.excel import write_xlsx
from segdash.exports.data.spss import write_sav
from segdash.progress import silent
from segdash.survey.account import findings
from segdash.survey.read import read_survey
from segdash.survey.waves import align
from tests.survey.tables import answers, of

WRITERS = {".csv": write_csv, ".xlsx": write_xlsx, ".sav": write_sav}
AWKWARD = [
    "=1+1",
    "<r><t>x</t></r>",
    "a & b",
    " padded ",
    "two\nlines",
    "_x0041_",
    "bell\a",
    "007",
    "żółw 🐢",
]


def exported(survey, path):
    WRITERS[path.suffix](survey, path, silent)
    return read_survey(path)


def assert_rescored_alike(before, after):
    names = [variable.name for variable in before.variables if variable.analysable]
    aligned, mismatches = align(after, before.codebook, names)
    assert mismatches == []
    for name in names:
        assert answers(aligned, name) == answers(before, name), name


@pytest.fixture
def labelled(tmp_path):
    frame = pd.DataFrame(
        {
            "brand": [1, 2, 3, 4] * 12,
            "trips": [1, 2, 3, 2] * 12,
            "size": [1, 2, 3, 7] * 12,
            "spend": [2500, *range(1000, 5700, 100)],
        }
    )
    labels = {
        "brand": {1: "Coke; diet", 2: "Pepsi", 3: "Fanta", 4: "Routed past"},
        "trips": {1: "0", 2: "1", 3: "2 or more"},
        "size": {1: "Tall", 2: "Grande", 3: "Venti"},
    }
    pyreadstat.write_sav(
        frame,
        tmp_path / "in.sav",
        column_labels={"brand": "Which do you buy?"},
        variable_value_labels=labels,
        missing_ranges={"brand": [4], "size": [{"lo": 7, "hi": 9}], "spend": [2500]},
        variable_measure={"size": "ordinal"},
    )
    return read_survey(tmp_path / "in.sav")


@pytest.mark.parametrize("extension", WRITERS)
def test_declared_missing_codes_stay_missing(labelled, tmp_path, extension):
    after = exported(labelled, tmp_path / f"out{extension}")
    assert answers(after, "brand")[:4] == ["Coke; diet", "Pepsi", "Fanta", None]
    assert answers(after, "trips")[:3] == ["0", "1", "2 or more"]
    assert answers(after, "size")[:4] == ["Tall", "Grande", "Venti", None]
    assert answers(after, "spend")[:2] == [None, 1000]
    assert_rescored_alike(labelled, after)


def test_a_workbook_brings_its_wording_and_order_and_raises_no_question(labelled, tmp_path):
    after = exported(labelled, tmp_path / "out.xlsx")
    assert after.variable("brand").label == "Which do you buy?"
    assert after.variable("size").kind == "ordinal"
    assert after.variable("size").answers == ("Tall", "Grande", "Venti")
    assert not any(finding.question for finding in findings(after))


@pytest.mark.parametrize("extension", WRITERS)
def test_text_answers_and_names_survive_the_limits_of_each_format(tmp_path, extension):
    question, essay = "How much do you agree with this statement? " * 8, "I would go there again " * 7
    before = of(
        **{
            "meal": ["Ham", "Tofu", "Turkey", "I don't know"] * 5,
            "check": ["failed", "", "", ""] * 5,
            "why": [essay + "by car", essay + "by train", "No reason", "No reason"] * 5,
            "Q5_1": [1, 2, 3, 4] * 5,
            "Q5_-1": [4, 3, 2, 1] * 5,
            question + "Spa": [1, 2, 2, 3] * 5,
            question + "Golf": [3, 1, 2, 3] * 5,
        }
    )
    after = exported(before, tmp_path / f"out{extension}")
    assert answers(after, "meal")[3] == "I don't know"
    assert answers(after, "check")[:2] == ["failed", None]
    assert_rescored_alike(before, after)


@pytest.fixture
def workbook(tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "CELLS_AT_ONCE", 7)
    moments = [datetime(2024, 2, 29, 13, 30), None, datetime(1899, 1, 1)] * 3
    write_xlsx(
        of(gap=[None, 1e-7, -2.5] * 3, text=AWKWARD, when=pd.to_datetime(moments)),
        tmp_path / "a.xlsx",
        silent,
    )
    return tmp_path / "a.xlsx"


def test_each_cell_of_a_workbook_has_its_place_and_type(workbook):
    sheet = openpyxl.load_workbook(workbook, read_only=True)["Data"]
    assert sheet.calculate_dimension() == "A1:C10"
    gaps, _, moments = zip(*sheet.iter_rows(min_row=2, values_only=True), strict=True)
    assert gaps == (None, 1e-7, -2.5) * 3
    assert moments == (datetime(2024, 2, 29, 13, 30), None, "1899-01-01 00:00:00") * 3
    assert read_survey(workbook).text("text").tolist() == AWKWARD


def test_libreoffice_shows_the_text_as_it_is(workbook, program, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    as_utf8 = "csv:Text - txt - csv (StarCalc):44,34,76"
    command = [program("soffice"), profile, "--headless", "--convert-to", as_utf8, workbook.name]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    shown = pd.read_csv(tmp_path / "a.csv", dtype={"text": str})
    assert shown["text"].tolist() == AWKWARD
    np.testing.assert_array_equal(shown["gap"][:3], [np.nan, 1e-7, -2.5])
    assert shown["when"][0] == "2024-02-29 13:30:00"


def test_an_answer_beside_a_declared_code_is_not_taken_for_one(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"q": [1, 2, 3, 8, 9] * 9}), tmp_path / "in.sav", missing_ranges={"q": [8]}
    )
    after = exported(read_survey(tmp_path / "in.sav"), tmp_path / "out.csv")
    assert answers(after, "q")[2:5] == ["3", None, "9"]
