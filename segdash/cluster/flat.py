"""What every method without a tree shares: its levels, the numbers of its segments, and its boxes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.fitted import BOX_QUANTILES, Fitted, Model, Placement
from segdash.cluster.options import Options
from segdash.cluster.patterns import distinct_rows
from segdash.cluster.threads import map_threads, saying
from segdash.progress import Progress

BOX_REFITS = 30
LARGEST_RESAMPLE = 10_000

Refit = Callable[[np.ndarray, np.random.Generator], np.ndarray]
"""Fits the respondents at some rows, which may repeat, and returns their labels: (levels, rows), from 1."""
RefitTogether = Callable[[np.ndarray, np.random.Generator], Iterable[np.ndarray]]
"""The same for several resamples at once: rows are (resamples, rows)."""


@dataclass(frozen=True)
class Renumbered:
    """A model whose segments go by other numbers."""

    model: Model
    numbers: np.ndarray
    """uint8 (levels, segments + 1): the number shown for each of the model's own. 0 stays 0."""

    def place(self, answers: Answers) -> Placement:
        return self.renumber(self.model.place(answers))

    def renumber(self, placement: Placement) -> Placement:
        pairs = zip(self.numbers, placement.labels, strict=True)
        return replace(placement, labels=np.stack([numbers[labels] for numbers, labels in pairs]))


def holdable_levels(answers: Answers, wanted: tuple[int, ...]) -> tuple[int, ...]:
    """The levels with no more segments than answer patterns; failing any, the most that there can be."""
    patterns = len(distinct_rows(answers.values)[0])
    return tuple(k for k in wanted if k <= patterns) or (patterns,)


def flat_fit(
    model: Model,
    levels: tuple[int, ...],
    answers: Answers,
    options: Options,
    refit: Refit,
    progress: Progress,
    placement: Placement,
) -> Fitted:
    """Finish a fit whose model numbers its segments 1 to k in any order.

    `placement` is the model's own, of the answers. `refit` runs on several threads.
    """
    numbered = Renumbered(model, stable_numbers(placement.labels, levels, answers.weights))
    placement = numbered.renumber(placement)
    if options.refit:
        return Fitted(levels, numbered, placement)

    def one_by_one(resamples: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
        return [refit(rows, rng) for rows in resamples]

    boxes = bootstrap_boxes(answers, placement.labels, levels, one_by_one, options.seed, progress)
    return Fitted(levels, numbered, placement, boxes)


def stable_numbers(labels: np.ndarray, levels: tuple[int, ...], weights: np.ndarray) -> np.ndarray:
    """Numbers that depend on the partitions alone, and not on the order in which a search found them.

    A segment inherits the number of the one that it continues from the level before. The others, and those
    of the first level, take the free numbers from the largest down.
    """
    numbers = np.zeros((len(levels), levels[-1] + 1), np.uint8)
    for row, k in enumerate(levels):
        # The first member settles ties in size.
        first = [np.argmax(labels[row] == segment) for segment in range(1, k + 1)]
        order = np.lexsort((first, -np.bincount(labels[row], weights, k + 1)[1:]))
        if row:
            before = numbers[row - 1][labels[row - 1]]
            old, new = _match(before, levels[row - 1], labels[row], k, weights, order)
            numbers[row, new + 1] = old + 1
        fresh = order[numbers[row, order + 1] == 0]
        numbers[row, fresh + 1] = np.arange(k - len(fresh), k) + 1
    return numbers


def bootstrap_boxes(
    answers: Answers,
    labels: np.ndarray,
    levels: tuple[int, ...],
    refit: RefitTogether,
    seed: int,
    progress: Progress,
    together: int = 1,
) -> np.ndarray:
    """Quantiles of each segment's means over refits, whose segments are matched to it one to one."""
    columns, respondents = answers.columns(), len(answers)
    size = min(respondents, LARGEST_RESAMPLE)

    def matched_means(rows: np.ndarray, found: np.ndarray) -> np.ndarray:
        matched, weights = np.empty_like(found), answers.weights[rows]
        for row, k in enumerate(levels):
            own, other = _match(labels[row, rows], k, found[row], k, weights, np.arange(k))
            matched[row] = np.append(0, own[np.argsort(other)] + 1)[found[row]]
        return _segment_means(columns[rows], weights, matched, levels[-1])

    def refit_means(first: int) -> list[np.ndarray]:
        rng = np.random.default_rng([seed, BOX_REFITS, first])
        resamples = np.sort(rng.integers(respondents, size=(min(together, BOX_REFITS - first), size)))
        return list(map(matched_means, resamples, refit(resamples, rng)))

    batches = range(0, BOX_REFITS, together)
    means = np.concatenate(map_threads(refit_means, batches, saying(progress, "Refitting on resamples")))
    if size < respondents:
        # A smaller resample varies more, by the root of the ratio of sizes.
        whole = _segment_means(columns, answers.weights, labels, levels[-1])
        means = whole + (means - whole) * np.sqrt(size / respondents)
    return np.moveaxis(_quantiles(means), 0, -1).astype(np.float32)


def _match(
    first: np.ndarray, rows: int, second: np.ndarray, columns: int, weights: np.ndarray, order: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Segment indices, paired to share the most respondents. `order` of the second's settles ties."""
    from scipy.optimize import linear_sum_assignment

    cells = np.bincount(first.astype(np.intp) * (columns + 1) + second, weights, (rows + 1) * (columns + 1))
    own, other = linear_sum_assignment(cells.reshape(rows + 1, -1)[1:, 1:][:, order], maximize=True)
    return own, order[other]


def _segment_means(columns: np.ndarray, weights: np.ndarray, labels: np.ndarray, segments: int) -> np.ndarray:
    """(levels, segments, columns); NaN where nobody in the segment answered."""
    answered = ~np.isnan(columns)
    both = np.hstack([np.where(answered, columns, 0), answered], dtype=np.float32)
    numbers, weights = np.arange(1, segments + 1)[:, None], weights.astype(np.float32)
    sums, bases = np.split(np.stack([((level == numbers) * weights) @ both for level in labels]), 2, axis=-1)
    return np.divide(sums, bases, out=np.full(sums.shape, np.nan), where=bases > 0)


def _quantiles(means: np.ndarray) -> np.ndarray:
    """Over the first axis, without the NaNs. `np.nanquantile` would loop in Python over all the others."""
    ordered, last = np.sort(means, axis=0), np.maximum((~np.isnan(means)).sum(axis=0) - 1, 0)
    position = np.multiply.outer(BOX_QUANTILES, last)
    low, high = (np.take_along_axis(ordered, end(position).astype(np.intp), 0) for end in (np.floor, np.ceil))
    return low + (high - low) * (position % 1)
