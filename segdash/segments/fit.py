"""Fit a recipe to a survey."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from segdash.cluster.answers import Answers
from segdash.errors import InputError
from segdash.progress import Progress, silent
from segdash.segments.basis import among, basis_answers, in_file_order, placeable
from segdash.segments.methods import METHODS
from segdash.segments.recipe import Recipe
from segdash.segments.solution import Solution
from segdash.survey.survey import Survey

FEWEST_RESPONDENTS = 4


def fit(
    survey: Survey,
    basis: Sequence[str] | None = None,
    method: str = "bagged",
    segments: int | Iterable[int] | None = None,
    *,
    progress: Progress = silent,
    **settings: Any,
) -> Solution:
    """Segment a survey on the basis variables, by default the proposed ones.

    `segments` is a number or a range; a tree always reaches at least 24. The settings are `weight`, `seed`,
    `replicates`, `centres`, `base`, `linkage`, `criterion`, `select` and `forced`.
    """
    return fit_recipe(survey, Recipe.of(survey, basis, method, segments, **settings), progress)


def fit_recipe(survey: Survey, recipe: Recipe, progress: Progress = silent) -> Solution:
    if survey.codebook != recipe.codebook:
        survey = survey.with_codebook(recipe.codebook)
    variables = tuple(map(survey.variable, recipe.fit_order))
    answers = basis_answers(survey, variables, recipe.weight)
    placed = placeable(survey, answers)
    counted = placed & (answers.weights > 0)
    sample = among(answers, counted)
    _check_sample(sample, len(survey))

    fitted = METHODS[recipe.method].fit(sample, recipe.options(), progress)
    parts = [(counted, fitted.placement)]
    # Without a weight a respondent shapes no segment, but still belongs to one.
    if (weightless := placed & ~counted).any():
        others = replace(answers.take(weightless), weights=np.ones(weightless.sum()))
        parts.append((weightless, fitted.model.place(others)))
    return Solution(recipe, variables, replace(fitted, placement=in_file_order(parts)))


def _check_sample(sample: Answers, respondents: int) -> None:
    if len(sample) < FEWEST_RESPONDENTS:
        raise InputError(
            f"Only {len(sample)} of {respondents} respondents pass the filter, have a weight and answered a "
            f"basis question; segments need at least {FEWEST_RESPONDENTS}. Check the basis, the filter and "
            "the weight."
        )
    if not (np.fmax.reduce(sample.values) > np.fmin.reduce(sample.values)).any():
        raise InputError(
            "Everyone gave the same answers to the basis questions, so there are no segments to find. "
            "Choose questions on which respondents differ."
        )
