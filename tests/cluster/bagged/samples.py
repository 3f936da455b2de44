import numpy as np

from segdash.cluster.answers import Answers


def yes_no(items, weights=None):
    items = np.array(items, float)
    weights = np.ones(len(items)) if weights is None else weights
    return Answers(items, ("binary",) * items.shape[1], ((0.0, 1.0),) * items.shape[1], weights)


def mixed(seed=0, respondents=400, missing=0.05):
    """Three segments on a yes/no, a nominal, a rating, a metric and a count variable; and the truth."""
    random = np.random.default_rng(seed)
    truth = random.integers(3, size=respondents)
    values = np.column_stack(
        [
            random.random(respondents) < np.take([0.05, 0.95, 0.5], truth),
            np.where(random.random(respondents) < 0.9, truth, 3),
            random.binomial(4, np.take([0.1, 0.5, 0.9], truth)),
            random.normal(np.take([3000, 1000, 2000], truth), 250),
            random.poisson(np.take([2, 12, 2], truth)),
        ]
    ).astype(float)
    values[random.random(values.shape) < missing] = np.nan
    scales = ("binary", "nominal", "ordinal", "metric", "count")
    scores = ((0.0, 1.0), (1.0, 2.0, 3.0, 4.0), (-2.0, -1.0, 0.0, 1.0, 2.0), (), ())
    weights = random.uniform(0.5, 1.5, respondents)
    return Answers(values, scales, scores, weights), truth + 1
