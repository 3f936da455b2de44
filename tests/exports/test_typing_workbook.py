import zipfile

import numpy as np
import openpyxl
import pytest

import segdash
from segdash.analysis.study import Study
from segdash.analysis.typing_tool.questionnaire import questionnaire
from segdash.analysis.typing_tool.search import search_typing
from segdash.exports.deliverables import write
from segdash.exports.workbooks import typing_tool
from segdash.survey.codebook import Derivation, Variable
from segdash.survey.edits import edit
from tests.exports.samples import BASIS, NAMES, RESPONDENTS, awkward_frame, read_frame, recalculated

FIRST_ROW, FIRST_ANSWER = 6, 5


def put(cell, text):
    """As a paste does: a number where the text is one, and never a formula."""
    try:
        cell.value = float(text)
    except ValueError:
        cell.value, cell.data_type = text or None, "s"


def test_libreoffice_gives_every_respondent_pythons_segment(program, tmp_path, monkeypatch):
    monkeypatch.setattr(typing_tool, "BATCH_ROWS", RESPONDENTS + 2)
    frame = awkward_frame()
    frame["ticked"] = np.where(frame["likes a"] == "yes", "Ticked", "")
    survey = read_frame(frame, tmp_path / "in.csv")
    survey = survey.with_codebook(edit(survey, {name: {"battery": "Likes"} for name in BASIS[:2]}))
    ticked = Variable(name="ticked", kind="binary", answers=("No", "Yes"), codes=((), ("ticked",)), tick=True)
    top = Variable(
        name="top",
        kind="binary",
        answers=("No", "Yes"),
        derived=Derivation(step="top", sources=("trust",), boxes=2),
    )
    codebook = survey.codebook.replacing(ticked)
    survey = survey.with_codebook(codebook.but(variables=(*codebook.variables, top)))
    basis = (*BASIS, "ticked", "top")
    solution = segdash.fit(survey, basis, "kmeans", 4)
    view = Study(survey, solution).view(4)
    typing = search_typing(view)
    tool, _ = questionnaire(survey, typing.of_length(len(basis)).tool)
    write(view, tmp_path / "tool.xlsx", "typing", typing=typing, questions=len(basis))

    pasted = frame[
        [{"top": "trust"}.get(question.name, question.name) for question in tool.questions]
    ].to_numpy()
    mistyped = [*pasted[0][:1], "perhaps", *pasted[0][2:]]
    book = openpyxl.load_workbook(tmp_path / "tool.xlsx")
    for row, answers in enumerate([*pasted, mistyped], FIRST_ROW):
        book["Batch"].cell(row, FIRST_ANSWER - 1, f"person {row}")
        for column, answer in enumerate(answers, FIRST_ANSWER):
            put(book["Batch"].cell(row, column), answer)
    book["Batch"].cell(FIRST_ROW + RESPONDENTS + 2, FIRST_ANSWER, "yes")
    inputs = [row[2] for row in book["One person"] if row[2].fill.fgColor.rgb == "FFFFFBE6"]
    for cell, answer in zip(inputs, pasted[1], strict=True):
        put(cell, f" {answer.upper()}".replace("SS", "ß"))
    book.save(tmp_path / "filled.xlsx")

    book = openpyxl.load_workbook(recalculated(program("soffice"), tmp_path / "filled.xlsx"), data_only=True)
    *typed, refused, unused, _ = book["Batch"].iter_rows(min_row=FIRST_ROW, max_col=3, values_only=True)
    segments, probabilities = tool.classify([survey.values(question.name) for question in tool.questions])
    assert set(segments) == {1, 2, 3, 4}
    assert [row[0] for row in typed] == segments.tolist()
    assert [row[1] for row in typed] == [view.segments[number - 1].name for number in segments]
    assert [row[2] for row in typed] == pytest.approx(probabilities.max(axis=1))
    assert not refused[0] and refused[1] == "Check the answer to question 2"
    assert not any(unused)
    assert "More people than formulas" in book["Batch"].cell(FIRST_ROW - 1, 1).value
    person = list(book["One person"].iter_rows(min_row=3, max_col=3, values_only=True))
    assert person[0][0] == segments[1]
    assert [row[2] for row in person[-4:]] == pytest.approx(probabilities[1])


def test_all_blanks_are_not_assigned_and_names_are_no_formulas(view, program, tmp_path, monkeypatch):
    monkeypatch.setattr(typing_tool, "BATCH_ROWS", 3)
    write(view, tmp_path / "tool.xlsx", "typing", questions=len(BASIS))
    assert not [name for name in zipfile.ZipFile(tmp_path / "tool.xlsx").namelist() if "vba" in name.lower()]
    book = openpyxl.load_workbook(tmp_path / "tool.xlsx")
    named = [cell for sheet in book for row in sheet for cell in row if cell.value in NAMES]
    assert len(named) >= 9 and all(cell.data_type == "s" for cell in named)
    assert all(
        cell.data_type != "f"
        for name in ("Points", "Spellings", "Accuracy")
        for row in book[name]
        for cell in row
    )
    book["Batch"].cell(FIRST_ROW, FIRST_ANSWER - 1, "silent")
    book.save(tmp_path / "filled.xlsx")
    batch = openpyxl.load_workbook(
        recalculated(program("soffice"), tmp_path / "filled.xlsx"), data_only=True
    )["Batch"]
    assert [cell.value for cell in batch[FIRST_ROW][:2]] == [0, "Not assigned"]
    assert not batch.cell(FIRST_ROW - 1, 1).value
