"""The choices of the Build page, and the recipe that they make."""

from typing import Any

from pydantic import BaseModel

from segdash.errors import InputError
from segdash.projects.project import Project
from segdash.segments.methods import DEFAULT_LEVELS, METHODS, MOST_SEGMENTS
from segdash.segments.recipe import Recipe
from segdash.survey.account import KIND_NAMES
from segdash.survey.codebook import NUMERIC, Codebook, Variable
from segdash.survey.survey import Survey
from segdash.web.components import fragment

FORM = "build-form"
"""The id of the store that assets/build.js keeps equal to the form."""
DOCUMENT = "draft"


class Draft(BaseModel):
    """The form's fields as the browser sends them. The recipe checks the values."""

    basis: list[str] = []
    weight: str = ""
    method: str = "bagged"
    fewest: str = str(DEFAULT_LEVELS[0])
    most: str = str(DEFAULT_LEVELS[-1])
    seed: str = "0"
    replicates: str = ""
    centres: str = "20"
    base: str = "kmeans"
    linkage: str = "ward"
    criterion: str = "bic"
    select: str = "yes"

    def recipe(self, survey: Survey, **overrides: Any) -> Recipe:
        """Only the settings that the method reads go into the recipe. Keywords are those of `Recipe.of`."""
        name = overrides.get("method", self.method)
        method = METHODS.get(name)
        settings = {key: getattr(self, key) for key in ("seed", *(method.settings if method else ()))}
        given = {key: value for key, value in settings.items() if value != ""}
        segments = self._levels() if method and not method.grows_tree else None
        chosen = {"basis": self.basis, "method": name, "segments": segments, "weight": self.weight or None}
        return Recipe.of(survey, **{**given, **chosen, **overrides})

    def _levels(self) -> range:
        ends = [int(end) for end in (self.fewest, self.most) if end.isdecimal()]
        if len(ends) < 2 or not 2 <= ends[0] <= ends[1] <= MOST_SEGMENTS:
            raise InputError(f"The number of segments must run upward, between 2 and {MOST_SEGMENTS}.")
        return range(ends[0], ends[1] + 1)


def opening_draft(project: Project) -> Draft:
    """The basis and the weight are the codebook's roles, which the Data page shows too."""
    survey = project.survey()
    roles = {"basis": list(survey.proposed_basis()), "weight": survey.proposed_weight() or ""}
    return (project.documents.read(DOCUMENT, Draft) or Draft()).model_copy(update=roles)


def keep(project: Project, draft: Draft) -> None:
    """Store the choices, so that they are still there after a reload."""
    stored = opening_draft(project)
    if (set(stored.basis), stored.weight) != (set(draft.basis), draft.weight):
        project.update_codebook(lambda codebook: _with_roles(codebook, draft))
    settings, before = (one.model_copy(update={"basis": [], "weight": ""}) for one in (draft, stored))
    if settings != before:
        project.documents.write(DOCUMENT, settings)


def _with_roles(codebook: Codebook, draft: Draft) -> Codebook:
    chosen = dict.fromkeys(draft.basis, "basis") | {draft.weight: "weight"}
    # A weight that is switched off is no background variable.
    released = {"basis": "background", "weight": "ignore"}
    roles = [(v, chosen.get(v.name) or released.get(v.role, v.role)) for v in codebook.variables]
    return codebook.replacing(*(variable.but(role=role) for variable, role in roles if role != variable.role))


def basis_html(survey: Survey, draft: Draft) -> str:
    """Batteries and single questions in file order, except that those already chosen come first."""
    chosen = set(draft.basis)
    groups: dict[str | None, list[Variable]] = {}
    for variable in survey.variables:
        if variable.analysable and variable.role != "weight":
            loose = "" if variable.name in chosen else None
            groups.setdefault(variable.battery or loose, []).append(variable)
    ordered = sorted(
        groups.items(), key=lambda group: (not any(v.name in chosen for v in group[1]), group[0] is None)
    )
    return fragment("build_basis.html", groups=ordered, chosen=chosen, kinds=KIND_NAMES)


def method_html(survey: Survey, draft: Draft) -> str:
    weights = [v for v in survey.variables if v.kind in NUMERIC or v.role == "weight"]
    return fragment("build_method.html", draft=draft, methods=METHODS, weights=weights, most=MOST_SEGMENTS)
