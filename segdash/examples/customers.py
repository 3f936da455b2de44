"""A simulated survey of a supermarket's customers, as a client might hand it over.

Six of its hundred candidate variables tell four segments apart. The other 94 have nothing to do with them.
"""

import numpy as np
import pandas as pd

from segdash.survey.codebook import Role
from segdash.survey.survey import Survey

RESPONDENTS = 1500
SHARES = (0.32, 0.27, 0.23, 0.18)
"""Bargain hunters, busy families, food lovers and top-up shoppers. Figures by segment follow this order."""
INFORMATIVE = ("attitude_4", "attitude_15", "bought_7", "channel", "spend", "visits")

AGREEMENT = ("Strongly disagree", "Disagree", "Neither", "Agree", "Strongly agree")
IMPORTANCE = ("Not important", "Slightly important", "Fairly important", "Very important", "Essential")
SATISFACTION = ("Very dissatisfied", "Dissatisfied", "Neither", "Satisfied", "Very satisfied")
# Name, question, answers (none for yes/no), and the items between semicolons.
BATTERIES = (
    (
        "attitude",
        "How far do you agree?",
        AGREEMENT,
        "I shop with a list; I like to chat with the staff; I notice the music in a shop; "
        "I compare prices before I buy; I stick to brands that I know; I read the labels; "
        "I dislike queuing; I plan my meals for the week; I often buy on impulse; I trust online reviews; "
        "I take my own bags; I prefer a quiet shop; I worry about wasting food; I keep my receipts; "
        "I love cooking from scratch; I ask friends for tips; I avoid shopping at weekends; "
        "I like seasonal displays; I always take the same route round the shop; I am happy to try samples",
    ),
    (
        "importance",
        "How important is this when you choose a supermarket?",
        IMPORTANCE,
        "Easy parking; Long opening hours; Wide aisles; A café; Friendly staff; Short queues; Clear signs; "
        "A cash machine; Clean toilets; A pharmacy; Recycling points; A petrol station; "
        "Support for charities; Easy returns; Good lighting; A bus stop nearby",
    ),
    (
        "satisfaction",
        "How satisfied are you with this at your usual branch?",
        SATISFACTION,
        "Cleanliness; Trolleys and baskets; Shelf labels; The checkouts; The bakery; The freezer aisle; "
        "The help desk; The car park; The temperature; Stock levels; The layout; Packaging",
    ),
    (
        "bought",
        "Which have you bought in the last month?",
        (),
        "Flowers; Pet food; Batteries; Greeting cards; Ice cream; Magazines; Children's lunchbox snacks; "
        "Light bulbs; Bottled water; Vitamins; Stationery; Socks; Barbecue coal; Lottery tickets; "
        "Houseplants; Candles; Chewing gum; Shoe polish",
    ),
    (
        "advertising",
        "Where have you seen our advertising?",
        (),
        "Television; Radio; Newspapers; Posters; Buses; Social media; Email; Leaflets; Cinema; Podcasts; "
        "Sports grounds; Search engines",
    ),
    (
        "service",
        "Which services have you ever used?",
        (),
        "Photo printing; Parcel lockers; Dry cleaning; Key cutting; Gift cards; Travel money; Car wash; "
        "Mobile top-up; Insurance; Coin exchange",
    ),
)
CHOICES = {
    "channel": ("Main shop", "Superstore; Online; Food hall; Local branch"),
    "payment": ("How do you usually pay?", "Debit card; Credit card; Phone; Cash"),
    "day": ("When do you prefer to shop?", "Morning; Lunchtime; Afternoon; Evening; No preference"),
    "contact": ("How should we contact you?", "Email; Text message; App; Post"),
    "checkout": ("Which checkout do you prefer?", "Staffed; Self-service; Scan as you shop"),
    "heard": ("How did you first hear of us?", "Passing by; Family; Friends; Advertising; Search; Other"),
}
CHANNELS = ((78, 6, 3, 13), (20, 72, 4, 4), (12, 8, 72, 8), (6, 5, 7, 82))
# Name: label, the mean in each segment or in all, and the standard deviation (none for a count).
NUMBERS = {
    "spend": ("Weekly spending on groceries (£)", (68, 135, 108, 44), 16),
    "visits": ("Shopping trips in the last month", (7, 4, 8, 16), None),
    "journey": ("Journey to the nearest branch (minutes)", (16,), 4.5),
    "tenure": ("Years as a customer", (11,), 3.2),
    "screen": ("Hours of television a week", (18,), 5),
    "cards": ("Loyalty cards held", (3,), None),
}


def customer_segments() -> np.ndarray:
    """Each customer's true segment, from 1."""
    return np.random.default_rng(2022).choice(len(SHARES), RESPONDENTS, p=SHARES) + 1


def customer_survey() -> Survey:
    random, segments = np.random.default_rng(94), customer_segments() - 1
    leanings = {
        "attitude_4": (1.5, 0.1, -1.1, -0.7),
        "attitude_15": (-0.2, -0.5, 1.7, -1.2),
        "bought_7": (-0.7, 1.1, -1.0, -1.6),
    }
    columns: dict[str, object] = {"id": [f"C{number:04}" for number in range(1, RESPONDENTS + 1)]}
    labels, batteries, kinds = {"id": "Customer"}, dict[str, list[str]](), {"id": "id"}

    def choose(answers: list[str], chances: np.ndarray, ordered: bool = False) -> pd.Categorical:
        ends = np.cumsum(chances, axis=-1) / np.sum(chances, axis=-1, keepdims=True)
        return pd.Categorical.from_codes((random.random((RESPONDENTS, 1)) > ends).sum(1), answers, ordered)

    for prefix, question, answers, items in BATTERIES:
        for number, item in enumerate(items.split("; "), start=1):
            name = f"{prefix}_{number}"
            usual = random.uniform(-0.4, 0.8) if answers else random.uniform(-1.1, 0.2)
            liking = random.normal(
                np.take(leanings[name], segments) if name in leanings else usual, 1, RESPONDENTS
            )
            if answers:
                skipped = random.random(RESPONDENTS) < 0.02
                codes = np.where(skipped, -1, np.digitize(liking, (-1.4, -0.5, 0.4, 1.3)))
                columns[name] = pd.Categorical.from_codes(codes, answers, ordered=True)
            else:
                columns[name] = (liking > 0).astype(int)
            labels[name] = f"{question} {item}"
            batteries.setdefault(question, []).append(name)
    for name, (labels[name], listed) in CHOICES.items():
        options = listed.split("; ")
        chances = (
            np.take(CHANNELS, segments, axis=0) if name == "channel" else 1 / np.arange(2, len(options) + 2)
        )
        columns[name] = choose(options, chances)
    for name, (labels[name], means, deviation) in NUMBERS.items():
        mean = np.take(means, segments, mode="clip")
        columns[name] = random.normal(mean, deviation).clip(1).round() if deviation else random.poisson(mean)
        kinds[name] = "metric" if deviation else "count"
    roles: dict[str, Role] = dict.fromkeys(list(columns)[1:], "basis")

    columns["age"] = random.normal(np.take((54, 39, 48, 33), segments), 11).clip(18, 88).round()
    households = np.take(((3, 5, 2, 1), (1, 2, 5, 9), (2, 7, 2, 1), (9, 4, 1, 1)), segments, axis=0)
    columns["household"] = choose(["One", "Two", "Three", "Four or more"], households, ordered=True)
    columns["region"] = choose(["North", "Midlands", "South", "West"], np.array((3, 2, 4, 1)))
    background = {"age": "Age (years)", "household": "People in the household", "region": "Region"}
    roles.update((name, "background") for name in background)
    return Survey.from_frame(
        pd.DataFrame(columns),
        labels=labels | background,
        batteries=batteries,
        roles=roles,
        kinds=kinds | {"age": "metric"},
    )
