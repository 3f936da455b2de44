"""Every measure of every segment, tested against everyone else and against the other segments."""

from collections import Counter
from functools import cached_property

import numpy as np

from segdash.analysis.crosstabs import circular_variables
from segdash.analysis.measures import Measure, study_measures
from segdash.analysis.omnibus import ALPHA
from segdash.analysis.study import View
from segdash.analysis.tallies import tally_view
from segdash.stats import differences
from segdash.stats.sums import Sums, ratio

SMALL_BASE = 100
UNTESTED_BASE = 30
# An effective base is a ratio of sums, and may fall a rounding error short of a whole number.
ROUNDING = 1e-6
CLEAR = 2


class Contrasts:
    """Arrays are (measures, columns), where column 0 is the total and column s is segment s."""

    def __init__(self, view: View) -> None:
        self.tally = tally = tally_view(view)
        self.measures: tuple[Measure, ...] = view.study.memo(study_measures)
        circular = view.study.memo(circular_variables)
        self._testable = np.array([measure.variable.name not in circular for measure in self.measures])
        self._owners = owners = np.array([measure.position for measure in self.measures])
        self._shares = np.array([measure.is_share for measure in self.measures])
        self._medians = np.array([measure.statistic == "median" for measure in self.measures])

        self._bases = tally.values[owners]
        self._ranks = tally.ranks[owners]
        spans = np.array([(m.answers.start, len(m.answers)) for m in self.measures])[self._shares]
        first = tally.starts[owners[self._shares]] + spans[:, 0]
        counted = tally.answers[first].terms
        counted[:, spans[:, 1] == 2] += tally.answers[first[spans[:, 1] == 2] + 1].terms
        self._yes = Sums(np.zeros((3, *self._bases.count.shape)))
        self._yes.terms[:, self._shares] = counted

    @cached_property
    def values(self) -> np.ndarray:
        """Shares run from 0 to 1."""
        medians, means = self.tally.quantiles[self._owners, :, 2], self.tally.means[self._owners]
        numbers = np.where(self._medians[:, None], medians, means)
        return np.where(self._shares[:, None], ratio(self._yes.weight, self._bases.weight), numbers)

    @cached_property
    def indices(self) -> np.ndarray:
        """100 × segment / total. A scale that reaches below zero has none."""
        lowest = [
            min(variable.scores) if variable.scores else quantiles[0, 0]
            for variable, quantiles in zip(self.tally.variables, self.tally.quantiles, strict=True)
        ]
        meaningful = self._shares | (np.array(lowest)[self._owners] >= 0)
        return np.where(meaningful[:, None], 100 * ratio(self.values, self.values[:, :1]), np.nan)

    @cached_property
    def deviations(self) -> np.ndarray:
        """(measures,): the standard deviation among all respondents."""
        total = self.values[:, 0]
        return np.sqrt(np.where(self._shares, np.abs(total * (1 - total)), self._bases[:, 0].variance))

    @cached_property
    def higher(self) -> np.ndarray:
        """Whether a segment lies above the others. For a median, whether its ranks do."""
        level = self._levels()
        return level > level[:, :1]

    @cached_property
    def p_values(self) -> np.ndarray:
        """Each segment against everyone else, unadjusted. NaN where no test is made."""
        own = (self._yes, self._bases, self._ranks)
        return self._compare(own, tuple(sums[:, :1] - sums for sums in own), self.tally.sample)

    @cached_property
    def marks(self) -> np.ndarray:
        """±1 where a segment is significantly above or below the rest; ±2 where the difference is clear.

        All the clear differences of a segmentation together have a 5% chance of holding a false one.
        """
        significant = self.p_values < ALPHA
        clear = significant & (self._cautious_p_values() < self._thresholds()[:, None])
        return ((significant.astype(np.int8) + clear) * np.where(self.higher, 1, -1)).astype(np.int8)

    @cached_property
    def exceeds(self) -> np.ndarray:
        """bool (measures, columns, columns): where the first segment is significantly above the second."""
        level, counts = self._levels(), self.tally.everyone.count
        own = (self._yes, self._bases, self._ranks)
        differs = np.zeros((*level.shape, len(counts)), bool)
        # One segment at a time, since all pairs at once would take hundreds of copies of the sums.
        for first in range(1, len(counts) - 1):
            one, later = slice(first, first + 1), slice(first + 1, None)
            sample = counts[one] + counts[later] if self.tally.weighted else None
            a, b = (tuple(sums[:, side] for sums in own) for side in (one, later))
            differs[:, first, later] = self._compare(a, b, sample) < ALPHA
        return (differs | differs.transpose(0, 2, 1)) & (level[:, :, None] > level[:, None, :])

    def _levels(self) -> np.ndarray:
        return np.where(self._medians[:, None], self._ranks.mean, self.values)

    def _compare(self, a: tuple[Sums, ...], b: tuple[Sums, ...], sample: differences.Sample) -> np.ndarray:
        """Each side is the sums of those counted by a share, of all who answered, and of their ranks."""
        (yes_a, all_a, ranks_a), (yes_b, all_b, ranks_b) = a, b
        p_values = np.full(all_b.count.shape, np.nan)
        rows = self._testable & self._shares
        counts_a, counts_b = Sums(all_a.terms[:3, rows]), Sums(all_b.terms[:3, rows])
        p_values[rows] = differences.compare_shares(yes_a[rows], counts_a, yes_b[rows], counts_b, sample)
        rows = self._testable & ~self._shares & ~self._medians
        p_values[rows] = differences.compare_means(all_a[rows], all_b[rows], sample)
        rows = self._testable & self._medians
        if sample is None:
            p_values[rows] = differences.compare_ranks(ranks_a[rows], ranks_b[rows], self._ranks[rows, :1])
        else:
            p_values[rows] = differences.compare_means(ranks_a[rows], ranks_b[rows], sample)
        enough = np.minimum(all_a.effective, all_b.effective) >= UNTESTED_BASE - ROUNDING
        return np.where(enough, p_values, np.nan)

    def _cautious_p_values(self) -> np.ndarray:
        """The larger of two tests' p-values, since each test is too bold in the far tail of some data."""
        yes, bases, ranks = self._yes, self._bases, self._ranks
        shares = differences.compare_shares_in_tail(yes, bases, yes[:, :1] - yes, bases[:, :1] - bases)
        ordered = differences.compare_ranks(ranks, ranks[:, :1] - ranks, ranks[:, :1])
        ordered[(ranks.mean > ranks[:, :1].mean) != self.higher] = 1
        return np.maximum(self.p_values, np.where(self._shares[:, None], shares, ordered))

    def _thresholds(self) -> np.ndarray:
        """Šidák's thresholds. Variables share the error rate equally, and split it among their own tests."""
        tested = ~np.isnan(self.p_values)
        # With two segments, or two answers, one test is the mirror image of the other.
        segments = tested.sum(axis=1) / (2 if tested.shape[1] == 3 else 1)
        rows = Counter(self._owners[self._shares & tested.any(axis=1)].tolist())
        parts = np.array([_part(measure, rows[measure.position]) for measure in self.measures])
        variables = len(np.unique(self._owners[tested.any(axis=1)]))
        return 1 - (1 - ALPHA) ** ratio(parts, segments * variables)


def _part(measure: Measure, share_rows: int) -> float:
    """How much of its variable's error rate a measure gets. A mean and a median share one rank test."""
    distinct_shares = 1 if share_rows == len(measure.variable.answers) == 2 else max(share_rows, 1)
    part = 1 / distinct_shares if measure.is_share else 1
    return part / 2 if measure.variable.kind == "ordinal" else part
