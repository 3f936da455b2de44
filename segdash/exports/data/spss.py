"""An SPSS file, within the format's limits on names, labels and missing codes."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

from segdash.errors import InputError
from segdash.progress import Progress
from segdash.survey.formats.statistical import EXPORT_LABEL
from segdash.survey.original import Original
from segdash.survey.survey import Survey

# In bytes of UTF-8.
NAME_BYTES, LABEL_BYTES, VALUE_LABEL_BYTES, SHORT_STRING_BYTES = 64, 255, 120, 8
MOST_MISSING_CODES = 3
RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}


def write_sav(survey: Survey, path: Path, progress: Progress) -> None:
    progress(0, "Labelling the variables")
    original = survey.original(coded=True)
    _code_tick_boxes(survey, original)
    frame, names = original.frame, spss_names(original.frame.columns)
    # A name that had to change lives on as the label.
    labels = {old: old for old, new in names.items() if old != new} | original.labels
    value_labels = {
        names[column]: {value: _shortened(label, VALUE_LABEL_BYTES) for value, label in labelled.items()}
        for column, labelled in original.value_labels.items()
    }
    missing = {
        names[column]: _declarable(codes, frame[column]) for column, codes in original.missing_ranges.items()
    }
    formats = {names[column]: "F8.0" for column in frame if _is_small_whole(frame[column])}
    progress(0.2, "Writing the rows")
    try:
        pyreadstat.write_sav(
            frame.rename(columns=names),
            path,
            file_label=EXPORT_LABEL,
            column_labels={names[column]: _shortened(label, LABEL_BYTES) for column, label in labels.items()},
            variable_value_labels=value_labels,
            missing_ranges={name: codes for name, codes in missing.items() if codes},
            variable_measure={names[column]: measure for column, measure in original.measures.items()},
            variable_format=formats,
            row_compress=True,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise InputError(f"SPSS's format cannot hold this survey ({error}). Export it as CSV.") from error


def _code_tick_boxes(survey: Survey, original: Original) -> None:
    """As 0 and 1, because to SPSS the blank of an unticked box would be a missing answer."""
    for variable in survey.variables:
        if (
            variable.tick
            and not (variable.separator or variable.missing)
            and not survey.table.columns[variable.column].heading.value_labels
        ):
            original.frame[variable.column] = survey.values(variable.name)
            original.value_labels[variable.column] = dict(zip((0.0, 1.0), variable.answers, strict=True))


def spss_names(columns: Iterable[str]) -> dict[str, str]:
    """Names that are valid as they stand are served first, so that they are kept."""
    valid = {column: _valid(column) for column in columns}
    names, taken = {}, set(RESERVED)
    for column in sorted(valid, key=lambda column: valid[column] != column):
        name, number = valid[column], 1
        while name.casefold() in taken:
            number += 1
            name = _start(valid[column], NAME_BYTES - 6) + f"_{number}"
        taken.add(name.casefold())
        names[column] = name
    return names


def _valid(name: str) -> str:
    name = re.sub(r"[^\w.@#$]+", "_", unicodedata.normalize("NFKC", name))
    name = name if name[:1].isalpha() else f"v{name}"
    return _shortened(name, NAME_BYTES, "_").rstrip("._")


def _start(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def _shortened(text: str, size: int, gap: str = "…") -> str:
    """Cut in the middle, because the items of a battery differ at the end."""
    if len(text.encode()) <= size:
        return text
    half = (size - len(gap.encode())) // 2
    return _start(text, half) + gap + text.encode()[-half:].decode(errors="ignore")


def _is_small_whole(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and bool((column.isna() | (column % 1 == 0) & (column.abs() < 1e7)).all())


def _declarable(codes: list[Any], column: pd.Series) -> list[Any]:
    """SPSS takes three codes, or a range and one code. A string's may have eight bytes."""
    if column.dtype.kind != "f":
        return [code for code in codes if len(str(code).encode()) <= SHORT_STRING_BYTES][:MOST_MISSING_CODES]
    spans = sorted((code["lo"], code["hi"]) if isinstance(code, dict) else (code, code) for code in codes)
    ranges = sum(low < high for low, high in spans)
    if len(spans) + ranges <= MOST_MISSING_CODES:
        return codes
    answers = column.dropna().drop_duplicates()
    for low, high in spans:
        answers = answers[~answers.between(low, high)]
    for joined, apart in ((spans, []), (spans[1:], spans[:1]), (spans[:-1], spans[-1:])):
        low, high = joined[0][0], max(high for _, high in joined)
        if not answers.between(low, high).any() and all(first == last for first, last in apart):
            return [{"lo": low, "hi": high}, *(first for first, _ in apart)]
    raise InputError(
        f"“{column.name}” has more missing codes than SPSS can declare: three, or a range and one more. "
        "Export the data as CSV or Excel, or declare fewer on the Data page."
    )
