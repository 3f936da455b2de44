"""Variables by segment, each with a test of whether the segments differ on it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from segdash.analysis.omnibus import ALPHA, compare_all
from segdash.analysis.study import Study, View
from segdash.analysis.tallies import ORDERED, Tally, tally, tally_view
from segdash.errors import InputError
from segdash.stats.holm import holm
from segdash.stats.sums import ratio
from segdash.survey.codebook import NUMERIC, Variable
from segdash.survey.propose.words import NONE_OF_THESE, plain
from segdash.survey.survey import Survey

MOST_LABELS = 255


@dataclass(frozen=True)
class Crosstab:
    """On each array's axis of columns, 0 is the total and s is segment s. NaN stands for no figure."""

    variable: Variable
    respondents: np.ndarray
    """(columns,): how many answered."""
    effective: np.ndarray
    """(columns,): Kish's effective base."""
    shares: np.ndarray
    """(answers, columns), from 0 to 1. No rows for numbers."""
    means: np.ndarray
    """(columns,), of numbers and of the scores of ordered answers."""
    quantiles: np.ndarray
    """(columns, 5): the 5th, 25th, 50th, 75th and 95th percentile of numbers."""
    effect: float
    """From 0 to 1: Cramér's V for categories, and the correlation ratio of the ranks for ordered answers."""
    test: str
    """The name of the test; empty where none was made."""
    p_value: float
    p_holm: float
    """Adjusted for all variables tested on this segmentation."""
    circular: bool = False
    """It formed the segments, or shares its answers with a variable that did, so it is not tested."""

    @property
    def medians(self) -> np.ndarray:
        return self.quantiles[:, 2]

    @property
    def is_number(self) -> bool:
        return self.variable.kind in NUMERIC

    @property
    def significant(self) -> bool:
        return self.p_holm < ALPHA


def crosstab(survey: Survey, labels: ArrayLike, name: str, weight: str | None = None) -> Crosstab:
    """One variable by segment. `labels` has a segment number per row of the file, and 0 to leave it out."""
    variable = survey.variable(name)
    if not variable.analysable:
        raise InputError(
            f"“{name}” is of the kind “{variable.kind}”, which cannot be tabulated. "
            "Choose a variable with categories or numbers, or change its kind in the codebook."
        )
    numbers = np.asarray(labels)
    if numbers.shape != (len(survey),):
        raise InputError(f"Give one label for each of the {len(survey):,} respondents, in file order.")
    if numbers.dtype.kind not in "iuf" or not np.isin(numbers, np.arange(MOST_LABELS + 1)).all():
        raise InputError(f"Labels must be segment numbers from 1 to {MOST_LABELS}, or 0 for not assigned.")
    numbers = numbers.astype(np.intp) * survey.included()
    if not numbers.any():
        raise InputError("No respondent is in a segment. Give labels from 1 upwards.")
    weights = None if weight is None else survey.weights(weight)
    return compare_segments(tally(survey, [variable], numbers, weights, np.eye(numbers.max())))[0]


def crosstabs(view: View) -> list[Crosstab]:
    """The basis variables, then the background variables."""
    return compare_segments(tally_view(view), view.study.memo(circular_variables))


def background_crosstabs(view: View) -> list[Crosstab]:
    return crosstabs(view)[len(view.study.solution.recipe.basis) :]


def circular_variables(study: Study) -> frozenset[str]:
    """The basis, and whatever shares a source with it: a test on these would only find the fit again."""
    survey, basis = study.survey, study.solution.recipe.basis
    lineage = {*basis}.union(*map(survey.sources, basis))
    batteries = {survey.variable(name).battery for name in lineage} - {None}

    def related(variable: Variable) -> bool:
        # "None of these" follows from the other options of its question.
        negation = variable.battery in batteries and NONE_OF_THESE.fullmatch(plain(variable.item))
        return bool(negation or lineage & {variable.name, *survey.sources(variable.name)})

    return frozenset([*basis, *(variable.name for variable in study.background if related(variable))])


def compare_segments(sums: Tally, circular: frozenset[str] = frozenset()) -> list[Crosstab]:
    tested = np.array([variable.name not in circular for variable in sums.variables])
    effects, p_values, tests = compare_all(sums, tested)
    adjusted = holm(p_values)
    bases = np.repeat(sums.values.weight, np.diff(sums.starts), axis=0)
    shares = ratio(sums.answers.weight, bases)
    respondents, effective = sums.values.count.astype(np.int64), sums.values.effective
    ordered = np.array([variable.kind in ORDERED for variable in sums.variables])
    means = np.where(ordered[:, None], sums.means, np.nan)
    return [
        Crosstab(
            variable=variable,
            respondents=respondents[at],
            effective=effective[at],
            shares=shares[sums.rows(at)],
            means=means[at],
            quantiles=sums.quantiles[at],
            effect=float(effects[at]),
            test="" if np.isnan(p_values[at]) else tests[at],
            p_value=float(p_values[at]),
            p_holm=float(adjusted[at]),
            circular=not tested[at],
        )
        for at, variable in enumerate(sums.variables)
    ]
