"""Multinomial logistic regression with a ridge penalty. Respondents lie along the last axis."""

import numpy as np
from scipy.optimize import minimize

# The segments are a function of the answers, so with many questions they separate perfectly, and only
# the penalty keeps the coefficients finite.
RIDGE = 0.5
MOST_ITERATIONS = 200


def probabilities(scores: np.ndarray) -> np.ndarray:
    """Softmax over (segments, respondents)."""
    odds = np.exp(scores - scores.max(axis=0))
    return odds / odds.sum(axis=0)


def fit_logit(columns: np.ndarray, counts: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Coefficients (segments, columns) for `columns` (columns, patterns), whose first is all ones.

    `counts` (segments, patterns) is the weight of each segment's respondents with each answer pattern.
    """
    totals = counts.sum(axis=0)
    observed = counts @ columns.T
    # Next to no penalty on the constants: just enough for a segment that is absent from a fold.
    penalty = np.r_[1e-3, np.full(len(columns) - 1, RIDGE)]
    # Searching in units of the curvature at the start takes a third of the iterations.
    shares = probabilities(start @ columns)
    unit = ((shares * (1 - shares) * totals) @ (columns**2).T + RIDGE) ** -0.5

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        coefficients = point.reshape(start.shape) * unit
        scores = coefficients @ columns
        top = scores.max(axis=0)
        odds = np.exp(scores - top)
        sums = odds.sum(axis=0)
        value = totals @ (top + np.log(sums)) + ((penalty * coefficients / 2 - observed) * coefficients).sum()
        gradient = (odds * (totals / sums)) @ columns.T - observed + penalty * coefficients
        return value, (gradient * unit).ravel()

    options = {"maxiter": MOST_ITERATIONS, "gtol": 0.02, "ftol": 0}
    found = minimize(loss, (start / unit).ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(start.shape) * unit
