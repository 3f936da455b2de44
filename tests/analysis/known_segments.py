"""Studies whose segments are given, not fitted."""

import numpy as np

from segdash.analysis.study import Study
from segdash.cluster.fitted import Fitted, Placement, Tree
from segdash.segments.recipe import Recipe
from segdash.segments.solution import Solution
from segdash.survey.survey import Survey


def known_study(frame, labels, /, weight=None, nested=True, **describe):
    """Level k keeps segments 2 to k of `labels` and joins the rest to segment 1. The basis is `odd`."""
    labels = np.asarray(labels)
    if weight:
        describe["kinds"] = {weight: "metric", **describe.get("kinds", {})}
    return study_of(Survey.from_frame(frame.assign(odd=labels % 2 == 1), **describe), labels, weight, nested)


def study_of(survey, labels, weight=None, nested=True, basis=("odd",)):
    deepest = int(labels.max())
    levels = tuple(range(1, deepest + 1))
    placement = Placement(np.array([np.where(labels > k, 1, labels) for k in levels], np.uint8))
    tree = Tree(np.ones(deepest, int), np.arange(deepest, 0, -1.0), np.ones((deepest, deepest), int))
    recipe = Recipe.of(survey, basis, segments=levels, weight=weight)
    fitted = Fitted(levels, None, placement, tree=tree if nested else None)
    return Study(survey, Solution(recipe, tuple(map(survey.variable, recipe.fit_order)), fitted))


def known_view(frame, labels, /, weight=None, **describe):
    return known_study(frame, labels, weight, **describe).view(int(np.max(labels)))
