"""The one way from a file to a survey, for the page, the command line and Python."""

import os
import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from segdash.errors import InputError
from segdash.progress import Progress, portion, silent
from segdash.survey import limits
from segdash.survey.codebook import ReadOptions
from segdash.survey.propose.survey import propose_survey
from segdash.survey.survey import Survey
from segdash.survey.table import Table

_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\x00\x01]")
_NOT_TABLES = {
    rb"%PDF": "a PDF document",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!|BZh\d1AY|\xfd7zXZ": "a compressed archive (unpack it first)",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "a picture",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:': "JSON",
    rb"version https://git-lfs": "a Git LFS pointer, not the data itself",
}


def read_survey(path: str | os.PathLike[str], progress: Progress = silent, **options: Any) -> Survey:
    """Reads a survey and proposes its codebook. The format is told by the content, not the extension.

    The options are `sheet`, `encoding`, `separator`, `decimal`, `skip_rows` and `header_rows`.
    """
    chosen = read_options(**options)
    progress(0, "Reading the file")
    return propose_survey(_read_table(Path(path), chosen), chosen, portion(progress, 0.6, 1))


def read_options(**options: Any) -> ReadOptions:
    try:
        return ReadOptions(**options)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"The read option “{problem['loc'][0]}” cannot be used: {problem['msg']}."
        ) from error


def _read_table(path: Path, options: ReadOptions) -> Table:
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            start = file.read(512)
    except OSError as error:
        raise InputError(
            f"“{path}” cannot be opened: {error.strerror}. Check the name and the folder."
        ) from error
    if size > limits.MAX_FILE_BYTES:
        raise InputError(
            f"The file has {size / 1e6:,.0f} MB; the limit is {limits.MAX_FILE_BYTES / 1e6:,.0f} MB. "
            "Remove the variables you do not need, or draw a sample of respondents."
        )
    if size == len(start) and not start.strip(b" \t\r\n\xef\xbb\xbf"):
        raise InputError("The file is empty. Export the survey again.")
    # Each format's library is imported only when a file needs it.
    if start.startswith((b"$FL2", b"$FL3")) or _STATA.match(start):
        from segdash.survey.formats.statistical import read_statistical

        return read_statistical(path, options, "SPSS" if start.startswith(b"$FL") else "Stata")
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from segdash.survey.formats.workbook import read_workbook

        return read_workbook(path, options)
    if start.startswith(b"PAR1\x15"):
        from segdash.survey.formats.frames import read_parquet

        return read_parquet(path)
    for signature, what in _NOT_TABLES.items():
        if re.match(signature, start):
            raise InputError(f"This file is {what}. Export the survey as CSV, Excel, SPSS, Stata or Parquet.")
    from segdash.survey.formats.delimited import read_delimited

    return read_delimited(path, options)
