import re
import subprocess
import sys

import pandas as pd
import pytest

import segdash
from segdash.cli import main
from tests.segments.samples import ITEMS, three_types


@pytest.fixture(autouse=True)
def survey_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    three_types()[0].to_csv("survey.csv", index=False)


def test_fit_writes_what_python_gives_and_score_repeats_it():
    options = ["--segments", "4", "--seed", "7", "--save", "model", "--out", "out.csv"]
    assert main(["fit", "survey.csv", "--basis", *ITEMS, *options]) == 0
    assert main(["score", "model", "survey.csv", "--out", "scored.csv"]) == 0
    expected = segdash.fit(segdash.read_survey("survey.csv"), ITEMS, seed=7).labels(4).tolist()
    assert pd.read_csv("out.csv").segment.tolist() == expected
    assert pd.read_csv("scored.csv").segment.tolist() == expected


def test_a_range_is_settled_by_the_criterion():
    assert (
        main(["fit", "survey.csv", "--method", "latent-class", "--segments", "2-5", "--out", "out.csv"]) == 0
    )
    assert set(pd.read_csv("out.csv").segment) == {1, 2, 3}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv", "--out", "out.csv"], "absent.csv"),
        (["survey.csv", "--basis", "hikng", "--out", "out.csv"], "hiking"),
        (["survey.csv", "--out", "survey.csv"], "overwritten"),
        (["survey.csv", "--out", "out.doc"], ".csv"),
        (["survey.csv", "--template", "agency.pptx", "--out", "agency.pptx"], "overwritten"),
        (["absent.csv", "--template", "survey.csv", "--out", "out.pptx"], "PowerPoint"),
        (["absent.csv", "--save", "nowhere/model", "--out", "out.csv"], "no folder"),
    ],
)
def test_a_mistake_is_one_clear_line(arguments, message, capsys):
    assert main(["fit", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert len(pd.read_csv("survey.csv").columns) == len(ITEMS) + 2


@pytest.mark.parametrize("command", [[], ["serve"], ["inspect"], ["fit"], ["score"]])
def test_help_loads_no_heavy_library(command):
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "segdash", *command, "--help"],
        capture_output=True,
        text=True,
    )
    assert "usage: segdash" in ran.stdout
    assert not {"numpy", "pandas", "dash"} & {line.split("|")[-1].strip() for line in ran.stderr.splitlines()}


def test_progress_shows_on_a_terminal_and_nowhere_else(monkeypatch, capsys):
    arguments = ["fit", "survey.csv", "--replicates", "4", "--out", "out.csv"]
    monkeypatch.setenv("TERM", "xterm")
    main(arguments)
    piped = capsys.readouterr()
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(arguments)
    watched = capsys.readouterr()
    assert watched.out == piped.out and piped.err == ""
    assert "Reading the file" in watched.err and re.search(r"[1-9][0-9]%", watched.err), watched.err


def test_a_files_text_cannot_steer_the_terminal(capsys):
    frame = three_types()[0][list(ITEMS)]
    frame.add_prefix("\x1b[2J").to_csv("steering.csv", index=False)
    assert main(["fit", "steering.csv", "--replicates", "4", "--out", "out.csv"]) == 0
    printed = capsys.readouterr().out
    assert "[2J" in printed and "\x1b" not in printed
