import numpy as np
import plotly.graph_objects as go
import pytest

import segdash
from segdash.analysis.study import Study
from segdash.analysis.validation.certainty import gorge
from segdash.analysis.validation.components import segment_map
from segdash.analysis.validation.run import validate
from segdash.figures.gorge import gorge_figure
from segdash.figures.segment_map import map_figure
from segdash.figures.stability import contest_figure, segment_stability_figure
from tests.analysis.validation.studies import factor, study_of


@pytest.mark.parametrize("items", [1, 12])
def test_figures_are_valid_for_empty_segments_and_a_single_item(items):
    study = study_of(factor(0).iloc[:, :items], "latent-class", segments=2, select=True)
    view, found = study.view(2), validate(study, pairs=2)
    assert view.segments[1].respondents == 0
    figures = [
        map_figure(view, segment_map(view, (1, 2))),
        gorge_figure(view, gorge(view), 800),
        contest_figure(found, "separation"),
        segment_stability_figure(view, found),
    ]
    assert [len(go.Figure(figure).data) > 0 for figure in figures] == [True] * 4


def test_the_curves_are_the_means_of_the_table():
    found = validate(study_of(factor(0.7), "kmeans", segments=range(2, 5)), pairs=3)
    curves = {trace.get("name"): trace["y"] for trace in contest_figure(found, "stability")["data"]}
    assert curves["Your data"] == [level.stability.data.mean for level in found.levels]
    assert curves["Shuffled answers"] == [level.stability.shuffled.mean for level in found.levels]


def test_long_labels_of_parallel_arrows_stay_apart_and_on_the_map():
    frame = factor(0.8)
    labels = {name: f"{name} " + "is a long question " * 6 for name in frame}
    survey = segdash.Survey.from_frame(frame, labels=labels)
    view = Study(survey, segdash.fit(survey, list(frame), "kmeans", 3)).view(3)
    layout = map_figure(view, segment_map(view))["layout"]
    low, high = layout["yaxis"]["range"]
    pixels = np.sort(
        [(label["y"] - low) / (high - low) * layout["height"] for label in layout["annotations"]]
    )
    lines = layout["annotations"][0]["text"].count("<br>") + 1
    assert 1 < len(pixels) < 12
    assert np.diff(pixels).min() >= 15 * lines
    assert pixels[0] > 0 and pixels[-1] < layout["height"]
