"""Solutions and scoring models as one npz file."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from segdash.cluster.fitted import Placement
from segdash.errors import InputError
from segdash.segments.packing import pack, unpack
from segdash.segments.recipe import Recipe
from segdash.segments.segmentation import Segmentation
from segdash.segments.solution import Solution
from segdash.survey.codebook import Variable

FORMAT_VERSION = 1
_DAMAGE = (AttributeError, EOFError, ImportError, KeyError, TypeError, ValueError, zipfile.BadZipFile)


def save_solution(solution: Solution, path: Path | str) -> None:
    _write(path, solution, {})


def load_solution(path: Path | str) -> Solution:
    return _read(path)[0]


def save_model(
    path: Path | str, solution: Solution, segmentation: Segmentation, shares: tuple[float, ...] = ()
) -> None:
    """All that scores a new wave, without any respondent's row.

    `shares` are the segments' sizes in the fitted wave, to compare a later one with.
    """
    placement = solution.fitted.placement
    nobody = Placement(
        placement.labels[:, :0], None if placement.certainty is None else placement.certainty[:, :0]
    )
    bare = replace(solution, fitted=replace(solution.fitted, placement=nobody))
    _write(path, bare, {"segmentation": segmentation.model_dump(mode="json"), "shares": shares})


def load_model(path: Path | str) -> tuple[Solution, Segmentation, tuple[float, ...]]:
    solution, header = _read(path)
    if "segmentation" not in header:
        raise InputError(f"{Path(path).name} holds no segmentation. Save a model with “segdash fit --save”.")
    return solution, Segmentation.model_validate(header["segmentation"]), tuple(header["shares"])


def _write(path: Path | str, solution: Solution, extra: dict[str, Any]) -> None:
    arrays: dict[str, Any] = {}
    header = {
        "format": FORMAT_VERSION,
        "recipe": solution.recipe.model_dump_json(),
        "variables": [variable.model_dump_json() for variable in solution.variables],
        "fitted": pack(solution.fitted, arrays),
        **extra,
    }
    with open(path, "wb") as file:
        np.savez(file, allow_pickle=False, header=np.bytes_(json.dumps(header)), **arrays)


def _read(path: Path | str) -> tuple[Solution, dict[str, Any]]:
    name = Path(path).name
    try:
        with np.load(path, allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].item())
            if header["format"] <= FORMAT_VERSION:
                recipe = Recipe.model_validate_json(header["recipe"])
                variables = tuple(map(Variable.model_validate_json, header["variables"]))
                return Solution(recipe, variables, unpack(header["fitted"], arrays)), header
    except _DAMAGE as error:
        raise InputError(f"{name} is not a segdash model, or it is damaged. Save it again.") from error
    raise InputError(f"{name} was saved by a newer segdash. Upgrade segdash to open it.")
