"""What is worth knowing before a basis is clustered."""

from collections.abc import Sequence

import numpy as np

from segdash.survey.survey import Survey

RESPONDENTS_PER_VARIABLE = 100
NEAR_DUPLICATE = 0.9
_SAMPLE_CELLS = 4_000_000


def basis_warnings(survey: Survey, names: Sequence[str]) -> list[str]:
    if not names:
        return []
    answered = np.zeros(len(survey), bool)
    for name in names:
        answered |= ~np.isnan(survey.values(name))
    rows = np.flatnonzero(answered & survey.included())
    warnings = []
    if len(rows) < RESPONDENTS_PER_VARIABLE * len(names):
        warnings.append(
            f"{len(rows):,} respondents for {len(names):,} basis variables is {len(rows) // len(names)} per "
            f"variable; about {RESPONDENTS_PER_VARIABLE} are advised. Fewer variables give more reliable "
            "segments."
        )
    pairs = _near_duplicates(survey, names, rows)
    for first, second, correlation in pairs[:5]:
        warnings.append(
            f"“{survey.variable(first).label}” and “{survey.variable(second).label}” nearly duplicate each "
            f"other (correlation {correlation:.2f}), so that topic counts twice. Consider keeping one."
        )
    if len(pairs) > 5:
        warnings.append(f"{len(pairs) - 5:,} more pairs of variables nearly duplicate each other.")
    return warnings


def _near_duplicates(survey: Survey, names: Sequence[str], rows: np.ndarray) -> list[tuple[str, str, float]]:
    """Pairs that correlate strongly among those who answered both, the strongest first."""
    names = [name for name in names if survey.variable(name).kind != "nominal"]
    if len(names) < 2 or len(rows) < 10:
        return []
    most = max(_SAMPLE_CELLS // len(names), 1000)
    if len(rows) > most:
        rows = np.random.default_rng(0).choice(rows, most, replace=False)
    values = np.column_stack([survey.scores(name)[rows] for name in names])
    present = (~np.isnan(values)).astype(float)
    values = np.nan_to_num(values - np.nansum(values, axis=0) / np.maximum(present.sum(axis=0), 1))
    both, sums = present.T @ present, values.T @ present
    spread = both * ((values**2).T @ present) - sums**2
    scale = np.sqrt(np.maximum(spread * spread.T, 0))
    usable = (both >= 10) & (spread > 1e-6) & (spread.T > 1e-6)
    correlation = np.divide(
        both * (values.T @ values) - sums * sums.T, scale, np.zeros_like(both), where=usable
    )
    found = np.argwhere(np.triu(np.abs(correlation) >= NEAR_DUPLICATE, 1))
    return sorted(((names[i], names[j], correlation[i, j]) for i, j in found), key=lambda pair: -abs(pair[2]))
