"""All that reproduces a fit."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from segdash.cluster.options import Base, Criterion, Linkage, Options
from segdash.errors import InputError
from segdash.segments.methods import DEFAULT_LEVELS, METHODS, MOST_SEGMENTS, TREE_LEVELS
from segdash.survey.codebook import Codebook
from segdash.survey.survey import Survey

MOST_CATEGORIES = 100
_UNUSABLE = {"date": "a date", "text": "free text", "id": "an identifier"}


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    basis: tuple[str, ...]
    method: str = "bagged"
    levels: tuple[Annotated[int, Field(ge=1, le=MOST_SEGMENTS)], ...] = Field(min_length=1)
    weight: str | None = None
    seed: int = Field(0, ge=0)
    replicates: int | None = Field(None, ge=1, le=10_000)
    centres: int = Field(20, ge=2, le=200)
    base: Base = "kmeans"
    linkage: Linkage = "ward"
    criterion: Criterion = "bic"
    select: bool = False
    forced: tuple[str, ...] = ()
    """Variables that selection must keep."""
    codebook: Codebook
    """As it stood at the fit, so that later edits change nothing here."""

    @classmethod
    def of(
        cls,
        survey: Survey,
        basis: Sequence[str] | None = None,
        method: str = "bagged",
        segments: int | Iterable[int] | None = None,
        **settings: Any,
    ) -> Self:
        """A recipe checked against the survey. Without a basis, the proposed one is taken."""
        if method not in METHODS:
            raise InputError(f"There is no method “{method}”. Choose one of: {', '.join(METHODS)}.")
        names = survey.proposed_basis() if basis is None else [basis] if isinstance(basis, str) else basis
        wanted: Any = DEFAULT_LEVELS if segments is None else segments
        try:
            recipe = cls(
                basis=tuple(dict.fromkeys(names)),
                method=method,
                levels=tuple(sorted({wanted} if isinstance(wanted, Integral) else set(wanted))),  # type: ignore[arg-type]
                codebook=survey.codebook,
                **settings,
            )
        except ValidationError as error:
            fault = error.errors()[0]
            setting = "segments" if fault["loc"][0] == "levels" else fault["loc"][0]
            raise InputError(f"The setting “{setting}” cannot be used. {fault['msg']}.") from None
        recipe._check_variables(survey)
        return recipe

    def _check_variables(self, survey: Survey) -> None:
        if not self.basis:
            raise InputError(
                "There is nothing to segment on. Choose at least one yes/no item, rating, number or "
                "category as the basis."
            )
        method = METHODS[self.method]
        if method.most_variables and len(self.basis) > method.most_variables:
            raise InputError(
                f"The basis has {len(self.basis):,} variables, and “{method.title}” takes at most "
                f"{method.most_variables:,}. Choose fewer, or bagged clustering."
            )
        for variable in map(survey.variable, self.basis):
            if variable.kind in _UNUSABLE:
                raise InputError(
                    f"“{variable.label}” is {_UNUSABLE[variable.kind]}, which cannot form segments. "
                    "Leave it out of the basis, or change its kind on the Data page."
                )
            if variable.kind == "nominal" and len(variable.answers) > MOST_CATEGORIES:
                raise InputError(
                    f"“{variable.label}” has {len(variable.answers)} categories, and a basis variable may "
                    f"have {MOST_CATEGORIES}. Merge some on the Data page, or leave it out."
                )
        if self.weight in self.basis:
            raise InputError(f"“{self.weight}” is the weight. Leave it out of the basis.")
        if strays := set(self.forced) - set(self.basis):
            raise InputError(f"“{min(strays)}” is forced into the selection. Add it to the basis too.")
        if self.select and "select" not in method.settings:
            raise InputError("Only the method “latent-class” selects variables on request.")

    @property
    def fit_order(self) -> tuple[str, ...]:
        """The basis as a method sees it: sorted, so that the order of columns changes nothing."""
        return tuple(sorted(self.basis, key=lambda name: (name.casefold(), name)))

    def options(self) -> Options:
        levels = self.levels
        if METHODS[self.method].grows_tree:
            levels = tuple(range(1, max(TREE_LEVELS, *levels) + 1))
        return Options(
            levels=levels,
            seed=self.seed,
            replicates=self.replicates,
            centres=self.centres,
            base=self.base,
            linkage=self.linkage,
            criterion=self.criterion,
            select=self.select,
            forced=tuple(sorted(self.fit_order.index(name) for name in self.forced)),
        )
