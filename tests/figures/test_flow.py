import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import segdash
from segdash.analysis.study import Study
from segdash.figures.flow import GAPS, MOST_LEVELS, Column, flow_figure, level_flow
from segdash.segments.segmentation import Segmentation, Styles
from tests.cluster.mixed import planted


@pytest.fixture(scope="module")
def study():
    frame = pd.DataFrame(planted(300, 0)[0].values).add_prefix("<i>")
    survey = segdash.Survey.from_frame(frame.assign(w=np.linspace(0.5, 2, 300)))
    return Study(survey, segdash.fit(survey, list(frame), "kmeans", range(2, 14), weight="w"))


def nodes(figure):
    return [trace for trace in figure["data"] if trace["type"] == "bar"]


def test_ribbons_carry_the_weighted_moves_whatever_the_order_shown(study):
    view = study.view(Segmentation(branches=study.solution.cut(3), styles=Styles(order=(3, 1, 2))))
    figure = level_flow(view)
    go.Figure(figure)
    chosen, after = nodes(figure)[1:3]
    assert chosen["customdata"] == view.branches
    assert chosen["marker"]["color"] == [segment.colour for segment in view.segments]
    assert figure["layout"]["xaxis"]["ticktext"][:3] == ["2", "<b>3 segments</b>", "4"]

    ribbons = [trace for trace in figure["data"] if trace.get("fill") and 1 < trace["x"][0] < 2]
    following = study.solution.labels(after["customdata"])
    for segment, trace in zip(view.segments, ribbons, strict=True):
        outlines = np.array(trace["y"], float).reshape(-1, 23)
        moved = (
            np.bincount(following, study.weights * (view.labels() == segment.number)) / study.weights.sum()
        )
        targets = np.flatnonzero(moved >= 0.002)
        np.testing.assert_allclose(outlines[:, 0] - outlines[:, 21], moved[targets] * (1 - GAPS), atol=0.002)
        tops, heights = (np.array(after[field])[targets - 1] for field in ("base", "y"))
        assert (outlines[:, 11] > tops - 0.002).all()
        assert (outlines[:, 10] < tops + heights + 0.002).all()


def test_many_levels_show_those_about_the_chosen_one(study):
    sizes = [len(trace["y"]) for trace in nodes(level_flow(study.view(12)))]
    assert sizes == list(range(14 - MOST_LEVELS, 14))


def test_names_and_titles_stay_text(study):
    columns = [Column("<a>", study.view(2)), Column("b", study.view(2))]
    figure = flow_figure(columns, [np.diag(study.shares[:2])], names=True)
    assert len(figure["layout"]["annotations"]) == 4
    assert "&lt;i&gt;" in str(figure)
    assert "<i>" not in str(figure)
    assert "<a>" not in str(figure)
