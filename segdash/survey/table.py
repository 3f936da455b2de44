"""The raw table: every cell as the file holds it, with whatever the file says about its columns.

A column is stored as its distinct values and one small index per cell, so that all reading of meaning
is done once per distinct value, and a cell costs one byte in most surveys.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from segdash.survey.cells import BLANKS, as_number, key, number_text, numbers_of_answers, parse_numbers, real
from segdash.survey.codebook import Frozen, ReadOptions

# Up to so many distinct values, plain lists are quicker than calls into Arrow, and are kept.
_FEW = 30


class Heading(Frozen):
    """What the file says about a column."""

    name: str
    label: str = ""
    stem: str = ""  # the question above a group of columns
    item: str = ""
    value_labels: dict[str, str] = Field(default_factory=dict)  # by key, in the file's order
    missing: tuple[str, ...] = ()
    missing_ranges: tuple[tuple[float, float], ...] = ()
    measure: Literal["", "nominal", "ordinal", "scale"] = ""
    # The measure is certain (a typed frame), not a default that nobody may have looked at (SPSS).
    typed: bool = False
    # From a segdash export: the measure is meant, and a labelled code is an answer unless declared missing.
    reviewed: bool = False
    response_set: str = ""
    counted: str | None = None  # the value that a multiple-dichotomy set counts
    metadata: bool = False  # written by the survey tool, not answered
    decimal: str = "."


@dataclass(frozen=True, eq=False)
class Column:
    heading: Heading
    values: pa.Array  # distinct and without nulls: strings, numbers or timestamps
    codes: np.ndarray  # (n,) index into values; -1 where the file holds nothing

    @classmethod
    def encode(cls, heading: Heading, cells: pa.Array | pa.ChunkedArray) -> "Column":
        if not pa.types.is_dictionary(cells.type):
            cells = cells.dictionary_encode()
        if isinstance(cells, pa.ChunkedArray):
            cells = cells.combine_chunks()
        indices = cells.indices.fill_null(-1) if cells.null_count else cells.indices
        narrow = np.min_scalar_type(-len(cells.dictionary) - 1)
        return cls(heading, cells.dictionary, indices.to_numpy().astype(narrow))

    @property
    def name(self) -> str:
        return self.heading.name

    @cached_property
    def is_text(self) -> bool:
        return pa.types.is_string(self.values.type) or pa.types.is_large_string(self.values.type)

    @property
    def is_numeric(self) -> bool:
        return pa.types.is_floating(self.values.type) or pa.types.is_integer(self.values.type)

    @cached_property
    def counts(self) -> np.ndarray:
        if self.codes.itemsize == 1:  # read as unsigned, an empty cell lands beyond the values
            return np.bincount(self.codes.view(np.uint8), minlength=len(self.values))[: len(self.values)]
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    @cached_property
    def numbers(self) -> np.ndarray:
        """The number of each distinct value, or NaN."""
        if self.is_text and len(self.values) <= _FEW:
            numbers = numbers_of_answers(frozenset(self._few_texts), self.heading.decimal)
            return np.array([numbers[text] for text in self._few_texts], float)
        if self.is_text:
            return parse_numbers(self.values, self.heading.decimal)
        if not self.is_numeric:
            return np.full(len(self.values), np.nan)
        return real(self.values.to_numpy(zero_copy_only=False).astype(np.float64))

    def texts(self, which: np.ndarray | None = None) -> list[str]:
        """The distinct values as text: all, or those at these positions."""
        if len(self.values) <= _FEW:
            return _picked(self._few_texts, which)
        return _as_texts(self.values if which is None else self.values.take(which))

    def value_keys(self, which: np.ndarray | None = None) -> list[str]:
        if len(self.values) <= _FEW:
            return _picked(self._few_keys, which)
        return _as_keys(self.texts(which), self.numbers if which is None else self.numbers[which])

    @cached_property
    def _few_texts(self) -> list[str]:
        return _as_texts(self.values)

    @cached_property
    def _few_keys(self) -> list[str]:
        return _as_keys(self._few_texts, self.numbers)

    @cached_property
    def blank(self) -> np.ndarray:
        """Which distinct values stand for an empty cell."""
        if self.is_text and len(self.values) <= _FEW:
            return np.array([code in BLANKS for code in self._few_keys], bool)
        blank = np.zeros(len(self.values), bool)
        if self.is_text:
            short = np.isnan(self.numbers)
            if len(blank) > 200:
                short &= pc.utf8_length(pc.utf8_trim_whitespace(self.values)).to_numpy() < 8
            which = np.flatnonzero(short)
            blank[which] = [key(text) in BLANKS for text in self.texts(which)]
        return blank

    def spread(self, per_value: np.ndarray, empty: object) -> np.ndarray:
        """One entry per cell, from one per distinct value."""
        return np.append(per_value, np.array(empty, per_value.dtype))[self.codes]

    def rows(self, rows: np.ndarray) -> "Column":
        """These rows, with only the values that occur in them."""
        codes = self.codes[rows]
        used = np.zeros(len(self.values) + 1, bool)
        used[codes] = True
        renumbered = np.append(np.cumsum(used[:-1]) - 1, -1).astype(codes.dtype)
        return Column(self.heading, self.values.filter(used[:-1]), renumbered[codes])


class Reading(Frozen):
    """How a file was read: the choices made, and all that was passed over or renamed."""

    format: str = "table"
    layout: str = ""
    options: ReadOptions = ReadOptions()
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, Column]
    reading: Reading = field(default_factory=Reading)

    @classmethod
    def of(cls, columns: Iterable[Column], reading: Reading) -> "Table":
        return cls({column.name: column for column in columns}, reading)

    def rows(self, rows: np.ndarray) -> "Table":
        return Table.of((column.rows(rows) for column in self.columns.values()), self.reading)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())).codes)


def _picked(texts: list[str], which: np.ndarray | None) -> list[str]:
    return list(texts) if which is None else [texts[position] for position in which.tolist()]


def _as_texts(values: pa.Array) -> list[str]:
    if pa.types.is_timestamp(values.type):
        return [text.removesuffix(".000000") for text in values.cast(pa.string()).to_pylist()]
    return list(map(number_text if pa.types.is_floating(values.type) else str, values.to_pylist()))


def _as_keys(texts: list[str], numbers: np.ndarray) -> list[str]:
    pairs = zip(texts, numbers.tolist(), strict=True)
    return [_word_key(text) if number != number else number_text(number) for text, number in pairs]


@lru_cache(maxsize=1000)
def _word_key(text: str) -> str:
    """Never the key of a number, which "²" would otherwise have."""
    code = key(text)
    return code if as_number(code) is None else f"'{code}"


def unique_name(wanted: str, taken: set[str]) -> str:
    """`wanted`, numbered if it is taken. Adds the result to `taken`."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted} ({number})"
    taken.add(name)
    return name
