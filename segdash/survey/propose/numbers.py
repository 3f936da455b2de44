"""What a column of numbers is, and which of its numbers are codes for "no answer"."""

import numpy as np

from segdash.survey.cells import number_text
from segdash.survey.codebook import Kind
from segdash.survey.propose.words import COUNTED, UNORDERED

_NEGATIVE_CODES = {-1, -2, -3, -4, -5, -6, -7, -8, -9, -55, -66, -77, -88, -97, -98, -99}
_HIGH_CODES = [{10**digits - step for step in (1, 2, 3)} for digits in range(3, 10)]


def missing_codes(numbers: np.ndarray, counts: np.ndarray) -> list[str]:
    """Codes such as 99 or -1 that stand apart from the other values. `numbers` are distinct."""
    low = _low_codes(numbers, counts)
    rest = ~np.isin(numbers, low)
    return [number_text(code) for code in (*low, *_high_codes(numbers[rest], counts[rest]))]


def _low_codes(numbers: np.ndarray, counts: np.ndarray) -> list[float]:
    negative = numbers < 0
    if negative.all() or not negative.any():
        return []
    ordinary = numbers > -55
    lowest, highest = numbers[ordinary].min(), numbers.max()
    # -99, -999 or a panel's own code, far below everything else.
    far = numbers[~ordinary]
    apart = len(far) <= 3 and (far == far.round()).all() and lowest > -20
    known = all(code in _NEGATIVE_CODES or set(f"{-code:.0f}"[:-1]) == {"9"} for code in far[:4])
    codes = far.tolist() if apart and (known or counts[~ordinary].min(initial=2) > 1) else []
    if len(far) > len(codes):
        return [
            code for code in (-999.0, -9999.0) if code == numbers.min() and np.sort(numbers)[1] > code / 2
        ]
    near = numbers[negative & ordinary]
    if not 0 < len(near) <= 4 or not set(near) <= _NEGATIVE_CODES:
        return codes
    if lowest == -1 and highest == 1:  # 1/-1, a three-point scale, or 0/1 with a rare refusal
        rare = counts[numbers == -1].sum() < 0.1 * counts[(numbers == 0) | (numbers == 1)].min()
        return [*codes, -1.0] if rare and 0 in numbers else codes
    unbroken = len(near) == -lowest
    if unbroken and (lowest == -highest or (0 in numbers and lowest < -1 and highest <= 1 - 2 * lowest)):
        return codes  # a scale around zero
    return codes + near.tolist()


def _high_codes(numbers: np.ndarray, counts: np.ndarray) -> list[float]:
    top = numbers.max(initial=0)
    for family in (*_HIGH_CODES, {97, 98, 99}, {66, 77, 88, 97, 98, 99}, {8, 9}):
        if top not in family:
            continue
        coded = np.isin(numbers, list(family))
        rest = numbers[~coded]
        if not len(rest):
            return []
        highest, first = rest.max(), numbers[coded].min()
        if top < 10:
            whole = (rest == rest.round()).all() and len(rest) == highest - rest.min() + 1 > 1 >= rest.min()
            # The thin tail of a count (0, 1, 2, 3, 8) is no code.
            thin = counts[coded].sum() <= max(2, counts[numbers == highest][0] // 4)
            tail = thin and (top == 8 or (rest.min() == 0 and highest > 1))
            apart = whole and first - highest > 1 and not tail
        elif len(family) > 3:
            apart = highest <= 30
        else:
            apart = highest < 0.6 * first or (
                top % 10 == 9 and highest <= 0.93 * first and counts[coded].sum() > 2
            )
        if apart:
            return numbers[coded].tolist()
    return []


def numeric_kind(numbers: np.ndarray, counts: np.ndarray, words: str, shared: bool) -> Kind:
    """`words` are the variable's name and label; `shared` says that its neighbours have the same values."""
    if not len(numbers) or (numbers != numbers.round()).any():
        return "metric"
    low, high = numbers.min(), numbers.max()
    if not shared and UNORDERED.search(words) and len(words.split()) <= 4 and len(numbers) <= 60:
        return "nominal"
    shares = counts / counts.sum()
    mean = shares @ numbers
    skew = shares @ (numbers - mean) ** 3 / max(shares @ (numbers - mean) ** 2, 1e-12) ** 1.5
    short = high - low <= 10 and -5 <= low <= high <= 11
    if low >= 0 and COUNTED.search(words) and not (shared and short and low > 0):
        return "count"
    thin_tail = shares[numbers.argmax()] < 0.02 and skew > 0.5
    if short:
        return "count" if low == 0 and thin_tail and high > 3 else "ordinal"
    return "count" if 0 <= low <= 1 and thin_tail and high <= 100 else "metric"
