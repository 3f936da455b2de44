"""Who moves where between two segmentations of the same respondents."""

from dataclasses import dataclass, replace

import numpy as np

from segdash.analysis.study import View
from segdash.errors import InputError
from segdash.stats.agreement import adjusted_rand, best_match, contingency, kappa_of, stability_across


@dataclass(frozen=True)
class Moves:
    first: View
    second: View
    """Both with the sizes that their segments have among those compared."""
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
    respondents, shares = _padded(contingency(before, after), shape).astype(int), table / table.sum()
    return Moves(
        first=_resized(first, respondents.sum(axis=1), shares.sum(axis=1)),
        second=_resized(second, respondents.sum(axis=0), shares.sum(axis=0)),
        respondents=respondents,
        shares=shares,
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


def _resized(view: View, respondents: np.ndarray, shares: np.ndarray) -> View:
    sizes = zip(view.segments, respondents.tolist(), shares.tolist(), strict=True)
    return replace(
        view, segments=tuple(replace(s, respondents=count, share=share) for s, count, share in sizes)
    )


def _padded(table: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Segments at the end may be empty."""
    return np.pad(table, [(0, want - have) for want, have in zip(shape, table.shape, strict=True)])
