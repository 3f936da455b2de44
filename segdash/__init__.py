"""Market segmentation: read a survey, fit segments, and test what sets them apart."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that a command which needs none of them starts at once.
_HOMES = {
    "InputError": "segdash.errors",
    "Solution": "segdash.segments.solution",
    "Survey": "segdash.survey.survey",
    "crosstab": "segdash.analysis.crosstabs",
    "fit": "segdash.segments.fit",
    "read_survey": "segdash.survey.read",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'segdash' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
