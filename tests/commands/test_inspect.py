import json

from segdash.cli import main

TEXT = "id;Media;Age\n01;TV|Web;31,5\n02;Web;40\n03;;\n04;Web|Radio;22\n"


def test_json_gives_kinds_bases_and_yes_counts(tmp_path, capsys):
    (tmp_path / "s.csv").write_text(TEXT)
    assert main(["inspect", str(tmp_path / "s.csv"), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    rows = {row["label"]: (row["kind"], row["base"], row.get("agree")) for row in printed["variables"]}
    assert printed["respondents"] == 4
    assert (rows["id"], rows["Age"], rows["Media - Web"]) == (
        ("id", 4, None),
        ("metric", 3, None),
        ("binary", 3, 3),
    )


def test_the_plain_account_follows_options_and_cannot_steer_the_terminal(tmp_path, capsys):
    (tmp_path / "s.csv").write_text("x\ty\n" + "\x1b[31mred\tb\n" + "yes\t1\nno\t0\n" * 40)
    assert main(["inspect", str(tmp_path / "s.csv"), "--skip-rows", "1", "--separator", "tab"]) == 0
    printed = capsys.readouterr().out
    assert "80 respondents" in printed and "50.0%" in printed and "\x1b" not in printed
