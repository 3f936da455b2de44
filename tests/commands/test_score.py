import pytest

import segdash
from segdash.analysis.scoring import check_wave, compare_sizes
from segdash.analysis.study import Study
from segdash.cli import main
from segdash.exports.deliverables import write
from segdash.segments.methods import METHODS
from segdash.segments.segmentation import Segmentation, Styles
from tests.exports.samples import BASIS, awkward_frame, awkward_view, csv_rows, read_frame, uneven_cut


@pytest.fixture
def view(tmp_path_factory):
    return awkward_view(tmp_path_factory.getbasetemp())


@pytest.fixture
def score(tmp_path):
    """The segments that the command gives a frame, or None if it refuses."""

    def run(view, frame, *options):
        write(view, tmp_path / "model", "model")
        frame.to_csv(tmp_path / "wave.csv", index=False)
        paths = [str(tmp_path / name) for name in ("model", "wave.csv", "out.csv")]
        if main(["score", *paths[:2], "--out", paths[2], *options]):
            assert not (tmp_path / "out.csv").exists()
            return None
        return [int(row["segment"]) for row in csv_rows(paths[2])]

    return run


@pytest.mark.parametrize("method", METHODS)
def test_scoring_the_original_file_reproduces_every_segment(view, score, method):
    survey = view.study.survey
    fitted = Study(survey, segdash.fit(survey, BASIS, method, 3, replicates=5, weight="weight")).view(3)
    assert set(fitted.labels()) == {0, 1, 2, 3}
    assert score(fitted, awkward_frame()) == fitted.labels().tolist()


def test_an_uneven_cut_in_the_analysts_order_is_reproduced(view, score):
    styles = Styles(order=(3, 1))
    shaped = view.study.view(Segmentation(branches=uneven_cut(view.study.solution), styles=styles))
    assert score(shaped, awkward_frame()) == shaped.labels().tolist()


def test_another_column_order_and_an_absent_answer_just_work(view, score, capsys):
    frame = awkward_frame()
    kept = (frame.brand != "A*") & (frame.trust != "Disagree")
    assert score(view, frame[kept].iloc[:, ::-1]) == view.labels()[kept].tolist()
    said = capsys.readouterr()
    assert "Absent answer" in said.err and "“A*”" in said.err
    assert f"{view.segments[0].share:.1%}" in said.out and view.segments[0].name in said.out


def test_a_new_answer_is_reported_and_kept_in_the_file(view, score, capsys, tmp_path):
    frame = awkward_frame()
    frame.loc[:9, "brand"] = "Newcomer"
    assert score(view, frame)[10:] == view.labels()[10:].tolist()
    assert "Newcomer" in capsys.readouterr().err
    assert csv_rows(tmp_path / "out.csv")[0]["brand"] == "Newcomer"


def test_a_missing_variable_is_refused_unless_allowed(view, score, capsys):
    frame = awkward_frame()
    assert score(view, frame.drop(columns="trust")) is None
    assert "no variable “trust”" in capsys.readouterr().err
    assert score(view, frame.drop(columns="trust"), "--allow-missing") == score(view, frame.assign(trust=""))


def test_a_changed_coding_is_always_refused(view, score, capsys):
    assert score(view, awkward_frame().assign(balance="plenty"), "--allow-missing") is None
    assert "Changed coding" in capsys.readouterr().err


def test_a_wave_without_the_weight_is_scored_and_counted_unweighted(view, tmp_path):
    wave = check_wave(
        view.study.solution, read_frame(awkward_frame().drop(columns="weight"), tmp_path / "w.csv")
    )
    sizes = compare_sizes([segment.share for segment in view.segments], wave.score(view.frozen()))
    assert "unweighted" in str(wave.mismatches[0]) and not sizes.weighted
    share = (view.labels() == 1).sum() / 299
    assert (sizes.segments[0].now, sizes.unassigned) == (pytest.approx(share), 1)
    assert sizes.segments[0].margin == pytest.approx(1.96 * (share * (1 - share) / 299) ** 0.5)


def test_the_wave_is_not_overwritten(tmp_path, capsys):
    assert main(["score", "model", str(tmp_path / "wave.csv"), "--out", str(tmp_path / "wave.csv")]) == 1
    assert "overwritten" in capsys.readouterr().err
