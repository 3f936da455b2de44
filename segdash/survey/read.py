"""The one way from a file to a survey, for the page, the command line and Python."""

import os
from pathlib import Path
from typing import Any

from segdash.survey.codebook import ReadOptions
from segdash.survey.formats.delimited import read_delimited
from segdash.survey.propose.survey import propose_survey
from segdash.survey.survey import Survey


def read_survey(path: str | os.PathLike[str], **options: Any) -> Survey:
    chosen = ReadOptions(**options)
    return propose_survey(read_delimited(Path(path), chosen), chosen)
