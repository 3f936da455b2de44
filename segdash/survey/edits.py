"""The analyst's edits to a codebook."""

from collections.abc import Mapping
from typing import Any

from segdash.survey.codebook import Codebook
from segdash.survey.survey import Survey


def edit(survey: Survey, changes: Mapping[str, Mapping[str, Any]]) -> Codebook:
    changed = [survey.variable(name).but(item="", **fields) for name, fields in changes.items()]
    return survey.codebook.replacing(*changed)
