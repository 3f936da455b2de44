"""The file that scores later waves."""

from pathlib import Path

from segdash.exports.brief import Brief
from segdash.segments.storage import save_model


def write_model(brief: Brief, path: Path) -> None:
    view = brief.view
    save_model(path, view.study.solution, view.frozen(), tuple(segment.share for segment in view.segments))
