import subprocess
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

import segdash
from segdash.errors import InputError
from segdash.survey import limits
from segdash.survey.account import findings
from segdash.survey.formats import statistical
from segdash.survey.read import read_survey
from segdash.survey.storage import load_survey, save_table
from segdash.survey.survey import Survey
from tests.survey.tables import answers, assert_same_values, read, simulated, yes_of

FRAME = simulated()
TEXT = FRAME.to_csv(index=False, lineterminator="\n")
GERMAN = FRAME.to_csv(index=False, sep=";", decimal=",")
SAVED_AGAIN = {
    "semicolons and decimal commas": GERMAN,
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "tabs in UTF-16": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "bars": FRAME.to_csv(index=False, sep="|"),
    "Windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "DOS end mark": TEXT + "\x1a",
    "capitals": TEXT.upper(),
    "title": "Guest survey, spring; final\n\n" + GERMAN,
    "padded title": "Guest survey" + "," * 12 + "\nExported:,2024-01-01" + "," * 11 + "\n" + TEXT,
    "separator line": "sep=;\n" + GERMAN,
    "empty rows": TEXT.replace("\n0005", "\n\n  \n" + "," * 12 + "\n0005") + "\n\n",
    "trailing separator": TEXT.replace("\n", ",\n"),
    "totals": TEXT + "Total,,180000" + "," * 10 + "199.5\n",
    "two files pasted together": TEXT.replace("\n0060", "\n" + TEXT.split("\n")[0] + "\n0060"),
}


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_a_csv_saved_another_way_gives_the_same_values(tmp_path, way):
    assert_same_values(read(tmp_path, SAVED_AGAIN[way]), Survey.from_frame(FRAME))


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "sav", "zsav", "dta"])
def test_other_formats_give_the_same_values_whatever_the_file_is_called(tmp_path, suffix):
    path = tmp_path / f"survey.{suffix}"
    {
        "xlsx": lambda: FRAME.to_excel(path, index=False, startrow=2, startcol=1),
        "parquet": lambda: FRAME.to_parquet(path),
        "sav": lambda: pyreadstat.write_sav(FRAME, str(path)),
        "zsav": lambda: pyreadstat.write_sav(FRAME, str(path), compress=True),
        "dta": lambda: pyreadstat.write_dta(FRAME, str(path)),
    }[suffix]()
    survey = read_survey(path.rename(tmp_path / "mislabelled.csv"))
    assert_same_values(survey, Survey.from_frame(FRAME))
    assert survey.text("id")[7] == "0007"
    with pytest.raises(InputError, match="cut short"):
        read(tmp_path, (tmp_path / "mislabelled.csv").read_bytes()[:-900])


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_older_and_open_workbooks(tmp_path, program, suffix):
    FRAME.to_excel(tmp_path / "survey.xlsx", index=False)
    profile = f"-env:UserInstallation={(tmp_path.parent / 'office').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", suffix, "survey.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert_same_values(read_survey(tmp_path / f"survey.{suffix}"), Survey.from_frame(FRAME))


def test_a_survey_saved_again_gives_the_same_segments(tmp_path):
    def labels(survey):
        basis, weight = survey.proposed_basis(), survey.proposed_weight()
        return segdash.fit(survey, basis=basis, weight=weight, seed=1, replicates=10).labels(3)

    expected = labels(read(tmp_path, TEXT))
    assert set(expected) == {1, 2, 3}
    for content in (*SAVED_AGAIN.values(), FRAME.assign(weight=FRAME.weight * 5537.3).to_csv(index=False)):
        np.testing.assert_array_equal(labels(read(tmp_path, content)), expected)


def test_the_sheet_with_respondents_is_found_and_can_be_changed(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["Spring survey"]}).to_excel(book, sheet_name="Start", index=False)
        FRAME.to_excel(book, sheet_name="Spring", index=False)
        FRAME[:30].to_excel(book, sheet_name="Autumn", index=False)
    survey = read_survey(tmp_path / "book.xlsx")
    assert len(survey) == 120
    assert "“Spring”" in findings(survey)[0].text
    assert len(read_survey(tmp_path / "book.xlsx", sheet="Autumn")) == 30
    with pytest.raises(InputError, match="Start, Spring, Autumn"):
        read_survey(tmp_path / "book.xlsx", sheet="Winter")


@pytest.mark.parametrize("chunk", [10**6, 12])
def test_spss_labels_order_and_missing_codes(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(statistical, "_CHUNK_CELLS", chunk)
    frame = pd.DataFrame(
        {
            "own": [1, 2, 1, 7, None, 2],
            "like": [1, 3, 2, 4, 1, 1],
            "twice": [1, 2, 3, 1, 1, 1],
            "ends": [1, 2, 5, 3, 4, 1],
        }
    )
    labels = {
        "own": {1: "Yes", 2: "No", 7: "Moved away"},
        "like": {1: "Love", 2: "Like", 3: "Hate", 4: "Don't know"},
        "twice": {1: "A", 2: "A", 3: "B"},
        "ends": {1: "Modern", 5: "Classic"},
    }
    path = tmp_path / "survey.sav"
    pyreadstat.write_sav(
        frame,
        str(path),
        column_labels={"own": "Own a car?"},
        variable_value_labels=labels,
        missing_ranges={"own": [{"lo": 6, "hi": 9}]},
    )
    survey = read_survey(path)
    assert (survey.variable("own").label, yes_of(survey, "own")) == ("Own a car?", (2, 4))
    assert (survey.variable("like").kind, survey.variable("like").answers) == (
        "ordinal",
        ("Love", "Like", "Hate"),
    )
    assert survey.variable("twice").answers == ("A (1)", "A (2)", "B")
    assert survey.variable("ends").answers == ("Modern", "2", "3", "4", "Classic")
    original = survey.original()
    assert (original.value_labels, original.frame["own"][3]) == (labels, 7)
    assert original.missing_ranges == {"own": [{"lo": 6, "hi": 9}], "like": [4]}


def test_spss_multiple_response_sets(tmp_path, program):
    (tmp_path / "make.sps").write_text(
        "DATA LIST LIST /tv radio first second.\nBEGIN DATA\n2 1 1 2\n2 2 3 .\n1 1 2 1\n1 2 . .\nEND DATA.\n"
        "VALUE LABELS first second 1 'Cola' 2 'Tea' 3 'Milk'.\n"
        "MRSETS /MDGROUP NAME=$media LABEL='Media used' VARIABLES=tv radio VALUE=2\n"
        " /MCGROUP NAME=$drinks LABEL='Drinks' VARIABLES=first second.\nSAVE OUTFILE='sets.sav'.\n"
    )
    subprocess.run([program("pspp"), "make.sps"], cwd=tmp_path, check=True, capture_output=True)
    survey = read_survey(tmp_path / "sets.sav")
    assert [v.name for v in survey.batteries["Media used"]] == ["tv", "radio"]
    assert answers(survey, "tv") == ["Yes", "Yes", "No", "No"]
    assert answers(survey, "drinks - Tea") == ["Yes", "No", "Yes", None]


def test_stata_tagged_missing_values(tmp_path):
    frame = pd.DataFrame({"x": [1, 2, 3, "a", 2]})
    pyreadstat.write_dta(frame, str(tmp_path / "s.dta"), missing_user_values={"x": ["a"]})
    assert answers(read_survey(tmp_path / "s.dta"), "x") == ["1", "2", "3", None, "2"]


def test_a_number_that_could_be_either_is_asked_about(tmp_path):
    text = "name;spend\n" + "".join(f"a;{number}.250\n" for number in range(1, 40))
    survey = read(tmp_path, text)
    assert survey.values("spend")[0] == 1250
    assert findings(survey)[0].question and "1.250" in findings(survey)[0].text
    assert read(tmp_path, text, decimal=".").values("spend")[0] == 1.25


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_few_symbols_do_not_mislead_the_decoding(tmp_path, encoding):
    assert (
        answers(read(tmp_path, "a,b,c\n€ 20,1,très élevé\nx,0,yes\n".encode(encoding)), "c")[0]
        == "très élevé"
    )


def test_a_chosen_encoding_is_used(tmp_path):
    content = "město,ano\nPlzeň,1\nBrno,0\n".encode("cp1250")
    assert answers(read(tmp_path, content, encoding="cp1250"), "město") == ["Plzeň", "Brno"]
    with pytest.raises(InputError, match="not utf-8 text"):
        read(tmp_path, content, encoding="utf-8")


def test_text_guarded_against_formulas_reads_back_plain(tmp_path):
    survey = read(tmp_path, "'=name,b\n'=1+1,'-2.5\n'@home,'+3\n's Gravenhage,1\n")
    assert answers(survey, "=name") == ["=1+1", "@home", "'s Gravenhage"]
    assert survey.scores("b").tolist() == [-2.5, 3, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b,c\n", "no respondents"),
        ("a,b,c\n1,2,3\n4,5,6,7\n8,9,0\n", "Line 3 .* 4 cells"),
        ("a,b,c\n1,2,3\n4,5\n8,9,0\n", "Line 3 .* 2 cells"),
        ("a,b,c\n1,2,3\n4,5,6\n8,9", "Line 4 .* cut short"),
        ('a,b,c\n1,2,3\n4,5,"six\n8,9,0\n', "line 3 is never closed"),
        (TEXT + '0120,a,1,No,No,No,No,No,No,Agree,Agree,Agree,"1.', "line 122 is never closed"),
        (b"%PDF-1.4 ...", "PDF"),
        (b"<!DOCTYPE html><html></html>", "web page"),
        (bytes(range(256)) * 9, "is not .*text.* its encoding"),
        (b"PK\x03\x04 broken", "workbook cannot be opened"),
    ],
    ids=range(11),
)
def test_bad_files_are_refused_with_cause_and_place(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_missing_file_and_a_bad_option_are_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be opened"):
        read_survey(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="skip_rows"):
        read(tmp_path, TEXT, skip_rows=-1)


def test_rows_without_their_trailing_blanks_are_padded_with_a_note(tmp_path):
    survey = read(tmp_path, "a,b,c\n1,0\n0,1,1\n1\n0,0,0\n")
    assert answers(survey, "c") == [None, "Yes", None, "No"]
    assert "2 rows end early, first in line 2" in survey.table.reading.notes[0]


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_FILE_BYTES", "limit is"),
        ("MAX_ROWS", "rows"),
        ("MAX_COLUMNS", "columns"),
        ("MAX_CELLS", "cells"),
    ],
)
def test_files_past_a_limit_are_refused(tmp_path, monkeypatch, limit, message):
    FRAME.to_parquet(tmp_path / "b")
    pyreadstat.write_sav(FRAME, str(tmp_path / "c"))
    (tmp_path / "a").write_text(TEXT, encoding="utf-8")
    monkeypatch.setattr(limits, limit, 10)
    for name in "abc":
        with pytest.raises(InputError, match=message):
            read_survey(tmp_path / name)


def test_workbooks_that_would_fill_memory_are_refused_unopened(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "corner.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "a")
        sheet.write("XFD1000000", "far")
    with pytest.raises(InputError, match="cells"):
        read_survey(tmp_path / "corner.xlsx")
    with zipfile.ZipFile(tmp_path / "repeated.ods", "w") as archive:
        archive.writestr(
            "content.xml",
            '<table:table><table:table-row table:number-rows-repeated="30000">'
            '<table:table-cell table:number-columns-repeated="3000" office:value="1"/>'
            "</table:table-row></table:table>",
        )
    with pytest.raises(InputError, match="cells"):
        read_survey(tmp_path / "repeated.ods")
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 3_000_000)
    monkeypatch.setattr(limits, "MAX_EXPANDED_BYTES", 2_000_000)
    with pytest.raises(InputError, match="would expand to 3 MB"):
        read_survey(tmp_path / "packed.xlsx")


def test_a_stored_survey_is_the_same_survey(tmp_path):
    frame = FRAME.assign(
        day=pd.Timestamp("2024-03-01"), size=pd.Categorical(["S", "L"] * 60, ["S", "L"], True), none=None
    )
    survey = Survey.from_frame(frame)
    save_table(survey, tmp_path)
    loaded = load_survey(
        tmp_path, type(survey.codebook).model_validate_json(survey.codebook.model_dump_json())
    )
    assert_same_values(loaded, survey)
    pd.testing.assert_frame_equal(loaded.original().frame, survey.original().frame)


def test_the_original_keeps_every_cell_and_can_be_coded(tmp_path):
    survey = read(
        tmp_path, "id,q,n\n007,Agree,1.5\n007,Don't know,\n9007199254740993,Disagree,3\n1,Neutral,4\n"
    )
    assert survey.original().frame["id"].tolist() == ["007", "007", "9007199254740993", "1"]
    assert survey.original().frame["q"][1] == "Don't know"
    coded = survey.original(coded=True)
    assert (coded.frame["q"].tolist(), coded.missing_ranges["q"]) == ([3, -1, 1, 2], [-1])
    assert coded.value_labels["q"] == {1: "Disagree", 2: "Neutral", 3: "Agree", -1: "Don't know"}


@pytest.mark.parametrize("padding", ["", ",,"])
@pytest.mark.parametrize("remark", ["Source: panel", "Exported from the survey tool on 4 May 2026"])
def test_a_remark_below_the_table_is_no_respondent(tmp_path, remark, padding):
    survey = read(tmp_path, f"id,spa,age\n1,yes,30\n2,no,41\n3,yes,52\n\n{remark}{padding}\n")
    assert survey.scores("age").tolist() == [30, 41, 52]
    assert any(remark in note for note in survey.table.reading.notes)


def test_a_last_respondent_who_only_wrote_a_comment_is_kept(tmp_path):
    rows = "".join(f"It was a {word} stay,yes,30\n" for word in ("fine", "long", "wet", "dull"))
    assert len(read(tmp_path, f"comment,spa,age\n{rows}I would come again,,\n")) == 5


def test_a_file_that_is_not_unicode_raises_a_question_with_its_words(tmp_path):
    text = "city,yes\nPlzeň,1\nBrno,0\n"
    (question,) = read(tmp_path, text.encode("cp1250")).table.reading.doubts
    assert "“Plzeò”" in question and "cp1250" in question
    assert read(tmp_path, text.encode("cp1250"), encoding="cp1250").table.reading.doubts == ()
    assert read(tmp_path, text).table.reading.doubts == ()


def test_a_row_longer_than_a_block_is_read(tmp_path):
    survey = read(tmp_path, f"id,essay\n1,short\n2,{'x' * 2_500_000}\n3,brief\n")
    assert list(map(len, survey.text("essay"))) == [5, 2_500_000, 5]
