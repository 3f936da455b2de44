"""Simulated yes/no surveys whose true segments are known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

SIX_TYPES = ("HHLL", "LLHH", "LHHL", "HLLH", "LHLH", "HLHL")
UNEQUAL_SIZES = (1000, 300, 700, 3000, 500, 500)

# Invented to fit the five segments that Dolnicar and Leisch (2000) describe, and their Table 1.
GUEST_SIZES = (1293, 739, 475, 711, 2147)
GUEST_PROFILES = (
    np.array(
        [
            [62, 88, 5, 88, 95, 18, 92, 85, 88, 93, 55, 4],
            [30, 88, 75, 72, 96, 20, 78, 92, 78, 78, 45, 68],
            [15, 35, 6, 50, 80, 5, 30, 85, 35, 15, 6, 10],
            [8, 25, 4, 45, 95, 70, 55, 75, 85, 90, 55, 5],
            [20, 55, 2, 83, 93, 10, 85, 74, 62, 80, 43, 3],
        ]
    )
    / 100
)


@dataclass(frozen=True)
class Planted:
    items: np.ndarray
    """float64 (respondents, items) of 0 and 1."""
    labels: np.ndarray
    """int (respondents,): the true segment, from 1."""
    profiles: np.ndarray
    """(segments, items): the chance of a yes."""


def plant(profiles: np.ndarray, sizes: Sequence[int], random: np.random.Generator) -> Planted:
    """Respondents in random order, who answer each item independently within their segment."""
    segments = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    items = np.empty((len(segments), profiles.shape[1]))
    for item, chances in enumerate(profiles.T):
        items[:, item] = random.random(len(segments)) < chances[segments]
    return Planted(items, segments + 1, profiles)


def six_types(seed: int, sizes: Sequence[int] = (1000,) * 6, agreement: float = 0.8) -> Planted:
    """Twelve items in four blocks of three, on each of which a type is high or low."""
    high = np.array([[block == "H" for block in blocks] for blocks in SIX_TYPES]).repeat(3, axis=1)
    return plant(np.where(high, agreement, 1 - agreement), sizes, np.random.default_rng(seed))


def guest_types(seed: int) -> Planted:
    return plant(GUEST_PROFILES, GUEST_SIZES, np.random.default_rng(seed))


def random_profiles(
    seed: int,
    respondents: int = 3000,
    items: int = 24,
    shares: Sequence[float] = (0.36, 0.26, 0.2, 0.14, 0.04),
) -> Planted:
    """Segments with profiles drawn at random. By default the last is a niche."""
    random = np.random.default_rng(seed)
    profiles = 0.7 * random.beta(0.9, 1.3, (len(shares), items)) + 0.3 * random.beta(2, 3, items)
    ends = np.rint(np.cumsum(shares) / sum(shares) * respondents).astype(int)
    return plant(profiles, np.diff(ends, prepend=0).tolist(), random)


DESIGNS: dict[str, Callable[[int], Planted]] = {
    "Six types, equal sizes": six_types,
    "Six types, unequal sizes": lambda seed: six_types(seed, UNEQUAL_SIZES),
    "Six types, unequal, agreement 0.7": lambda seed: six_types(seed, UNEQUAL_SIZES, 0.7),
    "Five guest types": guest_types,
    "Five random profiles with a 4% niche": random_profiles,
}
