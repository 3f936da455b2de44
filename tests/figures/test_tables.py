import html
import re
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pandas as pd

from segdash.analysis.banner import banner
from segdash.analysis.crosstabs import crosstab
from segdash.figures.banner import banner_table
from segdash.figures.crosstabs import crosstab_table
from segdash.figures.formats import row_texts
from segdash.figures.sample import sample_table
from segdash.survey.codebook import Condition
from segdash.survey.survey import Survey
from tests.analysis.known_segments import known_view
from tests.stats.reference import reference_frame


def rows(markup):
    """The text of each cell, row by row."""
    return [
        [
            " ".join(html.unescape(re.sub("<[^>]+>", " ", cell)).split())
            for cell in re.findall("<t[hd][ >].*?</t[hd]>", row, re.S)
        ]
        for row in re.findall("<tr.*?</tr>", markup, re.S)
    ]


def test_the_cross_tabs_show_medians_tests_and_the_base_of_those_who_answered():
    frame, labels = reference_frame()
    view = known_view(frame[["spend"]], labels)
    table = crosstab(view.study.survey, labels, "spend")
    medians = [frame.spend.median(), *frame.spend.groupby(labels).median()]
    _, respondents, spend, answered = rows(crosstab_table(view))
    assert respondents[1:6] == ["600", *map(str, np.bincount(labels)[1:])]
    assert spend == [
        "spend median",
        *(str(Decimal(f"{m:.6f}").quantize(Decimal("0.1"), ROUND_HALF_UP)) for m in medians),
        *[f"{table.p_value:.3f}"] * 2,
        f"{table.effect:.2f}",
    ]
    assert answered[:2] == ["Answered", str(frame.spend.count())]


def test_a_battery_shows_its_stem_and_its_base_once():
    frame, labels = reference_frame()
    view = known_view(
        frame[["owner", "absent", "weight"]], labels, "weight", batteries={"Has": ["owner", "absent"]}
    )
    headings = [row[0] for row in rows(banner_table(banner(view)))]
    assert headings[1:6] == ["Has", "owner", "absent", "Unweighted base", "Effective base"]


def test_a_long_table_loses_no_question_between_its_sheets():
    labels = np.repeat([1, 2], 20)
    frame = pd.DataFrame(np.random.default_rng(0).random((40, 150)) < 0.5).add_prefix("item ")
    markup = crosstab_table(known_view(frame, labels))
    assert markup.count("<table") > 1
    assert re.findall('data-variable="(.*?)"', markup) == list(frame)


def test_the_sample_follows_the_filter_and_the_weight():
    frame = pd.DataFrame(
        {"swims": [True, False, False, True], "age": [20.0, 30, 40, 90], "weight": [3.0, 1, 1, 9]}
    )
    survey = Survey.from_frame(frame, kinds={"age": "metric", "weight": "metric"})
    survey = survey.with_codebook(survey.codebook.but(filters=(Condition(variable="age", high=50),)))
    _, swims, _, age = rows(sample_table(survey, ["swims"], "weight"))
    assert (swims[1].split()[0], swims[2]) == ("60%", "3")
    assert age[1:] == ["Median 20 quartiles 20 and 30", "3"]


def test_a_half_is_rounded_up_as_in_the_workbook_and_the_deck():
    assert row_texts([2.125, 1.005, -3.375], False) == ["2.13", "1.01", "-3.38"]
    # The first segment's index is 100 × 9/16 ÷ 1/2 = 112.5.
    frame = pd.DataFrame({"owner": [1] * 9 + [0] * 7 + [1] * 7 + [0] * 9})
    html = banner_table(banner(known_view(frame, np.repeat([1, 2], 16))))
    assert re.findall(r"<small>(\d+)</small>", html)[:2] == ["113", "88"]


def test_a_row_has_the_same_decimals_throughout():
    assert row_texts([9, 10.5, np.nan, -0.001], False) == ["9.0", "10.5", "–", "0.0"]
    assert row_texts([9, 1200], False) == ["9", "1,200"]
