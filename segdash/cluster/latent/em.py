"""EM on many runs at once, with the choice of variables inside each M-step."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from segdash.cluster.latent.design import Design

SEARCH_PRIOR = 0.1
"""A probability that reaches zero never recovers, so a search smooths a little."""
LONGEST_LEAP = 30.0


@dataclass(frozen=True)
class Runs:
    coefficients: np.ndarray
    kept: np.ndarray
    sums: np.ndarray
    """Of the classes that the coefficients give."""
    likelihood: np.ndarray
    """Above that of a single class."""
    score: np.ndarray
    """The likelihood less the penalties."""

    def take(self, runs: np.ndarray) -> "Runs":
        return Runs(*(getattr(self, field.name)[runs] for field in fields(self)))

    def best(self, count: int = 1) -> "Runs":
        return self.take(np.argsort(-self.score, kind="stable")[:count])

    def join(self, other: "Runs") -> "Runs":
        return Runs(*(np.concatenate([getattr(self, f.name), getattr(other, f.name)]) for f in fields(self)))


@dataclass(frozen=True)
class Em:
    design: Design
    penalties: np.ndarray
    """(variables,): a variable is kept where it gains more than this."""
    fixed: np.ndarray | None = None
    """bool (variables,) or (runs, variables): a choice of variables that no step changes."""
    prior: float = SEARCH_PRIOR
    sharpness: float = 1.0
    """Membership odds are raised to this power: 1 is EM, and infinity would be classification EM."""
    on_step: Callable[[], None] | None = None

    def step(self, sums: np.ndarray, severity: float = 1.0) -> Runs:
        """An M-step and an E-step. `severity` scales the penalties in the choice of variables."""
        coefficients = self.design.maximise(sums, self.prior)
        if self.fixed is None:
            kept = self.design.gains(sums, coefficients) > self.penalties * severity
        else:
            kept = np.broadcast_to(self.fixed, (len(sums), self.design.variables))
        coefficients = self.design.restrict(coefficients, kept)
        sums, likelihood = self.design.expect(coefficients * self.sharpness)
        likelihood /= self.sharpness
        if self.on_step:
            self.on_step()
        return Runs(coefficients, kept, sums, likelihood, likelihood - kept @ self.charges)

    @cached_property
    def charges(self) -> np.ndarray:
        """A variable that must be kept, or cannot be, tells no runs apart."""
        return np.where(np.isfinite(self.penalties), self.penalties, 0)

    def converge(self, sums: np.ndarray, cycles: int, tolerance: float) -> Runs:
        """Cycles of three steps, until no run gains more than the tolerance in one.

        The third starts from a leap along the first two (Varadhan and Roland's SQUAREM), and is given up
        where that leads downhill.
        """
        signed = self.design.signed
        runs = self.step(sums)
        for _ in range(cycles):
            first = self.step(runs.sums)
            second = self.step(first.sums)
            stride, bend = first.sums - runs.sums, second.sums - 2 * first.sums + runs.sums
            ratio = np.square(stride).sum(axis=(1, 2)) / (np.square(bend).sum(axis=(1, 2)) + 1e-20)
            reach = np.sqrt(ratio).clip(1, LONGEST_LEAP)[:, None, None]
            leap = runs.sums + reach * (2 * stride + reach * bend)
            third = self.step(np.where(signed, leap, np.maximum(leap, second.sums / 10)))
            before, runs, worse = runs.score, third, third.score < second.score
            if worse.any():
                runs = third.join(second).take(np.arange(len(worse)) + len(worse) * worse)
            if (runs.score - before).max() < tolerance:
                break
        return runs
