import json

import numpy as np
import pytest

import segdash
from segdash.analysis.study import Study
from segdash.figures.boxes import boxes_by_segment, boxes_by_variable
from segdash.figures.dendrogram import cut_heights, dendrogram, split_heights
from tests.segments.samples import ITEMS, three_types

HOSTILE = "<b>Spa</b> & %{y}"


@pytest.fixture(scope="module")
def study():
    survey = segdash.Survey.from_frame(three_types()[0], labels={"spa": HOSTILE})
    return Study(survey, segdash.fit(survey, ITEMS, replicates=60))


def test_every_level_has_room_for_the_line(study):
    heights = split_heights(study)
    assert (np.diff(heights) < -0.01).all()
    assert all(heights[k - 1] < height < heights[k - 2] for k, height in cut_heights(study).items())


@pytest.mark.parametrize("draw", [boxes_by_segment, boxes_by_variable, dendrogram])
@pytest.mark.parametrize("k", [3, 20])
def test_labels_reach_plotly_as_text(study, draw, k):
    drawn = json.dumps(draw(study.view(k)), allow_nan=False)
    assert "&lt;b&gt;Spa" in drawn
    assert "<b>Spa" not in drawn
    assert "%{y}" not in drawn
