"""Every variable's sums per branch, computed once, so that the tables of any cut are a look-up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from segdash.analysis.study import Study, View
from segdash.segments.branches import leaves_under
from segdash.stats.quantiles import QUANTILES, group_quantiles
from segdash.stats.ranks import mid_ranks
from segdash.stats.sums import Sums, count_groups, sum_groups, sum_scores
from segdash.survey.codebook import NUMERIC, Variable
from segdash.survey.survey import Survey

ORDERED = ("ordinal", *NUMERIC)


@dataclass(frozen=True)
class Tally:
    """Sums per variable and group. Group 0 is everyone; in the tally of a view, group s is segment s."""

    variables: tuple[Variable, ...]
    weighted: bool
    everyone: Sums
    """(groups,): whether or not they answered."""
    starts: np.ndarray
    """The rows of `answers` that belong to variable v run from starts[v] to starts[v + 1]."""
    answers: Sums
    """(answers of all variables, groups)."""
    values: Sums
    """(variables, groups): those who answered, with their numbers or scores less `origins`."""
    origins: np.ndarray
    ranks: Sums
    """(variables, groups)."""
    quantiles: np.ndarray
    """(variables, groups, 5), for numbers."""

    @property
    def sample(self) -> int | None:
        """The number of respondents behind weighted tests; None without weights."""
        return int(self.everyone.count[0]) if self.weighted else None

    @property
    def means(self) -> np.ndarray:
        return self.values.mean + self.origins[:, None]

    def rows(self, variable: int) -> slice:
        return slice(self.starts[variable], self.starts[variable + 1])

    def take(self, groups: list[int]) -> "Tally":
        return replace(
            self,
            everyone=self.everyone[groups],
            answers=self.answers[:, groups],
            values=self.values[:, groups],
            ranks=self.ranks[:, groups],
            quantiles=self.quantiles[:, groups],
        )


def described_variables(study: Study) -> tuple[Variable, ...]:
    """The basis, then the background."""
    return (*map(study.survey.variable, study.solution.recipe.basis), *study.background)


def tally_view(view: View) -> Tally:
    solution = view.study.solution
    if solution.fitted.tree:
        return view.study.memo(_BranchTally(None)).take([0, *(branch + 1 for branch in view.branches)])
    branches = [solution.branches[branch] for branch in view.branches]
    return view.study.memo(_BranchTally(branches[0].row)).take([0, *(branch.number for branch in branches)])


@dataclass(frozen=True)
class _BranchTally:
    """The tally of all branches of a tree, or of one row of levels that are not nested."""

    row: int | None

    def __call__(self, study: Study) -> Tally:
        solution = study.solution
        row = -1 if self.row is None else self.row
        membership = np.eye(solution.levels[row])
        if self.row is None:
            branches = solution.branches
            ends = [[branches[end].number - 1 for end in leaves_under(branches, b.id)] for b in branches]
            membership = np.array([membership[cells].sum(axis=0) for cells in ends])
        variables = described_variables(study)
        weights = study.weights if study.weighted else None
        return tally(study.survey, variables, solution.fitted.placement.labels[row], weights, membership)


def tally(
    survey: Survey,
    variables: Sequence[Variable],
    labels: np.ndarray,
    weights: np.ndarray | None,
    membership: np.ndarray,
) -> Tally:
    """`membership` (groups, labels) says which of the labels 1, 2... form each group after the first.

    Respondents with label 0 or weight 0 are left out.
    """
    size = membership.shape[1]
    membership = np.vstack([np.ones(size), membership])
    counted = (labels > 0) if weights is None else (labels > 0) & (weights > 0)
    rows = slice(None) if counted.all() else np.flatnonzero(counted)
    cells = labels[rows].astype(np.intp) - 1
    weights = None if weights is None else weights[rows]

    starts = np.cumsum([0, *(0 if v.kind in NUMERIC else len(v.answers) for v in variables)])
    answers = np.zeros((3, starts[-1], size))
    values, ranks = np.zeros((2, 7, len(variables), size))
    origins = np.zeros(len(variables))
    quantiles = np.full((len(variables), len(membership), len(QUANTILES)), np.nan)
    for at, variable in enumerate(variables):
        column = survey.values(variable.name)[rows]
        if variable.kind in NUMERIC:
            values[:, at], ranks[3:, at], origins[at], quantiles[at] = _tally_number(
                column, cells, weights, membership
            )
            continue
        # fmin sends a missing answer to one more category, which is then dropped.
        missing = len(variable.answers)
        codes = np.fmin(column, missing).astype(np.min_scalar_type(missing))
        groups = codes.astype(np.intp) * size + cells
        table = count_groups(groups, (missing + 1) * size, weights).reshape(3, -1, size)[:, :missing]
        answers[:, starts[at] : starts[at + 1]] = table
        values[:3, at] = table.sum(axis=1)
        if variable.kind == "ordinal":
            values[3:, at] = sum_scores(table, np.array(variable.scores, float))
            counts = table[0].sum(axis=1)
            rising = (
                None if weights is None else weights[np.argsort(codes, kind="stable")[: int(counts.sum())]]
            )
            ranks[3:, at] = sum_scores(table, mid_ranks(counts, rising))
    ranks[:3] = values[:3]

    def grouped(terms: np.ndarray) -> Sums:
        return Sums(terms @ membership.T)

    return Tally(
        variables=tuple(variables),
        weighted=weights is not None,
        everyone=grouped(count_groups(cells, size, weights)),
        starts=starts,
        answers=grouped(answers),
        values=grouped(values),
        origins=origins,
        ranks=grouped(ranks),
        quantiles=quantiles,
    )


def _tally_number(
    column: np.ndarray, cells: np.ndarray, weights: np.ndarray | None, membership: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float, np.ndarray]:
    """The sums of values and of ranks per cell, the origin of the values, and the quantiles per group."""
    size = membership.shape[1]
    # NaN would take NumPy off its vectorised sort.
    answered = np.flatnonzero(np.isfinite(column))
    order = answered[np.argsort(column[answered])]
    column = column[order]
    distinct = np.cumsum(np.diff(column, prepend=column[:1]) > 0)
    if weights is not None:
        # Ties go back into the order of rows. This is quicker than a stable sort of the values.
        offsets = distinct * len(cells)
        order = np.sort(offsets + order) - offsets
        weights = weights[order]
    cells = cells[order]
    masses = np.ones(len(order)) if weights is None else weights

    ranks = mid_ranks(np.bincount(distinct), weights)[distinct]
    # Sums of squares about the median keep their digits, however large the numbers.
    origin = float(column[len(column) // 2]) if len(column) else 0.0
    values = np.vstack(
        [count_groups(cells, size, weights), sum_groups(cells, size, weights, column - origin)]
    )
    quantiles = group_quantiles(column, masses, cells, membership)
    return values, sum_groups(cells, size, weights, ranks), origin, quantiles
