"""Small simulated surveys whose structure is known."""

import numpy as np
import pandas as pd

import segdash
from segdash.analysis.study import Study
from segdash.examples.planted import plant


def frame_of(items):
    return pd.DataFrame(np.asarray(items, bool)).rename(columns="item{:02}".format)


def three_types(respondents=360, seed=0):
    profiles = np.where(np.eye(3).repeat(4, axis=1), 0.9, 0.1)
    return frame_of(plant(profiles, [respondents // 3] * 3, np.random.default_rng(seed)).items)


def factor(loading, seed=0):
    """Twelve items on one normal factor. With a loading of 0 they are independent."""
    normals = np.random.default_rng(seed).standard_normal((500, 13))
    return frame_of(loading * normals[:, :1] + np.sqrt(1 - loading**2) * normals[:, 1:] > 0.2)


def study_of(frame, method="bagged", **settings):
    survey = segdash.Survey.from_frame(frame)
    basis = [name for name in frame if name != settings.get("weight")]
    if method.startswith("bagged"):
        settings.setdefault("replicates", 25)
    return Study(survey, segdash.fit(survey, basis, method, **settings))
