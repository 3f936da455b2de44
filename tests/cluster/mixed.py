"""Simulated answers on every scale, with three planted segments."""

import numpy as np

from segdash.cluster.answers import Answers

SCALES = ("binary", "nominal", "ordinal", "metric", "count")
WIDTHS = {"binary": 2, "nominal": 4, "ordinal": 5}


def answers_of(columns, scales, weights=None):
    values = np.column_stack(columns).astype(float)
    scores = tuple(tuple(map(float, range(WIDTHS.get(scale, 0)))) for scale in scales)
    return Answers(values, tuple(scales), scores, np.ones(len(values)) if weights is None else weights)


def five_variables(segments, rng):
    """One of each scale, drawn by segment."""
    size = len(segments)
    return [
        rng.random(size) < np.take([0.9, 0.1, 0.5], segments),
        np.where(rng.random(size) < 0.75, np.take([3, 0, 2], segments), rng.integers(4, size=size)),
        rng.binomial(4, np.take([0.5, 0.85, 0.15], segments)),
        rng.normal(np.take([100, 130, 160], segments), 12),
        rng.poisson(np.take([9, 1, 4], segments)),
    ]


def planted(respondents=600, masking=2, seed=0):
    """Five informative variables, then `masking` times five that ignore the segments. Also the truth."""
    rng = np.random.default_rng(seed)
    segments = rng.choice(3, respondents, p=[0.5, 0.3, 0.2])
    columns = five_variables(segments, rng)
    for _ in range(masking):
        columns += five_variables(np.full(respondents, 2), rng)
    return answers_of(columns, SCALES * (1 + masking)), segments + 1


def noise(respondents=500, seed=0):
    answers, _ = planted(respondents, 3, seed)
    return answers_of(answers.values.T[5:], answers.scales[5:])
