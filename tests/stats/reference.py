"""The weighted data of survey_reference.R, and what R's survey package made of them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from segdash.survey.survey import Survey

FROM_R = json.loads(Path(__file__).with_name("survey_reference.json").read_text())


def reference_frame():
    i = np.arange(1, 601)

    def u(a):
        return (i * i * a + i * 7) % 1009 / 1009

    segment = 1 + (u(3) > 0.4) + (u(3) > 0.7) + (u(3) > 0.9)
    region = np.where(i % 13 == 0, np.nan, np.floor(4 * u(17) + 0.12 * segment) % 4)
    rating = np.minimum(np.floor(4.4 * u(29) + 0.2 * segment), 4).astype(int)
    rare = np.where((u(37) < 0.05) & (segment != 4), 2, u(41) < 0.5)
    frame = {
        "weight": 1 + np.floor(40 * u(11) ** 3),
        "region": pd.Categorical.from_codes(np.nan_to_num(region, nan=-1).astype(int), list("NESW")),
        "owner": u(23) < 0.3 + 0.05 * segment,
        "rating": pd.Categorical.from_codes(rating, ["awful", "poor", "fair", "good", "great"], ordered=True),
        "spend": np.where(i % 11 == 0, np.nan, np.round(200 * u(31) ** 2 + 4 * segment, 1)),
        "rare": pd.Categorical.from_codes(rare, ["bus", "car", "boat"]),
        "absent": (u(43) < 0.06) & (segment != 3),
    }
    return pd.DataFrame(frame), segment


def reference_survey():
    frame, segment = reference_frame()
    return Survey.from_frame(frame, kinds={"weight": "metric"}), segment
