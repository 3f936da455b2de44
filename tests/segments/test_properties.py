"""What must hold for any survey."""

import os
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import segdash
from segdash.analysis.study import Study
from segdash.segments.storage import load_solution, save_solution

seeded = settings(max_examples=12, deadline=None, derandomize=True, database=None)
METHODS = ["bagged", "bagged-published", "kmeans", "latent-class"]


@st.composite
def frames(draw):
    """Yes/no items, perhaps with a rating, a number and a category, some answers missing, and a weight."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = draw(st.integers(20, 150))
    columns = {f"item{at}": rng.integers(0, 2, rows).astype(float) for at in range(draw(st.integers(3, 7)))}
    if draw(st.booleans()):
        columns["rating"] = pd.Categorical(rng.integers(1, 6, rows), ordered=True)
        columns["spend"] = rng.lognormal(3, 1, rows)
        columns["region"] = pd.Categorical(rng.choice(["North", "South", "East"], rows))
    frame = pd.DataFrame(columns)
    frame = frame.mask(rng.random(frame.shape) < draw(st.sampled_from([0, 0.15])))
    return frame.assign(weight=rng.uniform(0.3, 3, rows))


def fitted(frame, method):
    survey = segdash.Survey.from_frame(frame)
    basis = [name for name in frame if name != "weight"]
    return Study(survey, segdash.fit(survey, basis, method, range(2, 5), weight="weight", replicates=16))


@seeded
@given(frames(), st.sampled_from(METHODS[:2]))
def test_cuts_nest_and_sizes_add_up(frame, method):
    study = fitted(frame, method)
    for k in study.solution.levels[1:]:
        view = study.view(k)
        pairs = set(zip(view.labels(), study.solution.labels(k - 1), strict=True)) - {(0, 0)}
        assert len(pairs) == k
        assert [segment.respondents for segment in view.segments] == np.bincount(view.labels())[1:].tolist()
        assert sum(segment.respondents for segment in view.segments) + study.unassigned == len(frame)
        assert sum(segment.share for segment in view.segments) == pytest.approx(1)
        assert sum(segment.centres for segment in view.segments) == study.view(1).segments[0].centres
        assert len({segment.name for segment in view.segments}) == k


@seeded
@given(frames(), st.sampled_from(METHODS), st.floats(1e-3, 1e6), st.integers(2, 5))
def test_column_order_weight_scale_and_threads_change_nothing(frame, method, scale, threads):
    with patch.dict(os.environ, SEGDASH_THREADS="1"):
        first = fitted(frame, method).solution
    with patch.dict(os.environ, SEGDASH_THREADS=str(threads)):
        second = fitted(frame.assign(weight=frame.weight * scale)[frame.columns[::-1]], method).solution
    assert np.array_equal(first.fitted.placement.labels, second.fitted.placement.labels)


@seeded
@given(frame=frames(), method=st.sampled_from(METHODS))
def test_what_is_saved_loads_equal(tmp_path_factory, frame, method):
    study, path = fitted(frame, method), tmp_path_factory.mktemp("saved") / "solution"
    save_solution(study.solution, path)
    loaded = Study(study.survey, load_solution(path))
    assert loaded.solution.recipe == study.solution.recipe
    assert loaded.view(2).segments == study.view(2).segments
    assert np.array_equal(loaded.profiles.boxes, study.profiles.boxes, equal_nan=True)
    assert np.array_equal(loaded.solution.place(study.survey).labels(2), study.solution.labels(2))
