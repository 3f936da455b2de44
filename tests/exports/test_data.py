import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

import segdash
from segdash.errors import InputError
from segdash.exports.data.spss import spss_names
from segdash.exports.deliverables import write
from tests.analysis.known_segments import study_of
from tests.exports.samples import BASIS, FORMULA, NAMES, awkward_frame, csv_rows


def answers_of(survey, name):
    variable, values = survey.variable(name), survey.values(name)
    return [None if np.isnan(v) else variable.answers[int(v)] if variable.answers else v for v in values]


def halves(survey):
    """Two given segments, for tests of the columns around them."""
    basis = [next(variable.name for variable in survey.variables if variable.analysable)]
    return study_of(survey, np.arange(len(survey)) % 2 + 1, basis=basis).view(2)


def test_the_csv_has_every_row_in_order_with_its_segment(view, tmp_path):
    write(view, tmp_path / "data.csv")
    rows = csv_rows(tmp_path / "data.csv")
    assert [row["id"] for row in rows] == list(awkward_frame()["id"])
    assert [int(row["segment"]) for row in rows] == view.labels().tolist()
    assert [rows[5][name] for name in ("segment", "segment_name", "segment_certainty")] == [
        "0",
        "Not assigned",
        "",
    ]
    certainty = [float(row["segment_certainty"] or "nan") for row in rows]
    np.testing.assert_allclose(certainty, view.certainty(), atol=0.0006)


def test_no_text_in_the_csv_is_a_formula_and_numbers_stay_numbers(view, tmp_path):
    write(view, tmp_path / "data.csv")
    rows = csv_rows(tmp_path / "data.csv")
    assert [row["balance"] for row in rows] == list(awkward_frame()["balance"])
    texts = {*rows[0], *(cell for row in rows for name, cell in row.items() if name != "balance")}
    assert f"'{FORMULA}" in texts
    assert not [text for text in texts if text.startswith(("=", "+", "-", "@"))]


def test_the_workbook_has_text_as_text_and_numbers_as_numbers(view, tmp_path):
    write(view, tmp_path / "data.xlsx", "data")
    book = openpyxl.load_workbook(tmp_path / "data.xlsx")
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    columns = {name: cells for name, *cells in book["Data"].iter_cols(values_only=True)}
    assert columns["id"] == list(awkward_frame()["id"])
    assert columns["balance"] == [float(text) if text else None for text in awkward_frame()["balance"]]
    assert set(columns["segment_name"]) == {*NAMES, "Not assigned"}
    described = {name: rest for name, *rest in book["Codebook"].iter_rows(values_only=True)}
    assert described["segment"][1].startswith(f"0 = Not assigned; 1 = {FORMULA}")
    assert described["trust"][1].startswith("Strongly disagree; Disagree")
    assert described["trust"][2] == "don't know"


@pytest.mark.parametrize("extension", [".csv", ".xlsx", ".sav"])
def test_an_export_reads_back_with_the_same_answers(view, tmp_path, extension):
    write(view, tmp_path / f"data{extension}", "data")
    before, after = view.study.survey, segdash.read_survey(tmp_path / f"data{extension}")
    names = spss_names(before.table.columns) if extension == ".sav" else {}
    for name in (*BASIS, "region", "weight"):
        assert answers_of(after, names.get(name, name)) == answers_of(before, name), name
    assert after.text("comment").tolist() == before.text("comment").tolist()


def test_an_earlier_segment_column_is_kept_under_another_name(tmp_path):
    frame = pd.DataFrame({"Segment": ["old", "new"] * 3, "segment_original": list("abcabc")})
    write(halves(segdash.Survey.from_frame(frame)), tmp_path / "data.csv")
    assert csv_rows(tmp_path / "data.csv")[1].items() >= {
        ("Segment_original_original", "new"),
        ("segment_original", "b"),
        ("segment", "2"),
    }


def test_decimal_commas_become_points(tmp_path):
    (tmp_path / "in.csv").write_text("q;spend\n" + "".join(f"{n % 2};1.{n:03},5\n" for n in range(40)))
    write(halves(segdash.read_survey(tmp_path / "in.csv")), tmp_path / "data.csv")
    assert [row["spend"] for row in csv_rows(tmp_path / "data.csv")][:2] == ["1000.5", "1001.5"]


def test_ids_come_with_the_segment_alone_and_rows_are_numbered_without_one(view, tmp_path):
    write(view, tmp_path / "ids.csv", "ids")
    assert csv_rows(tmp_path / "ids.csv")[0] == {"id": "007000", "segment": str(view.labels()[0])}
    write(halves(segdash.Survey.from_frame(pd.DataFrame({"q": [0, 1, 1, 0]}))), tmp_path / "ids.csv", "ids")
    assert csv_rows(tmp_path / "ids.csv")[3] == {"row": "4", "segment": "2"}


def test_pspp_reads_labels_long_strings_and_missing_values(program, tmp_path):
    essays = [f"{'ü' * 200}{row}{'x' * 300}" for row in range(12)]
    cities = ["Klagenfurt am See", "Wien", "refused"] * 4
    pyreadstat.write_sav(
        pd.DataFrame(
            {"essay": essays, "city": cities, "rating": [1, 2, 3, 98, 99, 2] * 2, "age": [-1, *range(30, 41)]}
        ),
        tmp_path / "in.sav",
        column_labels={"rating": "How was your stay?", "essay": "Tell us more"},
        variable_value_labels={
            "rating": {1: "Poor", 2: "Fair", 3: "Grand", 98: "Refused", 99: "No idea"},
            "city": {"Wien": "Vienna", "Klagenfurt am See": "Klagenfurt"},
        },
        missing_ranges={"rating": [{"lo": 98, "hi": 99}], "age": [-1], "city": ["refused"]},
    )
    view = halves(segdash.read_survey(tmp_path / "in.sav"))
    write(view, tmp_path / "out.sav")
    (tmp_path / "look.sps").write_text(
        "GET FILE='out.sav'.\nDISPLAY DICTIONARY.\n"
        "SAVE TRANSLATE /OUTFILE='cells.csv' /TYPE=CSV /FIELDNAMES /CELLS=LABELS.\n"
        "SAVE TRANSLATE /OUTFILE='valid.csv' /TYPE=CSV /FIELDNAMES /MISSING=RECODE.\n"
    )
    command = [program("pspp"), "-O", "format=csv", "look.sps"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, encoding="utf-8").stdout
    assert "warning" not in said and "error" not in said, said
    assert "How was your stay?" in said and "Tell us more" in said
    cells, valid = (
        pd.read_csv(tmp_path / name, skipinitialspace=True) for name in ("cells.csv", "valid.csv")
    )
    assert list(cells["essay"]) == essays
    assert list(cells["rating"][:5]) == ["Poor", "Fair", "Grand", "Refused", "No idea"]
    assert list(cells["city"][:3]) == ["Klagenfurt", "Vienna", "refused"]
    assert list(cells["segment"][:2]) == [segment.name for segment in view.segments]
    assert valid[["rating", "age", "city"]].isna().sum().tolist() == [4, 1, 4]


def test_many_missing_codes_become_a_range_that_holds_no_answer(tmp_path):
    survey = segdash.Survey.from_frame(pd.DataFrame({"hours": [-1, 996, 997, 998, 999, *np.arange(30) / 2]}))
    codes = ("-1", "996", "997", "998", "999")
    survey = survey.with_codebook(survey.codebook.replacing(survey.variable("hours").but(missing=codes)))
    write(halves(survey), tmp_path / "out.sav")
    assert pyreadstat.read_sav(tmp_path / "out.sav")[0]["hours"].isna().tolist() == [True] * 5 + [False] * 30


def test_spss_names_are_valid_and_distinct_and_valid_ones_are_kept():
    names = spss_names(["a b", "a_b", "A_B", "by", "1st", "?", "ä" * 80 + "x", "ä" * 80 + "y"])
    assert names["a_b"] == "a_b" and names["by"] != "by"
    assert len({name.casefold() for name in names.values()}) == 8
    assert all(name[0].isalpha() and len(name.encode()) <= 64 for name in names.values())


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    (tmp_path / "data.xlsx").write_text("earlier")
    frame = pd.DataFrame({"q": [0, 1, 1, 0], "essay": ["x" * 40_000, "a", "b", "c"]})
    with pytest.raises(InputError, match="Export the data as CSV"):
        write(halves(segdash.Survey.from_frame(frame)), tmp_path / "data.xlsx", "data")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("data.xlsx", "earlier")]


@pytest.mark.parametrize(
    ("name", "kind"), [("a.pdf", None), ("a.csv", "deck"), ("no/a.csv", None), ("a.csv", "x")]
)
def test_what_cannot_be_written_is_refused(view, tmp_path, name, kind):
    with pytest.raises(InputError):
        write(view, tmp_path / name, kind)


def test_a_labelled_file_shows_its_labels_in_csv(tmp_path):
    frame = pd.DataFrame({"rating": [1, 2, 9] * 4, "age": [-1, *range(30, 41)]})
    labels = {"rating": {1: "Poor", 2: "Grand", 9: "Refused"}, "age": {-1: "Refused"}}
    missing = {"rating": [9], "age": [-1]}
    pyreadstat.write_sav(frame, tmp_path / "in.sav", variable_value_labels=labels, missing_ranges=missing)
    write(halves(segdash.read_survey(tmp_path / "in.sav")), tmp_path / "data.csv")
    rows = csv_rows(tmp_path / "data.csv")[:3]
    assert [(row["rating"], row["age"]) for row in rows] == [
        ("Poor", "-1"),
        ("Grand", "30"),
        ("Refused", "31"),
    ]


def test_tick_boxes_keep_their_question_in_csv_and_become_0_and_1_in_spss(tmp_path):
    rows = [f"{1000 + n},{'Tea' * (n % 2)},{'Milk' * (n % 3 > 0)},{'Rum' * (n % 5 > 0)}" for n in range(30)]
    (tmp_path / "in.csv").write_text(
        "\n".join(["Respondent ID,What do you drink?,,", ",Tea,Milk,Rum", *rows])
    )
    view = halves(segdash.read_survey(tmp_path / "in.csv"))
    write(view, tmp_path / "data.csv")
    write(view, tmp_path / "data.sav")
    assert list(segdash.read_survey(tmp_path / "data.csv").batteries) == ["What do you drink?"]
    assert pyreadstat.read_sav(tmp_path / "data.sav")[0]["Tea"][1:5].tolist() == [1, 0, 1, 0]
