"""The banner table: every question by segment."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from segdash.analysis.contrasts import ROUNDING, SMALL_BASE, UNTESTED_BASE, Contrasts
from segdash.analysis.crosstabs import Crosstab, crosstabs
from segdash.analysis.measures import Measure
from segdash.analysis.study import Segment, View

LETTERS = ascii_uppercase + ascii_lowercase


@dataclass(frozen=True)
class Row:
    """In each list, entry 0 is the total and entry s is segment s. NaN stands for no figure."""

    measure: Measure
    values: list[float]
    """Shares run from 0 to 1."""
    indices: list[float]
    p_values: list[float]
    """Against everyone else, unadjusted."""
    marks: list[int]
    """±1: significantly above or below everyone else. ±2: still so after allowing for all the tests."""
    letters: list[str]
    """The segments that this one is significantly above."""


@dataclass(frozen=True)
class Question:
    """One variable, which may be one option or item of a battery."""

    crosstab: Crosstab
    rows: list[Row]
    in_basis: bool

    @property
    def flags(self) -> list[str]:
        """Per column, "*" for a small effective base, and "**" for one too small to test."""
        bases = (self.crosstab.effective + ROUNDING).tolist()
        return ["**" if base < UNTESTED_BASE else "*" if base < SMALL_BASE else "" for base in bases]


@dataclass(frozen=True)
class Block:
    """The items of a battery under their shared stem, or a single question without one."""

    stem: str | None
    questions: list[Question]


@dataclass(frozen=True)
class Banner:
    segments: tuple[Segment, ...]
    letters: tuple[str, ...]
    """One per segment."""
    weighted: bool
    questions: list[Question]
    """The background in file order, then the basis."""

    @property
    def blocks(self) -> list[Block]:
        runs = groupby(
            self.questions, lambda q: (q.in_basis, q.crosstab.variable.battery or q.crosstab.variable)
        )
        return [Block(stem if isinstance(stem, str) else None, list(run)) for (_, stem), run in runs]

    def select(self, search: str = "", significant_only: bool = False, by_effect: bool = False) -> "Banner":
        """`search` finds questions that hold all its words. Sorting keeps a battery's items together."""
        words = search.casefold().split()
        kept = [q for q in self.questions if _mentions(q, words) and (not significant_only or _differs(q))]
        if by_effect:
            blocks = [sorted(b.questions, key=_strongest_first) for b in replace(self, questions=kept).blocks]
            kept = [
                q for block in sorted(blocks, key=lambda block: _strongest_first(block[0])) for q in block
            ]
        return replace(self, questions=kept)


def banner(view: View) -> Banner:
    contrasts = Contrasts(view)
    letters = tuple(LETTERS[: len(view.segments)])
    spelt = np.array(["", *letters], object)
    pairs = np.where(contrasts.exceeds, spelt, "").sum(axis=2)
    arrays = (contrasts.values, contrasts.indices, contrasts.p_values, contrasts.marks, pairs)
    rows: list[list[Row]] = [[] for _ in contrasts.tally.variables]
    for measure, *cells in zip(contrasts.measures, *(array.tolist() for array in arrays), strict=True):
        rows[measure.position].append(Row(measure, *cells))
    basis = len(view.study.solution.recipe.basis)
    questions = [Question(table, rows[at], at < basis) for at, table in enumerate(crosstabs(view))]
    return Banner(view.segments, letters, view.study.weighted, questions[basis:] + questions[:basis])


def _mentions(question: Question, words: Iterable[str]) -> bool:
    variable = question.crosstab.variable
    text = " ".join([variable.name, variable.label, variable.battery or "", *variable.answers]).casefold()
    return all(word in text for word in words)


def _differs(question: Question) -> bool:
    """Its own test holds after adjustment, or one of its cells does, as on a segment's card."""
    return question.crosstab.significant or any(abs(mark) > 1 for row in question.rows for mark in row.marks)


def _strongest_first(question: Question) -> tuple[bool, float]:
    """The basis would always lead, so it stays behind the background."""
    effect = question.crosstab.effect
    return question.in_basis, 1.0 if np.isnan(effect) else -effect
