"""Fitted studies of yes/no batteries, for the benchmarks of validation."""

from typing import Any

import numpy as np
import pandas as pd

import segdash
from benchmarks.common import survey_items
from segdash.analysis.study import Study
from segdash.examples.guests import ACTIVITIES, guest_survey

EXAMPLE = "example"


def battery(name: str) -> np.ndarray:
    """The 0/1 items of a real survey, or the activities of the simulated example."""
    if name != EXAMPLE:
        return survey_items(name)
    survey = guest_survey()
    return np.column_stack([survey.values(activity) for activity in ACTIVITIES])


def study_of(items: np.ndarray, method: str = "bagged", **settings: Any) -> Study:
    frame = pd.DataFrame(items.astype(bool)).rename(columns="item{:02}".format)
    survey = segdash.Survey.from_frame(frame)
    return Study(survey, segdash.fit(survey, list(frame), method, **settings))
