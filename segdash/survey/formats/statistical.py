"""SPSS and Stata files, with their labels, missing codes and multiple-response sets."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyreadstat

from segdash.errors import InputError
from segdash.survey import limits
from segdash.survey.cells import as_number, key, number_text
from segdash.survey.codebook import ReadOptions
from segdash.survey.formats.frames import typed_column
from segdash.survey.table import Column, Heading, Reading, Table

# The library hands over Python objects at about 32 bytes a cell, so a large file is read in parts.
_CHUNK_CELLS = 30_000_000
EXPORT_LABEL = "Respondents and their segments, from segdash"


def read_statistical(path: Path, options: ReadOptions, program: str) -> Table:
    read: Any = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    settings: dict[str, Any] = {"user_missing": True, "encoding": options.encoding, "output_format": "dict"}
    try:
        _, about = read(str(path), metadataonly=True, **settings)
        rows, width = about.number_rows or 0, about.number_columns
        limits.check_shape(rows, width)
        if not width:
            raise InputError(f"The {program} file has no variables. Export it again.")
        if path.stat().st_size < sum(about.variable_storage_width.values()) * rows / 200:
            limits.check_expansion(sum(about.variable_storage_width.values()) * rows)
        parts: dict[str, list[pa.Array]] = {name: [] for name in about.column_names}
        step, done = max(_CHUNK_CELLS // width, 1), 0
        tags: dict[str, list[str]] = {}
        while True:
            cells, part = read(str(path), row_offset=done, row_limit=step, **settings)
            count = len(cells[about.column_names[0]])
            for name, letters in part.missing_user_values.items():
                tags.setdefault(name, []).extend(letters)
            for name in parts:
                parts[name].append(_array(cells.pop(name), name in part.missing_user_values))
            done += count
            limits.check_shape(done, width)
            if count < step or done == rows:
                break
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise InputError(
            f"The {program} file is damaged, cut short or in another encoding ({error}). "
            "Export it again, or choose its encoding."
        ) from error
    if not done or done < rows:
        raise InputError(f"The {program} file holds {done:,} of {rows:,} respondents. Export it again.")
    sets = {
        key(member): (name, declared)
        for name, declared in about.mr_sets.items()
        for member in declared["variable_list"]
    }
    columns = [
        _column(_heading(name, about, sets, tags.get(name, [])), parts.pop(name))
        for name in about.column_names
    ]
    return Table.of(
        columns, Reading(format=program, options=ReadOptions(encoding=about.file_encoding or None))
    )


def _array(cells: list[Any], tagged: bool) -> pa.Array:
    if tagged:  # Stata's .a to .z, which arrive as letters among the numbers
        cells = [None if cell is None else _code(cell, tagged) for cell in cells]
    numbers = isinstance(next((cell for cell in cells if cell is not None), 0.0), float)
    return pa.array(cells, pa.float64() if numbers else None)


def _column(heading: Heading, parts: list[pa.Array]) -> Column:
    kinds = {part.type for part in parts if part.null_count < len(part)} or {parts[0].type}
    kind = kinds.pop() if len(kinds) == 1 else pa.string()
    whole = [part.cast(kind) if part.null_count < len(part) else pa.nulls(len(part), kind) for part in parts]
    return typed_column(heading, pa.chunked_array(whole))


def _code(value: Any, tagged: bool = False) -> str:
    if not isinstance(value, str):
        return number_text(value) if isinstance(value, int | float) else str(value)
    if tagged:
        return f".{value}"
    number = as_number(value)
    return key(value) if number is None else number_text(number)


def _heading(name: str, about: Any, sets: dict[str, tuple[str, dict[str, Any]]], tags: list[str]) -> Heading:
    declared = about.missing_ranges.get(name, [])
    lettered = about.readstat_variable_types[name] != "string"
    labels = {
        _code(value, lettered): str(label)
        for value, label in about.variable_value_labels.get(name, {}).items()
    }
    largest = np.finfo(float).max
    set_name, response_set = sets.get(key(name), ("", {}))
    measure = about.variable_measure.get(name)
    counted = response_set.get("counted_value")
    return Heading(
        name=name,
        label=about.column_names_to_labels.get(name) or "",
        value_labels=labels,
        missing=(
            *(_code(span["lo"]) for span in declared if span["lo"] == span["hi"]),
            *sorted({f".{tag}" for tag in tags} | {code for code in labels if lettered and code[0] == "."}),
        ),
        missing_ranges=tuple(
            (max(span["lo"], -largest), min(span["hi"], largest))
            for span in declared
            if span["lo"] != span["hi"]
        ),
        measure=measure if measure in ("nominal", "ordinal", "scale") else "",
        reviewed=about.file_label == EXPORT_LABEL,
        response_set=set_name,
        stem=response_set.get("label") or "",
        counted=_code(counted) if response_set.get("is_dichotomy") and counted is not None else None,
    )
