"""A small simulated survey with three clear types."""

import numpy as np
import pandas as pd

ITEMS = ["hiking", "cycling", "spa", "sauna", "museums", "theatre"]
SIZES = (180, 120, 100)


def three_types(seed=0, agreement=0.92):
    """Each type says yes to its own two items. Returns the frame and the planted labels."""
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.repeat([1, 2, 3], SIZES))
    chance = np.where(np.repeat([1, 2, 3], 2) == truth[:, None], agreement, 1 - agreement)
    frame = pd.DataFrame((rng.random(chance.shape) < chance).astype(int), columns=ITEMS)
    frame["age"] = np.round(rng.normal(35 + 6 * truth, 12))
    frame["region"] = rng.choice(["North", "South", "East"], len(truth))
    return frame, truth
