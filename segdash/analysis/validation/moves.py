"""Who moves where between two segmentations of the same respondents."""

from dataclasses import dataclass

import numpy as np

from segdash.analysis.study import View
from segdash.errors import InputError
from segdash.stats.agreement import adjusted_rand, best_match, contingency, kappa_of, stability_across


@dataclass(frozen=True)
class Moves:
    first: View
    second: View
    respondents: np.ndarray
    """int (segments of first, segments of second)."""
    shares: np.ndarray
    """The same cells as weighted shares of everyone compared."""
    matched: np.ndarray
    """bool: the cells of the best one-to-one match."""
    rand: float
    kappa: float

    @property
    def staying(self) -> float:
        return float(self.shares[self.matched].sum())


def moves_between(first: View, second: View) -> Moves:
    """Over those who have a segment in both, with the weights of the first."""
    before, after, weights = first.labels(), second.labels(), first.study.weights
    before = before * (weights > 0)
    shape = (len(first.segments), len(second.segments))
    table = _padded(contingency(before, after, weights), shape)
    if not table.any():
        raise InputError("No respondent has a segment in both. Choose runs whose filters overlap.")
    matched = np.zeros(shape, bool)
    matched[best_match(table)] = True
    return Moves(
        first=first,
        second=second,
        respondents=_padded(contingency(before, after), shape).astype(int),
        shares=table / table.sum(),
        matched=matched & (table > 0),
        rand=adjusted_rand(before, after, weights),
        kappa=kappa_of(table),
    )


def stability_from_previous(view: View) -> np.ndarray | None:
    """SLS-A of each segment. None where cuts are nested, or the run has no smaller number to come from."""
    solution = view.study.solution
    smaller = [k for k in solution.levels if 1 < k < len(view.segments)]
    if solution.fitted.tree or not smaller:
        return None
    return stability_across(moves_between(view.study.view(smaller[-1]), view).shares)


def _padded(table: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Segments at the end may be empty."""
    return np.pad(table, [(0, want - have) for want, have in zip(shape, table.shape, strict=True)])
