"""The analyst's edits to a codebook. They never touch the table."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, get_args

import numpy as np

from segdash.errors import InputError
from segdash.survey.cells import as_number, key, number_text
from segdash.survey.codebook import CATEGORICAL, NUMERIC, Codebook, Kind, Role, Variable
from segdash.survey.propose.kinds import categories, text_order
from segdash.survey.propose.tally import MAX_ANSWERS, Tally, tally
from segdash.survey.propose.words import is_dont_know, is_no, is_yes
from segdash.survey.survey import Survey


def edit(survey: Survey, changes: Mapping[str, Mapping[str, Any]]) -> Codebook:
    """The codebook with changes, given by variable name and then by field. One bad change refuses all.

    Fields: `label`, `battery`, `kind`, `role`, `answers` (in a new order), `missing` (codes or labels),
    `flip` (true to swap yes and no, false to confirm them) and `none_ticked` ("no" or "missing").
    """
    changed = {}
    for name, fields in changes.items():
        variable = survey.variable(name)
        if unknown := set(fields) - set(_EDITS):
            raise InputError(f"“{unknown.pop()}” cannot be edited. The fields are: {', '.join(_EDITS)}.")
        for field, apply in _EDITS.items():
            if field in fields:
                variable = apply(survey, variable, fields[field])
        changed[name] = variable
    weights = [name for name, fields in changes.items() if fields.get("role") == "weight"]
    if len(weights) > 1:
        raise InputError("Only one variable can be the weight. Select one row.")
    for other in survey.variables if weights else ():
        if other.role == "weight" and other.name not in changed:
            changed[other.name] = other.but(role="ignore")
    return survey.codebook.replacing(*changed.values())


def raw_tally(survey: Survey, variable: Variable) -> Tally:
    """Every value of a variable's column, missing codes included."""
    column = survey.table.columns[variable.column]
    if len(column.values) > MAX_ANSWERS:
        raise InputError(
            f"“{variable.name}” has {len(column.values):,} different values, and categories are limited to "
            f"{MAX_ANSWERS}. Band it under Preparation instead."
        )
    return tally(column, propose_missing=False)


def _label(survey: Survey, variable: Variable, label: str | None) -> Variable:
    label = " ".join((label or "").split()) or variable.name
    item = label.removeprefix(variable.battery).lstrip(" -–:") if variable.battery else label
    return variable.but(label=label, item=item)


def _battery(survey: Survey, variable: Variable, stem: str | None) -> Variable:
    stem = " ".join((stem or "").split()) or None
    if stem and variable.battery:
        return variable.but(battery=stem)
    return _label(survey, variable.but(battery=stem), variable.label)


def _role(survey: Survey, variable: Variable, role: Role) -> Variable:
    _require_choice(role, get_args(Role), "role")
    if role == "weight":
        survey.weights(variable.name)  # refuses a column that cannot weigh
    elif role != "ignore" and not variable.analysable:
        raise InputError(
            f"“{variable.name}” is read as {variable.kind}, which is not analysed. Change its kind first."
        )
    return variable.but(role=role)


def _kind(survey: Survey, variable: Variable, kind: Kind) -> Variable:
    _require_choice(kind, get_args(Kind), "kind")
    if kind == variable.kind:
        return variable
    unsure = [
        codes[0]
        for answer, codes in zip(variable.answers, variable.codes, strict=False)
        if codes and is_dont_know(answer)
    ]
    if unsure and kind != "nominal" and not variable.derived:  # on a scale it would be averaged
        variable = _missing(survey, variable, [*variable.missing, *unsure])
    if {kind, variable.kind} == {"nominal", "ordinal"}:
        return variable.but(kind=kind)
    _require_column(variable, "kind")
    _require_unused(survey, variable)
    plain = variable.but(kind=kind, answers=(), scores=(), codes=(), tick=False, guessed=False, flipped=False)
    plain = plain.but(none_ticked="no", role=variable.role if plain.analysable else "ignore")
    if plain.analysable and not variable.analysable:
        plain = plain.but(role="background")
    if kind in CATEGORICAL:
        return _as_categories(survey, plain)
    if kind in NUMERIC:
        numbers = survey.with_codebook(Codebook(variables=(plain,))).values(plain.name)
        numbers = numbers[~np.isnan(numbers)]
        if not len(numbers):
            raise InputError(
                f"“{variable.name}” holds no numbers. As an ordinal variable its answers score 1, 2, 3…"
            )
        if kind == "count" and ((numbers < 0) | (numbers != numbers.round())).any():
            raise InputError(
                f"“{variable.name}” has negative or fractional values, so it is no count. Use metric."
            )
    return plain


def _as_categories(survey: Survey, variable: Variable) -> Variable:
    found = raw_tally(survey, variable)
    found.set_missing(variable.missing)
    codes = list(dict.fromkeys([*found.labelled, *found.counts]))
    if not codes:
        raise InputError(f"“{variable.name}” has no answers, so it cannot have categories.")
    if all(as_number(code) is not None for code in codes):
        codes.sort(key=float)
    elif not found.labelled:
        codes, _ = text_order(found, codes)
    if variable.kind != "binary":
        return variable.but(**categories(found, variable.kind, codes))
    if len(codes) > 2:
        raise InputError(
            f"“{variable.name}” has {len(codes)} answers, and a yes/no item has two. "
            "Make the others missing, or use top-box or merge under Preparation."
        )
    if len(codes) == 1:
        return variable.but(answers=("No", "Yes"), codes=((), (codes[0],)), tick=True)
    shown = [found.shown.get(code, code) for code in codes]
    if is_yes(shown[0]) or is_no(shown[1]):
        codes, shown = codes[::-1], shown[::-1]
    answers = ("No", "Yes") if all(as_number(text) is not None for text in shown) else tuple(shown)
    return variable.but(answers=answers, codes=tuple((code,) for code in codes))


def _missing(survey: Survey, variable: Variable, entries: Sequence[str]) -> Variable:
    """A value that stops being missing becomes an answer; in a yes/no item it counts as no."""
    _require_column(variable, "missing codes")
    column = survey.table.columns[variable.column]
    by_label = {key(label): code for code, label in column.heading.value_labels.items()}
    numbers = [as_number(entry) for entry in map(str, entries)]
    typed = [
        key(str(entry)) if n is None else number_text(n) for entry, n in zip(entries, numbers, strict=True)
    ]
    missing = tuple(dict.fromkeys(by_label.get(code, code) for code in typed if code))
    if not variable.categorical:
        return variable.but(missing=missing)
    found = raw_tally(survey, variable)
    freed = [code for code in variable.missing if code not in missing and code in found.shown]
    codes = [tuple(code for code in group if code not in missing) for group in variable.codes]
    if variable.kind == "binary":
        yes = [code for code in freed if code == "1" or is_yes(found.shown[code])]
        no = [code for code in freed if code not in yes]
        return variable.but(missing=missing, codes=((*codes[0], *no), (*codes[1], *yes)))
    kept = [row for row in zip(variable.answers, codes, variable.scores, strict=True) if row[1]]
    if not kept and not freed:
        raise InputError(
            f"That would leave “{variable.name}” without any answer. Set its role to ignore instead."
        )
    last = max(variable.scores, default=0)
    coded = all(as_number(group[0]) == score for _, group, score in kept)
    for step, code in enumerate(freed, 1):
        number = as_number(code)
        kept.append((found.shown[code], (code,), number if coded and number is not None else last + step))
    answers, groups, scores = zip(*sorted(kept, key=lambda row: row[2]), strict=True)
    return variable.but(missing=missing, answers=answers, codes=groups, scores=scores if coded else ())


def _answers(survey: Survey, variable: Variable, order: Sequence[str]) -> Variable:
    if sorted(order) != sorted(variable.answers) or not order:
        raise InputError(
            f"List each answer of “{variable.name}” once: {', '.join(variable.answers) or 'it has none'}."
        )
    if tuple(order) == variable.answers:
        return variable
    if variable.kind == "binary":
        return _flip(survey, variable, True)
    if not variable.codes:
        raise InputError(
            f"The bands of “{variable.name}” keep the order of their numbers. Reverse it under Preparation."
        )
    codes = dict(zip(variable.answers, variable.codes, strict=True))
    return variable.but(answers=tuple(order), codes=tuple(codes[answer] for answer in order))


def _flip(survey: Survey, variable: Variable, flip: bool) -> Variable:
    if variable.kind != "binary":
        raise InputError(
            f"“{variable.name}” is not a yes/no item. To turn a scale round, reverse it under Preparation."
        )
    if not flip:
        return variable.but(guessed=False)
    if variable.answers != ("No", "Yes"):
        return variable.but(answers=variable.answers[::-1], codes=variable.codes[::-1])
    # With bare 1/2 the analyst corrects the reading. Elsewhere the reading was right, and a wave
    # that spells yes and no differently must be turned round too.
    if (
        set(variable.codes) == {("1",), ("2",)}
        and not survey.table.columns[variable.column].heading.value_labels
    ):
        return variable.but(codes=variable.codes[::-1], guessed=False)
    return variable.but(flipped=not variable.flipped)


def _none_ticked(survey: Survey, variable: Variable, meaning: str) -> Variable:
    _require_choice(meaning, ("no", "missing"), "meaning of a blank battery")
    return variable.but(none_ticked=meaning) if variable.kind == "binary" else variable


def _require_choice(value: str, choices: Sequence[str], what: str) -> None:
    if value not in choices:
        raise InputError(f"“{value}” is not a {what}. Choose one of: {', '.join(choices)}.")


def _require_column(variable: Variable, what: str) -> None:
    if variable.derived or variable.separator:
        source = variable.derived.sources[0] if variable.derived else variable.column
        raise InputError(f"“{variable.name}” is computed from “{source}”, so its {what} cannot be edited.")


def _require_unused(survey: Survey, variable: Variable) -> None:
    users = [
        other.name for other in survey.variables if other.derived and variable.name in other.derived.sources
    ]
    if users or any(condition.variable == variable.name for condition in survey.codebook.filters):
        user = f"“{users[0]}”" if users else "the filter"
        raise InputError(f"“{variable.name}” is used by {user}. Remove that under Preparation first.")


# In the order in which they are applied.
_EDITS: dict[str, Callable[[Survey, Variable, Any], Variable]] = {
    "missing": _missing,
    "kind": _kind,
    "answers": _answers,
    "flip": _flip,
    "none_ticked": _none_ticked,
    "battery": _battery,
    "label": _label,
    "role": _role,
}
