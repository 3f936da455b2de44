"""From a column's cells to a variable's values: float64, NaN for missing, categories as answer indices."""

import numpy as np

from segdash.survey.cells import key, numbers_among
from segdash.survey.codebook import NUMERIC, Variable
from segdash.survey.table import Column


def decode(column: Column, variable: Variable) -> np.ndarray:
    """Dates, text and ids give 0 where there is one, so that every kind has a base."""
    if variable.categorical:
        empty = 0.0 if variable.tick else np.nan
        lookup = {code: float(index) for index, codes in enumerate(variable.codes) for code in codes}
        lookup = {"": empty} | lookup | dict.fromkeys(variable.missing, np.nan)
        return column.spread(
            np.array([lookup.get(code, np.nan) for code in column.value_keys()], float), empty
        )
    if variable.kind in NUMERIC:
        codes = numbers_among(variable.missing)
        return column.spread(np.where(np.isin(column.numbers, codes), np.nan, column.numbers), np.nan)
    absent = (
        column.blank | np.isin(column.value_keys(), variable.missing) if variable.missing else column.blank
    )
    return column.spread(np.where(absent, np.nan, 0.0), np.nan)


def stray_words(column: Column, variable: Variable) -> np.ndarray:
    """Which distinct values of a numeric variable are neither numbers, blanks nor its missing codes."""
    words = np.flatnonzero(np.isnan(column.numbers) & ~column.blank)
    return words[np.array([code not in variable.missing for code in column.value_keys(words)], bool)]


def split_cell(text: str, separator: str) -> list[str]:
    return [part for piece in text.split(separator) if (part := piece.strip())]


def chosen_options(
    text: str, separator: str, options: set[tuple[str, ...]], longest: int
) -> set[tuple[str, ...]]:
    """The options in a multi-select cell, each as its parts between separators. () stands for a write-in."""
    parts = [key(part) for part in split_cell(text, separator)]
    chosen, start = set(), 0
    while start < len(parts):
        # Longest first: "Yes, often" is not "Yes" and a write-in.
        runs = (tuple(parts[start : start + length]) for length in range(longest, 0, -1))
        option = next((run for run in runs if run in options), ())
        chosen.add(option)
        start += max(len(option), 1)
    return chosen


def decode_options(column: Column, options: list[Variable]) -> dict[str, np.ndarray]:
    """For each option of one multi-select column, its value for each distinct cell."""
    separator = options[0].separator or ";"
    parts = {v.name: tuple(split_cell(v.codes[1][0], separator)) for v in options}
    known = set(parts.values()) - {()}
    longest = max(map(len, known), default=1)
    chosen = [chosen_options(text, separator, known, longest) for text in column.texts()]
    keys = column.value_keys()
    decoded = {}
    for variable in options:
        values = np.array([parts[variable.name] in cell for cell in chosen], float)
        values[column.blank] = 0
        if variable.missing:
            values[np.isin(keys, variable.missing)] = np.nan
        decoded[variable.name] = values
    return decoded
