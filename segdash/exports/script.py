"""The Python lines that reproduce a run."""

import textwrap

from segdash.analysis.study import View
from segdash.segments.methods import METHODS

CODEBOOK_FILE = "codebook.json"


def python_lines(view: View, file_name: str) -> str:
    """They read the survey's file, and CODEBOOK_FILE with the recipe's edits, recodes and filter."""
    recipe = view.study.solution.recipe
    options = recipe.codebook.options.model_dump(exclude_none=True)
    reading = "".join(f", {name}={value!r}" for name, value in options.items())
    names = ("method", "weight", "seed", *METHODS[recipe.method].settings, "forced")
    settings = {"basis": list(recipe.basis), "segments": list(recipe.levels)} | {
        name: value for name in names if (value := getattr(recipe, name)) not in (None, ())
    }
    arguments = "".join(f"{name}={_literal(value)},\n" for name, value in settings.items())
    solution, count = view.study.solution, len(view.segments)
    cut = count if view.even and tuple(view.branches) == solution.cut(count) else view.branches
    return (
        "from pathlib import Path\n\nimport segdash\nfrom segdash.survey.codebook import Codebook\n\n"
        f"codebook = Codebook.model_validate_json(Path({CODEBOOK_FILE!r}).read_bytes())\n"
        f"survey = segdash.read_survey({file_name!r}{reading}).with_codebook(codebook)\n"
        f"solution = segdash.fit(\n    survey,\n{textwrap.indent(arguments, '    ')})\n"
        f"labels = solution.labels({cut})\n"
    )


def _literal(value: object) -> str:
    if isinstance(value, list) and len(repr(value)) > 80:
        return "[\n" + "".join(f"    {item!r},\n" for item in value) + "]"
    return repr(value)
