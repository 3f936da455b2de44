"""Simulated surveys of any shape, for timing."""

import numpy as np
import pandas as pd

from segdash.examples.planted import random_profiles


def simulated_frame(
    respondents: int, basis: int, background: int, seed: int, untidy: bool = False
) -> tuple[pd.DataFrame, list[str]]:
    """A yes/no battery with five planted segments, and background of every kind. Returns the basis too.

    An untidy survey has a column `weight`, and 5% of its answers are missing.
    """
    planted, random = random_profiles(seed, respondents, basis), np.random.default_rng(seed)
    items = {f"Q1_{item + 1}": planted.items[:, item].astype(np.int8) for item in range(basis)}
    others = {}
    for at in range(background):
        lean = random.normal(0, 0.2, 6)[planted.labels] + random.normal(size=respondents)
        others[f"b{at}x"] = (
            (lean > 0.3).astype(np.int8),
            np.digitize(lean, [-1.2, -0.4, 0.4, 1.2]).astype(np.int8) + 1,
            pd.Categorical.from_codes(np.digitize(lean, [-0.7, 0, 0.7]), ["North", "East", "South", "West"]),
            np.round(40 * np.exp(lean / 2), 1),
        )[at % 4]
    frame = pd.DataFrame(items | others)
    if untidy:
        frame = frame.mask(random.random(frame.shape) < 0.05)
        frame = pd.concat([frame, pd.Series(random.lognormal(0, 0.4, respondents), name="weight")], axis=1)
    return frame, list(items)
