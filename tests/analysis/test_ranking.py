import numpy as np
import pandas as pd

from segdash.analysis.ranking import ranking
from tests.analysis.known_segments import known_view


def test_variables_of_any_kind_are_ranked_by_how_much_they_separate():
    random = np.random.default_rng(0)
    labels = np.repeat([1, 2], 500)
    frame = pd.DataFrame(
        {
            "noise": random.normal(size=1000),
            "constant": pd.Categorical(["a"] * 1000, ["a", "b"]),
            "owner": random.random(1000) < 0.3 * labels,
            "spend": random.normal(2 * labels),
        }
    )
    ranked = ranking(known_view(frame, labels, roles={"constant": "background"}))
    assert [entry.crosstab.variable.name for entry in ranked.background] == ["spend", "owner", "noise"]
    assert [(entry.crosstab.effect, entry.marks) for entry in ranked.basis] == [(1, (1, 2))]
