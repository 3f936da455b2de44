"""The data, or the IDs alone, in each of three formats."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from segdash.analysis.study import View
from segdash.exports.brief import Brief
from segdash.exports.data.columns import ids_with_segments, with_segments
from segdash.survey.survey import Survey

_FORMATS = {".csv": "delimited:write_csv", ".xlsx": "excel:write_xlsx", ".sav": "spss:write_sav"}


def write_data(brief: Brief, path: Path, rows: Callable[[View], Survey] = with_segments) -> None:
    resolve_name(f"segdash.exports.data.{_FORMATS[path.suffix.lower()]}")(
        rows(brief.view), path, brief.progress
    )


def write_ids(brief: Brief, path: Path) -> None:
    write_data(brief, path, ids_with_segments)
