import json

import numpy as np
import pandas as pd
import pytest

from segdash.analysis.banner import banner
from segdash.analysis.cards import cards
from segdash.analysis.crosstabs import crosstabs
from segdash.analysis.measures import study_measures
from segdash.analysis.ranking import ranking
from segdash.analysis.targeting import SIZE, complete_axes, targeting
from segdash.figures.banner import banner_table
from segdash.figures.cards import cards_html
from segdash.figures.crosstabs import crosstab_table
from segdash.figures.item_grid import heat_map, profile_plot
from segdash.figures.question import question_chart
from segdash.figures.ranking import ranking_chart
from segdash.figures.sample import sample_table
from segdash.figures.targeting import targeting_chart
from tests.analysis.known_segments import known_study, known_view
from tests.stats.reference import reference_frame


def table_of(view, name):
    return next(table for table in crosstabs(view) if table.variable.name == name)


def stacked_parts(figure):
    bars = figure["data"][0]
    parts = zip(bars["y"], bars["x"], bars["width"], bars["hovertext"], strict=True)
    return pd.DataFrame([part[:3] for part in parts if part[3]], columns=["lane", "length", "thickness"])


def test_a_mosaics_areas_are_shares_of_the_sample():
    frame, labels = reference_frame()
    view = known_view(frame, labels)
    parts = stacked_parts(question_chart(table_of(view, "rating"), view.segments, mosaic=True))
    parts = parts[parts.lane > parts.lane.min()]
    areas = (parts.length + 1) * parts.thickness
    expected = pd.crosstab(labels, frame.rating, normalize=True).to_numpy().ravel()
    assert (areas / areas.sum()).tolist() == pytest.approx(expected)


def test_bubbles_have_the_areas_of_their_segments_and_names_do_not_share_a_place():
    frame, labels = reference_frame()
    view = known_view(frame.assign(same=1.5), labels, kinds={"same": "metric"}, roles={"same": "background"})
    figure = targeting_chart(targeting(view, {"mean:0:same": 1}, {"median:0:same": 1}))
    areas = np.array(figure["data"][0]["marker"]["size"]) ** 2
    assert areas / areas.sum() == pytest.approx(sorted(np.bincount(labels)[1:] / 600, reverse=True))
    assert len({(name["ax"], name["ay"]) for name in figure["layout"]["annotations"]}) == 4


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("k", [1, 5])
def test_empty_segments_and_unanswered_questions_show_no_nan(weight, k):
    frame, labels = reference_frame()
    labels[:20] = 0
    nobody = frame.rating.where(labels == 0)
    frame = frame.assign(
        blank=frame.spend.where(labels == 0), nobody=nobody, routed=frame.spend.where(labels == 2)
    )
    roles = dict.fromkeys(["blank", "nobody", "routed"], "background")
    study = known_study(frame, labels + (labels > 2), weight, False, kinds={"blank": "metric"}, roles=roles)
    view = study.view(k)
    axes = complete_axes(view)
    ranked = ranking(view)
    figures = [
        *(draw(view) for draw in (profile_plot, heat_map)),
        *(ranking_chart(part) for part in (ranked.basis, ranked.background)),
        *(question_chart(table, view.segments, mosaic=True) for table in crosstabs(view)),
        targeting_chart(targeting(view, axes.x, axes.y)),
        *(targeting_chart(targeting(view, {m.key: 1}, {SIZE: 1, m.key: 1})) for m in study_measures(study)),
    ]
    tables = [crosstab_table(view), banner_table(banner(view)), cards_html(cards(view))]
    shown = " ".join(
        [*tables, sample_table(study.survey, ["odd"], weight), json.dumps(figures, allow_nan=False)]
    )
    assert "nan" not in shown.replace("nant", "")
