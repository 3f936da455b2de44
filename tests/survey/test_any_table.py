"""Whatever a file holds, reading ends in a usable survey or in an InputError."""

import csv
import io

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from segdash.errors import InputError
from segdash.survey.account import findings, summary
from segdash.survey.advice import basis_warnings
from segdash.survey.overview import coding, distribution
from segdash.survey.waves import align
from tests.survey.tables import read

seeded = settings(
    max_examples=150, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
NAMES = "id,weight,Q1_1,Q1_2,Q1_3,Q1_4_TEXT,a___1,a___2,Q [a],Q [b],Q - x,Q - y,Q,gender,date,,a1,a2,a3"
CELLS = "||NA|N/A|0|1|2|-1|-99|99|9|1.5|1,5|1e308|-1e308|007|Yes|no|x|None|Don't know|Agree|Disagree|Neutral"
CELLS += "|a;b|b;a|b|a, b|1,2|18-24|65+|2024-01-01|Total|'=1|+|-|²|٣|Response|once a week|every 0 days|inf"
names = st.sampled_from(NAMES.split(",")) | st.text(max_size=5)
cells = st.sampled_from(CELLS.split("|")) | st.text(max_size=5) | st.floats().map(str)


@st.composite
def tables(draw):
    rows, columns = draw(st.integers(0, 12)), []
    pool = draw(st.lists(cells, min_size=1, max_size=5))
    for _ in range(draw(st.integers(1, 6))):
        pool = pool if draw(st.booleans()) else draw(st.lists(cells, min_size=1, max_size=5))
        columns.append([draw(names), *draw(st.lists(st.sampled_from(pool), min_size=rows, max_size=rows))])
    text = io.StringIO()
    csv.writer(text, delimiter=draw(st.sampled_from(",;\t"))).writerows(zip(*columns, strict=True))
    return text.getvalue().encode(errors="replace")


def check(folder, content):
    try:
        survey = read(folder, content)
    except InputError as error:
        assert len(str(error)) > 20
        return
    assert len(survey) > 0 and summary(survey)
    every = [variable.name for variable in survey.variables]
    assert len(set(every)) == len(every)
    aligned, mismatches = align(survey, survey.codebook, every)
    assert not any(mismatch.blocking for mismatch in mismatches)
    for variable in survey.variables:
        values = survey.values(variable.name)
        np.testing.assert_array_equal(aligned.values(variable.name), values)
        assert distribution(survey, variable).base == (~np.isnan(values)).sum()
        assert bool(coding(survey, variable)) == variable.categorical
        if variable.categorical:
            assert len(set(variable.answers)) == len(variable.answers)
            assert set(values[~np.isnan(values)]) <= set(range(len(variable.answers)))
    assert all(finding.text for finding in findings(survey))
    assert all(basis_warnings(survey, survey.proposed_basis()))
    assert survey.original(coded=True).frame.shape == (len(survey), len(survey.table.columns))


@seeded
@given(tables())
def test_any_table(tmp_path, content):
    check(tmp_path, content)


@seeded
@given(st.binary(max_size=60) | st.text(',;\t"\r\n a1é', max_size=40).map(str.encode))
def test_any_bytes(tmp_path, content):
    check(tmp_path, content)
