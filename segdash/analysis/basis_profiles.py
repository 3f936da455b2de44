"""Means, boxes and marker variables of the basis, for every branch of a solution."""

from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import takewhile

import numpy as np

from segdash.cluster.answers import Answers
from segdash.segments.solution import Solution
from segdash.survey.codebook import Variable

# flexclust's rule for shares. 25 points is half a standard deviation of a 50% item, which gives the rule
# for ratings and numbers on their own scale.
MARKER_POINTS = 0.25
MARKER_RELATIVE = 0.5
MARKER_DEVIATIONS = 0.5


class Marker(IntEnum):
    """Uncertain: the mean is far from the total, but the box reaches across it."""

    LOW = -2
    UNCERTAIN_LOW = -1
    NONE = 0
    UNCERTAIN_HIGH = 1
    HIGH = 2


@dataclass(frozen=True)
class Column:
    """One row of a profile: a variable, or one category of a nominal one."""

    variable: Variable
    label: str
    """Without the stem of its battery."""
    is_share: bool
    low: float
    high: float
    """The ends of the scale to draw it on."""
    context: str = ""
    """What tells it from the same item in another battery."""

    @property
    def title(self) -> str:
        """A label that can stand without its stem."""
        return f"{self.label} ({self.context})" if self.context else self.label


@dataclass(frozen=True)
class BasisProfiles:
    """Arrays are (rows, columns), where a row is a branch, or a segment after `take`."""

    columns: tuple[Column, ...]
    total: np.ndarray
    deviation: np.ndarray
    """The standard deviation of each column in the whole sample."""
    means: np.ndarray
    boxes: np.ndarray
    """(rows, columns, 5): the 5th, 25th, 50th, 75th and 95th percentile over centres or refits."""
    markers: np.ndarray
    kept: np.ndarray
    """False where the method set the variable aside as masking."""

    def take(self, rows: list[int]) -> "BasisProfiles":
        parts = (self.means[rows], self.boxes[rows], self.markers[rows], self.kept[rows])
        return BasisProfiles(self.columns, self.total, self.deviation, *parts)

    def effects(self) -> np.ndarray:
        """Distances from the total, on one scale for shares and numbers alike.

        A share is scaled as a 50% item is, so that a few points on a rare item do not lead.
        """
        shares = np.array([column.is_share for column in self.columns])
        unit = np.where(shares, 0.5, np.where(self.deviation > 0, self.deviation, np.inf))
        return np.nan_to_num((self.means - self.total) / unit)


def profile_branches(solution: Solution, answers: Answers, weights: np.ndarray) -> BasisProfiles:
    """Columns come in the order of the recipe's basis."""
    values, owners = answers.columns(), answers.owners()
    rank = {name: at for at, name in enumerate(solution.recipe.basis)}
    order = np.argsort([rank[solution.variables[owner].name] for owner in owners], kind="stable")
    moments = [_moments(solution, values[:, column], weights) for column in order]
    means, total, deviation = (np.array(part).T for part in zip(*moments, strict=True))

    fitted = solution.fitted
    rows = [branch.row for branch in solution.branches]
    if fitted.boxes is None:
        boxes = np.repeat(means[..., None], 5, axis=-1)
    else:
        boxes = fitted.boxes[rows, [branch.number - 1 for branch in solution.branches]][:, order].astype(
            float
        )
    kept = fitted.selection.kept[rows][:, owners[order]] if fitted.selection else np.ones(means.shape, bool)
    columns = tuple(
        _column(
            solution.variables[owners[at]],
            at - int(np.argmax(owners == owners[at])),
            boxes[:, place],
            total[place],
        )
        for place, at in enumerate(order)
    )
    columns = _with_context(columns)
    shares = np.array([column.is_share for column in columns])
    return BasisProfiles(
        columns, total, deviation, means, boxes, mark(means, total, deviation, boxes, shares), kept
    )


def mark(
    means: np.ndarray, total: np.ndarray, deviation: np.ndarray, boxes: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """A marker is far from the total, with a box that lies wholly on that side of it."""
    gap = means - total
    needed = np.where(
        shares, np.minimum(MARKER_POINTS, MARKER_RELATIVE * total), MARKER_DEVIATIONS * deviation
    )
    far = (np.abs(gap) >= needed) & (deviation > 0)
    clear = np.where(gap > 0, boxes[..., 1] > total, boxes[..., 3] < total)
    return np.where(far, np.sign(gap) * (1 + clear), 0).astype(np.int8)


def _moments(solution: Solution, values: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float, float]:
    """The mean of each branch, and the mean and standard deviation of all, over those who answered."""
    weights = np.where(np.isnan(values), 0, weights)
    values = np.nan_to_num(values.astype(float))
    with np.errstate(invalid="ignore", divide="ignore"):
        total = (weights * values).sum() / weights.sum()
        spread = np.sqrt((weights * (values - total) ** 2).sum() / weights.sum())
        sums = solution.sums(np.column_stack([weights * values, weights]))
        constant = spread <= 1e-9 * abs(total)
        return sums[:, 0] / sums[:, 1], total, 0.0 if constant else spread


def _column(variable: Variable, category: int, boxes: np.ndarray, total: float) -> Column:
    if variable.kind == "nominal":
        return Column(variable, f"{variable.item}: {variable.answers[category]}", True, 0, 1)
    if variable.kind == "binary":
        return Column(variable, variable.item, True, 0, 1)
    reach = np.array(variable.scores) if variable.kind == "ordinal" else np.append(boxes, total)
    reach = reach[np.isfinite(reach)]
    low, high = (float(reach.min()), float(reach.max())) if len(reach) else (0.0, 0.0)
    return Column(variable, variable.item, False, low, high if high > low else low + 1)


def _with_context(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    """Where batteries share an item, as brands do in an image grid, add the words in which they differ."""
    stems: dict[str, list[list[str]]] = {}
    for column in columns:
        stems.setdefault(column.label, []).append(_stem_words(column))
    shared = {
        label: (_words_in_common(words), _words_in_common([stem[::-1] for stem in words]))
        for label, words in stems.items()
        if len(words) > 1
    }

    def context(column: Column) -> str:
        words = _stem_words(column)
        before, after = shared[column.label]
        return " ".join(words[before : len(words) - after]).strip() or column.variable.name

    return tuple(replace(one, context=context(one)) if one.label in shared else one for one in columns)


def _words_in_common(stems: list[list[str]]) -> int:
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*stems, strict=False))))


def _stem_words(column: Column) -> list[str]:
    return [word.strip(":?.-") for word in (column.variable.battery or column.variable.name).split()]
