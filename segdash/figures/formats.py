"""Numbers as text, the same on the page and in every deliverable."""

from collections.abc import Sequence
from math import floor, isfinite, isnan, log10

import numpy as np

# Python rounds a half to even; Excel, PowerPoint and SPSS round it away from zero, as this factor does.
HALF_UP = 1 + 1e-12


def percent(share: float, decimals: int = 0) -> str:
    return "–" if isnan(share) else f"{share * HALF_UP:.{decimals}%}"


def number(value: float) -> str:
    """About three significant digits, never in scientific notation."""
    if not isfinite(value):
        return "–"
    size = abs(value)
    decimals = 0 if size >= 100 or size == 0 else min(2 - floor(log10(size)), 6)
    return f"{value * HALF_UP:,.{decimals}f}"


def whole(value: float) -> str:
    return f"{value * HALF_UP:z,.0f}"


def level(value: float, is_share: bool) -> str:
    """A share as a percentage, and a mean as a number."""
    return percent(value) if is_share else number(value)


def row_texts(values: Sequence[float], is_share: bool) -> list[str]:
    """Figures that are read side by side, so with the same decimals. Whole numbers get none."""
    if is_share:
        return [percent(value) for value in values]
    known = [abs(value) for value in values if not isnan(value)]
    decimals = (
        0 if all(value == round(value) for value in known) else len(number(max(known)).partition(".")[2])
    )
    return ["–" if isnan(value) else f"{value * HALF_UP:z,.{decimals}f}" for value in values]


def p_text(p_value: float) -> str:
    return "–" if isnan(p_value) else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def effect_text(effect: float) -> str:
    return "–" if isnan(effect) else f"{effect:.2f}"


def round_ticks(low: float, high: float) -> list[float]:
    """Up to six round numbers within a range."""
    if high <= low:
        return [low]
    steps = 10 ** np.floor(np.log10((high - low) / 5)) * np.array([1, 2, 5, 10])
    step = steps[np.argmax(steps >= (high - low) / 5.5)]
    return (np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0).tolist()
