"""Preparation steps. Each adds variables to the codebook, so a recipe replays it on a later wave.

A new variable takes over its source's place in the basis.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from segdash.errors import InputError
from segdash.survey.cells import key, number_text
from segdash.survey.codebook import Codebook, Condition, Derivation, Variable
from segdash.survey.propose.scales import direction
from segdash.survey.survey import Survey
from segdash.survey.table import unique_name

_YES_NO = {"kind": "binary", "answers": ("No", "Yes")}
_SCALES = ("ordinal", "metric", "count")

Draft = tuple[Variable, str, dict[str, Any]]  # the source, a tag for the name, and the new variable's fields


def top_box(survey: Survey, names: Sequence[str], boxes: int = 1, bottom: bool = False) -> Codebook:
    """Yes for the highest answers. Where a scale runs from "Strongly agree" down, those come first."""
    drafts = []
    for source in _sources(survey, names, ("ordinal",), "Top-box"):
        if not 0 < boxes < len(source.answers):
            raise InputError(
                f"“{source.name}” has {len(source.answers)} answers, so {boxes} boxes cannot be set apart."
            )
        turned = source.derived is not None and source.derived.step == "reverse"
        from_start = bottom != (direction(source.answers) < 0 and not turned)
        how = Derivation(step="bottom" if from_start else "top", sources=(source.name,), boxes=boxes)
        tag = f"{'bottom' if bottom else 'top'} {'box' if boxes == 1 else boxes}"
        drafts.append((source, tag, _YES_NO | {"derived": how}))
    return _with(survey, drafts)


def reverse(survey: Survey, names: Sequence[str]) -> Codebook:
    drafts = []
    for source in _sources(survey, names, ("ordinal",), "Reversing"):
        answers = source.answers[::-1]
        scores = [source.scores[0] + source.scores[-1] - score for score in source.scores[::-1]]
        # Bare numbers are renumbered, so that the reversed 5 is shown as 1.
        bare = source.answers == tuple(map(number_text, source.scores))
        fields = {
            "kind": "ordinal",
            "answers": tuple(map(number_text, scores)) if bare else answers,
            "scores": scores,
            "codes": [(key(answer),) for answer in answers],
            "derived": Derivation(step="reverse", sources=(source.name,)),
        }
        drafts.append((source, "reversed", fields))
    return _with(survey, drafts)


def merge(survey: Survey, names: Sequence[str], into: Mapping[str, str]) -> Codebook:
    """`into` gives answers a new name. Answers with the same new name become one; the others stay."""
    drafts = []
    for source in _sources(survey, names, ("nominal", "ordinal"), "Merging"):
        groups: dict[str, list[str]] = {}
        for answer in source.answers:
            groups.setdefault(into.get(answer, "").strip() or answer, []).append(key(answer))
        if len(groups) < 2 or tuple(groups) == source.answers:
            raise InputError(
                f"Give some answers of “{source.name}” the same new name, and leave at least two groups."
            )
        how = Derivation(step="merge", sources=(source.name,))
        fields = {
            "kind": source.kind,
            "answers": tuple(groups),
            "codes": list(groups.values()),
            "derived": how,
        }
        drafts.append((source, "merged", fields))
    return _with(survey, drafts)


def band(survey: Survey, names: Sequence[str], edges: Sequence[float]) -> Codebook:
    """`edges` are where the bands begin: 30, 50 gives under 30, 30–49, and 50 or more."""
    edges = sorted(set(edges))
    if not edges or not np.isfinite(edges).all():
        raise InputError("Give the numbers at which new bands begin, such as 30; 45; 60.")
    drafts = []
    for source in _sources(survey, names, _SCALES, "Banding"):
        numbers = np.append(np.nan_to_num(survey.scores(source.name)), edges)
        whole = (numbers == numbers.round()).all()
        answers = (
            f"Under {number_text(edges[0])}",
            *(_band_name(low, high, whole) for low, high in pairwise(edges)),
            f"{number_text(edges[-1])} or more",
        )
        how = Derivation(step="band", sources=(source.name,), edges=tuple(edges))
        drafts.append((source, "banded", {"kind": "ordinal", "answers": answers, "derived": how}))
    return _with(survey, drafts)


def centre(survey: Survey, names: Sequence[str]) -> Codebook:
    """Each rating minus the respondent's own mean, which removes the habit of rating high or low."""
    sources = _sources(survey, names, _SCALES, "Centring", least=3)
    drafts: list[Draft] = [
        (
            source,
            "centred",
            {"kind": "metric", "derived": Derivation(step="centre", sources=(source.name, *names))},
        )
        for source in sources
    ]
    return _with(survey, drafts)


def flag_straight_liners(survey: Survey, names: Sequence[str]) -> Codebook:
    """A yes/no variable for those who gave every one of these ratings the same answer."""
    sources = _sources(survey, names, _SCALES, "Flagging straight-liners", least=3)
    about = sources[0].battery or f"{sources[0].name} … {sources[-1].name}"
    flag = Variable(
        name=unique_name("Straight-liner", {variable.name for variable in survey.variables}),
        label=f"Straight-liner: {about}",
        kind="binary",
        answers=("No", "Yes"),
        derived=Derivation(step="straight", sources=tuple(names)),
    )
    return _inserted(survey.codebook, sources[-1].name, [flag])


def add_filter(survey: Survey, condition: Condition) -> Codebook:
    """Replaces an earlier filter on the same variable."""
    (variable,) = _sources(survey, [condition.variable], ("binary", "nominal", *_SCALES), "A filter")
    if unknown := [answer for answer in condition.answers if answer not in variable.answers]:
        raise InputError(
            f"“{variable.name}” has no answer “{unknown[0]}”. Choose from: {', '.join(variable.answers)}."
        )
    if not condition.answers and condition.low is None and condition.high is None:
        raise InputError("Choose the answers to keep, or give a lowest or highest value.")
    codebook = remove_filter(survey, variable.name)
    codebook = codebook.but(filters=(*codebook.filters, condition))
    if not survey.with_codebook(codebook).included().any():
        raise InputError(
            "That filter would leave no respondents. Keep more answers, or remove another filter."
        )
    return codebook


def remove_filter(survey: Survey, name: str) -> Codebook:
    return survey.codebook.but(filters=tuple(c for c in survey.codebook.filters if c.variable != name))


def remove_prepared(survey: Survey, names: Sequence[str]) -> Codebook:
    """Removes prepared variables with all that builds on them, and gives the basis back to their sources."""
    asked = {name for name in names if survey.variable(name).derived}
    gone = {v.name: v for v in survey.variables if v.derived and asked & {v.name, *survey.sources(v.name)}}
    restored = set()
    for variable in gone.values():
        name = variable.name
        while variable.role == "basis" and name in gone and (how := gone[name].derived):
            name = how.sources[0]
        restored.add(name)
    kept = [v for v in survey.variables if v.name not in gone]
    return survey.codebook.but(
        variables=tuple(
            v.but(role="basis") if v.name in restored and v.role == "ignore" else v for v in kept
        ),
        filters=tuple(condition for condition in survey.codebook.filters if condition.variable not in gone),
    )


def _band_name(low: float, high: float, whole: bool) -> str:
    if not whole:
        return f"{number_text(low)} to under {number_text(high)}"
    return number_text(low) if high - low == 1 else f"{number_text(low)}–{number_text(high - 1)}"


def _sources(
    survey: Survey, names: Sequence[str], kinds: Sequence[str], step: str, least: int = 1
) -> list[Variable]:
    if len(names) < least:
        raise InputError(f"{step} needs at least {least} variable(s). Select them in the codebook first.")
    sources = [survey.variable(name) for name in names]
    for source in sources:
        if source.kind not in kinds:
            raise InputError(
                f"{step} takes {' or '.join(kinds)} variables, and “{source.name}” is {source.kind}. "
                "Leave it out, or change its kind."
            )
    return sources


def _with(survey: Survey, drafts: list[Draft]) -> Codebook:
    taken = {variable.name for variable in survey.variables}
    added = [
        Variable(
            name=unique_name(f"{source.name}_{tag.replace(' ', '')}", taken),
            label=f"{source.label} ({tag})",
            battery=source.battery and f"{source.battery} ({tag})",
            item=source.item if source.battery else "",
            role="basis" if source.role == "basis" else "background",
            **fields,
        )
        for source, tag, fields in drafts
    ]
    replaced = [source.but(role="ignore") for source, _, _ in drafts if source.role == "basis"]
    return _inserted(survey.codebook.replacing(*replaced), drafts[-1][0].name, added)


def _inserted(codebook: Codebook, after: str, added: list[Variable]) -> Codebook:
    """Behind the variable `after`, and behind the rest of its battery."""
    variables = codebook.variables
    end = next(position for position, variable in enumerate(variables, 1) if variable.name == after)
    while (
        end < len(variables)
        and variables[end].battery
        and variables[end].battery == variables[end - 1].battery
    ):
        end += 1
    return codebook.but(variables=(*variables[:end], *added, *variables[end:]))
