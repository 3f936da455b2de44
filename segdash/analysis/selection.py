"""Which variables matter: a ranking by latent classes, and how well it holds in resamples."""

import hashlib
from typing import Literal

import numpy as np
from pydantic import BaseModel

from segdash.cluster.options import Criterion
from segdash.cluster.threads import Report, map_reporting, saying
from segdash.progress import Progress, portion, silent
from segdash.segments.fit import fit_recipe
from segdash.segments.recipe import Recipe
from segdash.segments.solution import Solution
from segdash.survey.codebook import Codebook
from segdash.survey.survey import Survey

DOCUMENT = "selection"
RESAMPLES = 25

Override = Literal["in", "out"]


class Candidate(BaseModel):
    name: str
    label: str
    kept: bool
    power: float
    """The log of how much likelier the criterion finds it that the variable differs between segments."""
    share: float
    """Of the kept variables' power."""
    frequency: float
    """The share of resamples in which it is kept."""


class Ranking(BaseModel):
    candidates: list[Candidate] = []
    """The strongest first."""
    segments: int = 0
    proposals: dict[str, int] = {}
    """The number of segments that each criterion prefers."""
    resamples: int = 0
    respondents: int = 0
    basis: list[str] = []
    levels: list[int] = []
    weight: str | None = None
    seed: int = 0
    criterion: Criterion = "bic"
    fingerprint: str = ""
    overrides: dict[str, Override] = {}
    """The analyst's word, which goes before the model's."""

    @property
    def discriminates(self) -> bool:
        return any(candidate.kept for candidate in self.candidates)

    @property
    def chosen(self) -> list[str]:
        """The kept variables after the overrides, in the order of the basis."""
        kept = {candidate.name for candidate in self.candidates if candidate.kept}
        return [name for name in self.basis if self.overrides.get(name, name in kept) in (True, "in")]

    def overridden(self, name: str, choice: str) -> "Ranking":
        """Any choice but "in" and "out" leaves the variable to the model again."""
        overrides = {**self.overrides, name: choice}
        valid = {
            key: value for key, value in overrides.items() if value in ("in", "out") and key in self.basis
        }
        return self.model_copy(update={"overrides": valid})

    def latent_recipe(self, survey: Survey) -> Recipe:
        """Without overrides, this gives the very classes that the ranking came from."""
        return Recipe.of(
            survey,
            [name for name in self.basis if self.overrides.get(name) != "out"],
            "latent-class",
            self.levels,
            weight=self.weight,
            seed=self.seed,
            criterion=self.criterion,
            select=True,
            forced=[name for name in self.basis if self.overrides.get(name) == "in"],
        )


def fingerprint(codebook: Codebook) -> str:
    """Changes with every edit that could change a ranking."""
    stated = codebook.model_dump_json(exclude={"variables": {"__all__": {"role"}}})
    return hashlib.sha256(stated.encode()).hexdigest()


def rank_variables(
    survey: Survey, recipe: Recipe, progress: Progress = silent, resamples: int = RESAMPLES
) -> Ranking:
    """At the number of segments that the criterion of the recipe, which must select, prefers."""
    solution = fit_recipe(survey, recipe, portion(progress, 0, 0.5))
    segments, selection = solution.first_level, solution.fitted.selection
    assert selection is not None
    row = solution.levels.index(segments)
    kept, power = selection.kept[row], selection.power[row]
    strength = np.maximum(power, 0) * kept
    frequency = _frequencies(survey, solution, segments, resamples, portion(progress, 0.5, 1))
    candidates = [
        Candidate(
            name=solution.variables[at].name,
            label=solution.variables[at].label,
            kept=kept[at],
            power=power[at],
            share=strength[at] / (strength.sum() or 1),
            frequency=frequency[at],
        )
        for at in np.lexsort((-power, ~kept))
    ]
    return Ranking(
        candidates=candidates,
        segments=segments,
        proposals=propose_levels(solution),
        resamples=resamples,
        respondents=int(np.count_nonzero(solution.labels(segments))),
        fingerprint=fingerprint(recipe.codebook),
        **recipe.model_dump(include={"basis", "levels", "weight", "seed", "criterion"}),
    )


def propose_levels(solution: Solution) -> dict[str, int]:
    """The level with the lowest BIC, ICL and MICL, and with the clearest memberships."""
    criteria = solution.fitted.criteria
    costs = {name: criteria[name] for name in ("bic", "icl", "micl")} | {"entropy": -criteria["entropy"]}
    return {
        name: solution.levels[np.nanargmin(cost)] for name, cost in costs.items() if np.isfinite(cost).any()
    }


def _frequencies(
    survey: Survey, solution: Solution, segments: int, resamples: int, progress: Progress
) -> np.ndarray:
    """Each resample has a search of its own, which knows nothing of the fit."""
    answers = solution.answers(survey)
    counted = np.flatnonzero((solution.labels(segments) > 0) & (answers.weights > 0))

    def kept_in(resample: int, report: Report) -> np.ndarray:
        rng = np.random.default_rng([solution.recipe.seed, resample])
        sample = answers.take(rng.choice(counted, len(counted)))
        seed = int(rng.integers(2**32))
        selection = solution.refit(sample, seed, lambda done, _: report(done), levels=(segments,)).selection
        assert selection is not None
        return selection.kept[0]

    return np.mean(map_reporting(kept_in, range(resamples), saying(progress, "Checking in resamples")), 0)
