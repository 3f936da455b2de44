"""The sheet on which an exported workbook says what its columns mean."""

import re
from collections.abc import Iterable

import pyarrow as pa

from segdash.survey.cells import as_number, key
from segdash.survey.codebook import Variable
from segdash.survey.table import Column, Heading

SHEET = "Codebook"
TITLES = ("Column", "Label", "Answers", "Missing codes", "Measure")
_LABELLED_CODE = re.compile(r"(?:^|; )(-?\d+(?:\.\d+)?|\.[a-z]) = ")


def codebook_row(title: str, heading: Heading, variable: Variable | None) -> tuple[str, ...]:
    coded = zip(variable.codes, variable.answers, strict=False) if variable and not variable.guessed else ()
    labels = heading.value_labels or {", ".join(codes) or "blank": answer for codes, answer in coded}
    # Where some numbers have a label, all are listed in the same way.
    bare = all(code == key(label) for code, label in labels.items())
    answers = [
        label if code == key(label) and (bare or as_number(code) is None) else f"{code} = {label}"
        for code, label in labels.items()
    ]
    missing = dict.fromkeys((*heading.missing, *(variable.missing if variable else ())))
    ranges = [f"{low:g} to {high:g}" for low, high in heading.missing_ranges]
    label, measure = (variable.label, variable.measure) if variable else (heading.label, "")
    return title, label, "; ".join(answers), "; ".join([*missing, *ranges]), measure


def is_codebook(rows: list[list[str]]) -> bool:
    return bool(rows) and tuple(rows[0][:4]) == TITLES[:4]


def with_codebook(columns: Iterable[Column], rows: list[list[str]]) -> list[Column]:
    """The columns with their labels and missing codes, as an SPSS file would give them."""
    said = {" ".join(row[0].split()): [*row[1:], ""][:4] for row in rows[1:]}
    return [_described(column, *said[column.name]) if column.name in said else column for column in columns]


def _described(column: Column, label: str, answers: str, missing: str, measure: str) -> Column:
    before, *parts = _LABELLED_CODE.split(answers)
    labels = {} if before else dict(zip(parts[::2], parts[1::2], strict=True))
    if any(" = " in text for text in labels.values()) and answers.endswith(" = Yes"):
        labels = {}  # a tick box, whose yes is its own text
    codes = [key(code) for code in missing.split(";") if code.strip()]
    # A range is listed beside the codes in it that occur.
    heading = column.heading.but(
        label="" if label == column.name else label,
        value_labels=labels,
        missing=tuple(code for code in codes if not re.fullmatch(r"\S*\d to \S*\d", code)),
        measure=measure if measure in ("nominal", "ordinal", "scale") else "",
        reviewed=bool(measure),
    )
    by_label = {key(text): code for code, text in labels.items()}
    keys = column.value_keys()
    # A column shows either codes or labels. A label such as "2" is one only where no cell is a code.
    if not set(keys) <= {"", *by_label, *heading.missing}:
        by_label = {text: code for text, code in by_label.items() if as_number(text) is None}
    cells = [by_label.get(code, text) for code, text in zip(keys, column.texts(), strict=True)]
    coded = Column.encode(heading, pa.array(cells, pa.string()))
    return Column(heading, coded.values, coded.codes[column.codes])
