"""Typing tools of every length, each with the accuracy it reaches on respondents it has not seen."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from pydantic import BaseModel

from segdash.analysis.study import Study, View
from segdash.analysis.typing_tool.selection import grow_tools
from segdash.analysis.typing_tool.tool import Tool
from segdash.cluster.threads import Report, map_reporting, saying
from segdash.errors import InputError
from segdash.progress import Progress, silent
from segdash.segments.recipe import MOST_CATEGORIES
from segdash.survey.codebook import Variable

FOLDS = 5
MOST_QUESTIONS = 25
MOST_RESPONDENTS = 10_000
"""A larger survey is sampled: accuracy is then known to within a point."""
GOOD_OVERALL = 0.8
GOOD_IN_SEGMENT = 0.7
NEAR_BEST = 0.02


class Length(BaseModel):
    """The tool with some number of questions, and its cross-validated, weighted accuracy."""

    tool: Tool
    accuracy: float
    by_segment: tuple[float | None, ...]
    """The share of each segment that is typed correctly. None where nobody in it has a weight."""


class Typing(BaseModel):
    lengths: tuple[Length, ...]
    """From the fewest questions that hold the forced ones."""
    guessing: float
    """The accuracy of putting everyone into the largest segment."""
    respondents: int

    @property
    def counts(self) -> list[int]:
        return [len(length.tool.questions) for length in self.lengths]

    @property
    def suggested(self) -> int:
        """The fewest questions that are good enough, or else about as good as any number of them."""
        near_best = max(length.accuracy for length in self.lengths) - NEAR_BEST

        def enough(length: Length) -> bool:
            weakest = min(share for share in length.by_segment if share is not None)
            good = length.accuracy >= GOOD_OVERALL and weakest >= GOOD_IN_SEGMENT
            return good or length.accuracy >= near_best

        return len(next(filter(enough, self.lengths)).tool.questions)

    def of_length(self, questions: int | None = None) -> Length:
        counts = self.counts
        questions = self.suggested if questions is None else questions
        if questions not in counts:
            raise InputError(
                f"This typing tool can have {counts[0]} to {counts[-1]} questions, not {questions}. "
                "Choose a number in that range."
            )
        return self.lengths[counts.index(questions)]


def askable(study: Study) -> tuple[Variable, ...]:
    """The questions that a tool may ask: the basis, then the background."""
    basis = map(study.survey.variable, _basis_names(study))
    return tuple(
        v
        for v in dict.fromkeys((*basis, *study.background))
        if len(v.answers) <= MOST_CATEGORIES and not _centred(v)
    )


def _basis_names(study: Study) -> list[str]:
    """A centred rating takes a whole battery to answer, so the plain rating stands in for it."""
    basis = map(study.survey.variable, study.solution.recipe.basis)
    return [v.derived.sources[0] if v.derived and _centred(v) else v.name for v in basis]


def _centred(variable: Variable) -> bool:
    return variable.derived is not None and variable.derived.step == "centre"


def search_typing(
    view: View,
    forced: Sequence[str] = (),
    barred: Sequence[str] = (),
    background: bool = False,
    progress: Progress = silent,
) -> Typing:
    """Questions come from the basis, and on request from the background too; any can be forced."""
    study, forced = view.study, list(dict.fromkeys(forced))
    variables = _candidates(study, forced, barred, background)
    random = np.random.default_rng(study.solution.recipe.seed)
    rows = random.permutation(np.flatnonzero(study.weights))[:MOST_RESPONDENTS]
    if len(view.segments) < 2 or len(rows) < 2 * FOLDS:
        raise InputError(f"A typing tool needs at least two segments and {2 * FOLDS} respondents.")
    labels = view.labels()
    # Sorted by segment, so that dealing respondents out in turn gives every fold its share of each.
    rows = rows[np.argsort(labels[rows], kind="stable")]
    labels, folds = labels[rows], np.arange(len(rows)) % FOLDS
    weights = study.weights[rows] / study.weights[rows].mean()
    members = (labels == np.arange(1, len(view.segments) + 1)[:, None]) * weights
    values = np.array([study.survey.values(variable.name)[rows] for variable in variables])
    shortest, longest = max(len(forced), 1), min(max(MOST_QUESTIONS, len(forced)), len(variables))

    def grow(fold: int, report: Report) -> list[Tool]:
        """Questions are chosen anew without each fold. The extra, last fold holds nobody."""
        tools, growing = (
            [],
            grow_tools(variables, values[:, folds != fold], members[:, folds != fold], len(forced)),
        )
        for tool in islice(growing, longest):
            tools.append(tool)
            report(len(tools) / longest)
        return tools[shortest - 1 :]

    grown = map_reporting(grow, range(FOLDS + 1), saying(progress, "Testing sets of questions"))
    answers = {variable.name: row for variable, row in zip(variables, values, strict=True)}
    lengths, typed = [], np.empty_like(labels)
    for *trials, tool in zip(*grown, strict=True):
        for fold, trial in enumerate(trials):
            unseen = [answers[question.name][fold::FOLDS] for question in trial.questions]
            typed[fold::FOLDS] = trial.classify(unseen)[0]
        hits, sizes = members @ (typed == labels), members.sum(axis=1)
        by_segment = tuple(hit / size if size else None for hit, size in zip(hits, sizes, strict=True))
        lengths.append(Length(tool=tool, accuracy=hits.sum() / sizes.sum(), by_segment=by_segment))
    largest = max(segment.share for segment in view.segments)
    return Typing(lengths=tuple(lengths), guessing=largest, respondents=len(rows))


def _candidates(study: Study, forced: list[str], barred: Sequence[str], background: bool) -> list[Variable]:
    """The forced questions first."""
    offered = {variable.name: variable for variable in askable(study)}
    for name in (*forced, *barred):
        if name not in offered:
            raise InputError(
                f"“{study.survey.variable(name).label}” cannot be asked in a typing tool. "
                "Name a basis or background variable."
            )
    if both := set(forced) & set(barred):
        raise InputError(f"“{offered[min(both)].label}” is both forced and barred. Choose one of the two.")
    pool = offered if background else _basis_names(study)
    names = [name for name in dict.fromkeys((*forced, *pool)) if name in offered and name not in barred]
    if not names:
        raise InputError("Every question is barred. Allow at least one.")
    return [offered[name] for name in names]
