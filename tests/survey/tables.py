"""Small surveys for the reader's tests, and short ways to ask about them."""

import numpy as np
import pandas as pd

from segdash.survey.read import read_survey
from segdash.survey.survey import Survey

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def read(folder, content, name="survey.csv", **options):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_survey(path, **options)


def of(**columns):
    return Survey.from_frame(pd.DataFrame(columns))


def answers(survey, name):
    """Each respondent's answer as text or number, and None where it is missing."""
    listed = survey.variable(name).answers
    return [
        None if np.isnan(value) else listed[int(value)] if listed else value for value in survey.values(name)
    ]


def yes_of(survey, name):
    """How many said yes, and how many answered."""
    assert survey.variable(name).kind == "binary"
    values = survey.values(name)
    return int((values == 1).sum()), int((~np.isnan(values)).sum())


def simulated(respondents=120, seed=0):
    rng = np.random.default_rng(seed)
    keen = rng.random(respondents) < 0.5
    items = ["hiking", "spa", "golf", "museums", "cycling", "wine"]
    chances = np.where(keen[:, None] == (np.arange(6) % 2 == 0), 0.9, 0.1)
    return pd.DataFrame(
        {
            "id": [f"{number:04d}" for number in range(respondents)],
            "region": rng.choice(["Zürich", "Genève", "Nord, Ost"], respondents),
            "spend": rng.uniform(10, 3000, respondents).round(2),
            **{
                item: np.where(rng.random(respondents) < chances[:, i], "Yes", "No")
                for i, item in enumerate(items)
            },
            **{f"Q2_{number}": rng.choice(AGREEMENT, respondents) for number in (1, 2, 3)},
            "weight": rng.uniform(0.3, 3, respondents).round(3),
        }
    )


def assert_same_values(first, second):
    """By position, since a name may be spelled differently."""
    assert [(v.kind, v.role) for v in first.variables] == [(v.kind, v.role) for v in second.variables]
    for ours, theirs in zip(first.variables, second.variables, strict=True):
        np.testing.assert_array_equal(first.values(ours.name), second.values(theirs.name), ours.name)
