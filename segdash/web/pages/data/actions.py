"""From a click or an edited cell to a new codebook."""

from typing import Any

from segdash.errors import InputError
from segdash.survey import prepare
from segdash.survey.account import KIND_NAMES
from segdash.survey.cells import as_number
from segdash.survey.codebook import Codebook, Condition
from segdash.survey.edits import edit
from segdash.survey.survey import Survey

_KINDS = {shown: kind for kind, shown in KIND_NAMES.items()}


def edit_cells(survey: Survey, cells: list[dict[str, Any]]) -> Codebook:
    changes: dict[str, dict[str, Any]] = {}
    for cell in cells:
        changes.setdefault(cell["data"]["name"], {})[cell["colId"]] = _field(cell["colId"], cell.get("value"))
    return edit(survey, changes)


def perform(survey: Survey, action: dict[str, Any], selected: list[str]) -> Codebook:
    """An action is about the selected variables, unless its button lists others."""
    known = {variable.name for variable in survey.variables}
    names = action["names"].split("\n") if "names" in action else [name for name in selected if name in known]
    value: Any = action.get("value")

    def for_all(**fields: Any) -> Codebook:
        return edit(survey, dict.fromkeys(names, fields))

    if not names:
        raise InputError("Select variables in the codebook first.")
    match action["action"]:
        case "set":
            return for_all(**{action["field"]: _field(action["field"], value)})
        case "add-missing":
            added = _field("missing", value["codes"])
            return edit(
                survey, {name: {"missing": [*survey.variable(name).missing, *added]} for name in names}
            )
        case "missing":
            codes = action["codes"].split("\n")
            kept = {
                name: [code for code in survey.variable(name).missing if code not in codes] for name in names
            }
            return edit(survey, {name: {"missing": kept[name] + (codes if value else [])} for name in names})
        case "move":
            order = list(survey.variable(names[0]).answers)
            if action["answer"] in order:
                position = order.index(action["answer"])
                order.insert(max(position + int(value), 0), order.pop(position))
            return for_all(answers=order)
        case "flip":
            return for_all(flip=value == "swap")
        case "top" | "bottom":
            return prepare.top_box(survey, names, int(value), bottom=action["action"] == "bottom")
        case "reverse":
            return prepare.reverse(survey, names)
        case "merge":
            return prepare.merge(survey, names, _by_answer(value))
        case "band":
            return prepare.band(
                survey, names, [_number(edge) for edge in value["edges"].replace(";", " ").split()]
            )
        case "centre":
            return prepare.centre(survey, names)
        case "straight":
            return prepare.flag_straight_liners(survey, names)
        case "keep-answers":
            return prepare.add_filter(survey, Condition(variable=names[0], answers=tuple(_by_answer(value))))
        case "keep-range":
            low, high = (_number(value[end]) if value[end].strip() else None for end in ("low", "high"))
            return prepare.add_filter(survey, Condition(variable=names[0], low=low, high=high))
        case "exclude":
            return prepare.add_filter(survey, Condition(variable=names[0], answers=("No",)))
        case "remove-filter":
            return prepare.remove_filter(survey, names[0])
        case "remove-step":
            return prepare.remove_prepared(survey, names)
    raise InputError("This page is out of date. Reload it.")


def _by_answer(form: dict[str, str]) -> dict[str, str]:
    """Fields have a prefix, or one named like "dataset" would replace that property of its form."""
    return {name.removeprefix("answer:"): value for name, value in form.items()}


def _field(field: str, value: Any) -> Any:
    text = "" if value is None else str(value)
    if field == "missing":
        parts = [part.strip() for part in text.split(";")]
        # "98, 99" is two codes, though a semicolon is what separates answers in words.
        pieces = [
            part.split(", ") if all(as_number(p) is not None for p in part.split(", ")) else [part]
            for part in parts
        ]
        return [piece for group in pieces for piece in group if piece]
    return _KINDS.get(text, text) if field == "kind" else text


def _number(text: str) -> float:
    if (number := as_number(text.strip().rstrip(","))) is None:
        raise InputError(
            f"“{text}” is not a number. Write it like 30 or 2.5, and put a semicolon between numbers."
        )
    return number
