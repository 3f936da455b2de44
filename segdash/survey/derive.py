"""Computes the values of prepared variables from their sources."""

from collections.abc import Callable

import numpy as np

from segdash.survey.cells import key
from segdash.survey.codebook import Variable

Source = tuple[Variable, np.ndarray]


def recode(values: np.ndarray, per_answer: object) -> np.ndarray:
    """Answer indices replaced by one number per answer; missing stays missing."""
    lookup = np.append(np.asarray(per_answer, float), np.nan)
    return lookup[np.where(np.isnan(values), -1, values).astype(np.intp)]


def scored(variable: Variable, values: np.ndarray) -> np.ndarray:
    return recode(values, variable.scores) if variable.categorical else values


def derive(variable: Variable, source: Callable[[str], Source]) -> np.ndarray:
    how = variable.derived
    assert how is not None
    first, values = source(how.sources[0])
    positions = np.arange(len(first.answers))
    match how.step:
        case "top":
            return recode(values, positions >= len(positions) - how.boxes)
        case "bottom":
            return recode(values, positions < how.boxes)
        case "reverse" | "merge":
            lookup = {code: index for index, codes in enumerate(variable.codes) for code in codes}
            return recode(values, [lookup.get(key(answer), np.nan) for answer in first.answers])
        case "band":
            numbers = scored(first, values)
            return np.where(np.isnan(numbers), np.nan, np.digitize(numbers, how.edges))
        case "mention":
            mentioned = np.full(len(values), np.nan)
            for other, cells in map(source, how.sources):
                hits = [key(answer) in variable.codes[1] for answer in other.answers]
                mentioned = np.fmax(mentioned, recode(cells, hits))
            return mentioned
        case "straight":
            low, high, answered = np.full(len(values), np.nan), np.full(len(values), np.nan), 0
            for name in how.sources:
                numbers = scored(*source(name))
                low, high, answered = (
                    np.fmin(low, numbers),
                    np.fmax(high, numbers),
                    answered + ~np.isnan(numbers),
                )
            # Two or three equal ratings are no sign of anything.
            return ((low == high) & (answered >= max(3, len(how.sources) // 2))).astype(float)
    raise ValueError(how.step)


def respondent_means(names: tuple[str, ...], source: Callable[[str], Source]) -> np.ndarray:
    total, answered = np.zeros(1), np.zeros(1)
    for name in names:
        numbers = scored(*source(name))
        total, answered = total + np.nan_to_num(numbers), answered + ~np.isnan(numbers)
    return total / np.where(answered > 0, answered, np.nan)
