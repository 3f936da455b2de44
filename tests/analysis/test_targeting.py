import pytest

from segdash.analysis.targeting import SIZE, Axes, complete_axes, targeting
from segdash.errors import InputError
from tests.analysis.known_segments import known_view
from tests.stats.reference import reference_frame

SPEND, OWNER = "mean:0:spend", "share:1:owner"


def test_one_measure_keeps_its_own_scale():
    frame, labels = reference_frame()
    chart = targeting(known_view(frame, labels), {SPEND: 3}, {SIZE: 1})
    assert chart.x.values == pytest.approx(frame.spend.groupby(labels).mean())
    assert chart.x.total == pytest.approx(frame.spend.mean())
    assert chart.y.values == pytest.approx([(labels == s).mean() for s in range(1, 5)])


def test_measures_combine_as_weighted_standard_scores():
    frame, labels = reference_frame()
    chart = targeting(known_view(frame, labels), {SPEND: 3, OWNER: -1}, {SIZE: 1})
    columns = frame[["spend", "owner"]].astype(float)
    scores = (columns.groupby(labels).mean() - columns.mean()) / columns.std(ddof=0)
    assert chart.x.values == pytest.approx((3 * scores.spend - scores.owner) / 4)
    assert chart.x.title.startswith("Score: 3 × spend: Mean − 1 × owner")


def test_an_axis_without_a_known_measure_gets_a_suggestion():
    view = known_view(*reference_frame())
    axes = complete_axes(view, Axes(x={OWNER: 2, "mean:0:gone": 1}, y={"mean:0:gone": 1}))
    assert axes.x == {OWNER: 2}
    assert list(axes.y) in (["median:0:spend"], ["median:0:weight"])
    with pytest.raises(InputError, match="no such measure"):
        targeting(view, {"mean:0:gone": 1}, axes.y)
