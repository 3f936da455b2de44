import pytest

from segdash.analysis.validation.proposals import propose
from segdash.analysis.validation.report import Contest, Level, Spread, badge
from segdash.analysis.validation.verdict import structure_of, verdict_on


def contest(data, shuffled, continuum, deviation):
    means = {"data": data, "shuffled": shuffled, "continuum": continuum}
    return Contest(
        **{
            name: Spread(mean=mean, deviation=deviation, count=20, quantiles=())
            for name, mean in means.items()
        }
    )


@pytest.mark.parametrize(
    ("stability", "separation", "structure"),
    [
        pytest.param(
            (0.9, 0.9, 0.9, 0.02), (0.2, 0.2, 0.2, 0.002), "convenient", id="stable, but so is noise"
        ),
        pytest.param((0.15, 0.1, 0.1, 0.001), (0.2, 0.2, 0.2, 0.002), "convenient", id="a sure, tiny lead"),
        pytest.param((0.5, 0.3, 0.3, 0.2), (0.2, 0.2, 0.2, 0.002), "convenient", id="a lead within chance"),
        pytest.param((0.4, 0.7, 0.4, 0.3), (0.3, 0.2, 0.2, 0.002), "convenient", id="sharp, but shaky"),
        pytest.param((0.9, 0.1, 0.9, 0.05), (0.3, 0.1, 0.295, 1e-4), "reproducible", id="like a continuum"),
        pytest.param((0.4, 0.1, 0.1, 0.02), (0.3, 0.1, 0.2, 0.002), "reproducible", id="too shaky for types"),
        pytest.param((0.9, 0.1, 0.4, 0.05), (0.3, 0.1, 0.3, 0.002), "natural", id="steadier"),
        pytest.param((0.95, 0.9, 0.9, 0.3), (0.4, 0.1, 0.3, 0.002), "natural", id="sharper"),
    ],
)
def test_the_finding_at_one_level(stability, separation, structure):
    assert structure_of(contest(*stability), contest(*separation), 9) == structure


def levels(**columns):
    plain = {"smallest": 0.1, "largest": 0.5, "variance_explained": 0, "ratkowsky_lance": 0, "silhouette": 0}
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return [Level(k=k, **plain | row) for k, row in enumerate(rows, start=2)]


def test_an_elbow_and_a_peak_are_proposed_but_not_the_end_of_a_rising_curve():
    table = levels(
        variance_explained=[0.1, 0.2, 0.3, 0.32, 0.34],
        ratkowsky_lance=[0.1, 0.3, 0.2, 0.1, 0.1],
        silhouette=[0.1, 0.2, 0.3, 0.4, 0.5],
    )
    assert [proposal.k for proposal in propose(table, "convenient")] == [4, 3]


def test_a_number_with_a_sliver_of_a_segment_is_passed_over():
    table = levels(silhouette=[0.3, 0.2, 0.5, 0.1], smallest=[0.4, 0.2, 0.005, 0.004])
    assert [proposal.k for proposal in propose(table, "convenient")] == [2, 3]


def test_the_verdict_and_the_first_proposal_name_the_same_number():
    table = levels(
        structure=["natural"] * 3,
        separation=[contest(0.3 + lead, 0.1, 0.3, 0.01) for lead in (0.02, 0.05, 0.09)],
        smallest=[0.4, 0.2, 0.005],
    )
    assert propose(table, "natural")[0].k == 3
    assert "stand out most at 3 segments" in verdict_on(table).explanation


def test_a_badge_agrees_with_the_percentage_shown():
    assert [badge(jaccard) for jaccard in (0.747, 0.744, 0.596, 0.594)] == [
        "stable",
        "fair",
        "fair",
        "unstable",
    ]
