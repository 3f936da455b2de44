"""A simulated guest survey after Dolnicar and Leisch (2000), whose own data are not public.

The activities have the shares of the paper's Table 1. The background follows its Table 4 by segment, with
the spread of its Table 2.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from segdash.examples.planted import GUEST_PROFILES, GUEST_SIZES
from segdash.survey.survey import Survey

QUESTION = "What did you do on this holiday?"
ACTIVITIES = {
    "cycling": ("Cycling", 30),
    "swimming": ("Swimming", 62),
    "spa": ("Going to a spa", 14),
    "hiking": ("Hiking", 75),
    "walks": ("Going for walks", 93),
    "organised_excursions": ("Organised excursions", 21),
    "excursions": ("Excursions", 77),
    "relaxing": ("Relaxing", 80),
    "shopping": ("Shopping", 71),
    "sightseeing": ("Sightseeing", 78),
    "museums": ("Museums", 45),
    "health": ("Using health facilities", 13),
}
SHARPNESS = 2.3
"""Multiplies the log-odds of the planted profiles, which overlap too much to make a clear first example."""


class Amount(NamedTuple):
    label: str
    medians: tuple[float, ...]
    quartile_ratio: float
    decimals: int


class Choice(NamedTuple):
    label: str
    ordered: bool
    percentages: dict[str, tuple[float, ...]]


MEDIAN_AGES = (45, 53, 53, 55, 48)
AMOUNTS = {
    "spending": Amount("Daily spending per person (€)", (47.76, 68.01, 52.4, 56.02, 52.43), 74.6 / 37.2, 2),
    "income": Amount("Monthly disposable income (€)", (2326, 2381, 1901, 2180, 2267), 3069.7 / 1547.9, 0),
    "stay": Amount("Length of stay (days)", (12, 10, 8, 7, 9), 1.85, 0),
}
CHOICES = {
    "revisit": Choice(
        "Intention to revisit Austria",
        True,
        {
            "Definitely": (30.58, 35.51, 32.06, 26.03, 33.65),
            "Probably": (36.82, 32.93, 27.39, 44.13, 35.29),
            "Probably not": (17.71, 19.59, 14.65, 16.83, 15.91),
            "Definitely not": (14.90, 11.97, 25.90, 13.01, 15.15),
        },
    ),
    "recommend": Choice(
        "Intention to recommend Austria",
        True,
        {
            "1 Definitely": (70.67, 72.32, 66.03, 70.85, 67.35),
            "2": (23.58, 22.25, 23.84, 22.96, 25.78),
            "3": (4.73, 4.88, 7.81, 4.79, 5.28),
            "4": (0.70, 0.41, 1.69, 1.13, 1.21),
            "5": (0.23, 0.00, 0.42, 0.14, 0.09),
            "6 Definitely not": (0.08, 0.14, 0.21, 0.14, 0.28),
        },
    ),
    "prior_holidays": Choice(
        "Earlier holidays in Austria",
        True,
        {
            "Never": (13.93, 7.99, 6.53, 23.52, 11.18),
            "Once": (11.69, 6.10, 4.84, 13.52, 8.48),
            "Twice or more": (74.38, 85.91, 88.63, 62.96, 80.34),
        },
    ),
    "information": Choice(
        "Main source of information",
        False,
        {
            "No information needed": (30.70, 34.91, 44.21, 20.11, 35.21),
            "Brochures": (19.26, 17.32, 12.21, 22.22, 19.98),
            "Travel agent": (11.29, 6.50, 8.42, 22.08, 8.80),
            "Media ads": (4.72, 4.60, 4.42, 5.06, 4.19),
            "Friends and relatives": (23.12, 26.93, 22.95, 20.68, 22.12),
            "Local tourism bureau": (6.96, 6.50, 5.47, 6.89, 7.08),
            "Internet": (3.94, 3.25, 2.32, 2.95, 2.61),
        },
    ),
}


def guest_segments() -> np.ndarray:
    """Each guest's true segment: 1 active, 2 health, 3 hanging around, 4 on tour, 5 sightseers."""
    return np.random.default_rng(1997).permutation(np.repeat(np.arange(1, 6), GUEST_SIZES))


def guest_frame() -> pd.DataFrame:
    from scipy.special import logit, ndtri

    random, segments = np.random.default_rng(2000), guest_segments() - 1
    count = len(segments)

    def quantiles() -> np.ndarray:
        """Evenly spread within each segment, so that its medians and shares come out as printed."""
        spread = np.empty(count)
        for segment, size in enumerate(GUEST_SIZES):
            spread[segments == segment] = (random.permutation(size) + 0.5) / size
        return spread

    frame = pd.DataFrame({"id": [f"G{number:04}" for number in range(1, count + 1)]})
    for (name, (_, share)), chances in zip(ACTIVITIES.items(), GUEST_PROFILES.T, strict=True):
        liking = SHARPNESS * logit(chances)[segments] + logit(quantiles())
        frame[name] = (liking > np.quantile(liking, 1 - share / 100)).astype(int)
    # Ages are triangular about the median, which keeps all but a few guests adult.
    place = 2 * quantiles() - 1
    ages = np.take(MEDIAN_AGES, segments) + 34 * np.sign(place) * (1 - np.sqrt(1 - np.abs(place)))
    frame["age"] = np.rint(np.maximum(ages, 18)).astype(int)
    for name, amount in AMOUNTS.items():
        values = np.take(amount.medians, segments) * amount.quartile_ratio ** (ndtri(quantiles()) / 1.349)
        frame[name] = values.round(amount.decimals).astype(float if amount.decimals else int)
    for name, choice in CHOICES.items():
        ends = np.cumsum(list(choice.percentages.values()), axis=0)
        codes = (quantiles() > (ends / ends[-1])[:, segments]).sum(0)
        frame[name] = pd.Categorical.from_codes(codes, list(choice.percentages), choice.ordered)
    return frame


def guest_survey() -> Survey:
    labels = {name: f"{QUESTION} {item}" for name, (item, _) in ACTIVITIES.items()}
    labels |= {"id": "Guest", "age": "Age (years)"}
    labels |= {name: amount.label for name, amount in AMOUNTS.items()}
    labels |= {name: choice.label for name, choice in CHOICES.items()}
    return Survey.from_frame(
        guest_frame(),
        labels=labels,
        batteries={QUESTION: ACTIVITIES},
        kinds={"id": "id"} | dict.fromkeys(("age", *AMOUNTS), "metric"),
    )
