from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from segdash.analysis.banner import banner
from tests.analysis.known_segments import known_view
from tests.stats.reference import FROM_R, reference_frame


def rows_of(table, name):
    question = next(q for q in table.questions if q.crosstab.variable.name == name)
    return {row.measure.label.split(":")[0].split(" (")[0]: row for row in question.rows}


def only_row(table, name):
    (row,) = rows_of(table, name).values()
    return row


def share_p_value(a, b):
    counts = np.array([[a.sum(), (~a).sum()], [b.sum(), (~b).sum()]])
    result = stats.chi2_contingency(counts, correction=False)
    return stats.fisher_exact(counts).pvalue if result.expected_freq.min() < 5 else result.pvalue


def welch_p_value(a, b):
    return stats.ttest_ind(a, b, equal_var=False).pvalue


@pytest.mark.parametrize(
    ("name", "label", "column", "test"),
    [
        ("owner", None, lambda frame: frame.owner, share_p_value),
        ("absent", None, lambda frame: frame.absent, share_p_value),
        ("region", "E", lambda frame: frame.region.dropna() == "E", share_p_value),
        ("rating", "Top 2", lambda frame: frame.rating >= "good", share_p_value),
        ("rating", "Bottom 2", lambda frame: frame.rating <= "poor", share_p_value),
        ("rating", "Mean score", lambda frame: frame.rating.cat.codes + 1.0, welch_p_value),
        ("spend", "Mean", lambda frame: frame.spend.dropna(), welch_p_value),
    ],
)
def test_figures_marks_and_letters_agree_with_scipy(name, label, column, test):
    frame, labels = reference_frame()
    table = banner(known_view(frame, labels))
    row = rows_of(table, name)[label] if label else only_row(table, name)
    values = column(frame)
    segment = labels[values.index]
    groups = [values[segment == s] for s in range(1, 5)]
    means = np.array([values.mean(), *(group.mean() for group in groups)])
    p_values = np.array([test(values[segment == s], values[segment != s]) for s in range(1, 5)])

    assert row.values == pytest.approx(means)
    assert row.indices == pytest.approx(100 * means / means[0])
    assert row.p_values[1:] == pytest.approx(p_values)
    assert np.sign(row.marks[1:]).tolist() == (np.sign(means[1:] - means[0]) * (p_values < 0.05)).tolist()
    above = [(a, b) for a, b in permutations(range(4), 2) if means[a + 1] > means[b + 1]]
    letters = [
        "".join("ABCD"[b] for a, b in above if a == s and test(groups[a], groups[b]) < 0.05) for s in range(4)
    ]
    assert row.letters == ["", *letters]


def test_a_median_is_tested_by_mann_whitney():
    frame, labels = reference_frame()
    sides = [(frame.spend[labels == s].dropna(), frame.spend[labels != s].dropna()) for s in range(1, 5)]
    expected = [stats.mannwhitneyu(*pair, use_continuity=False).pvalue for pair in sides]
    assert rows_of(banner(known_view(frame, labels)), "spend")["Median"].p_values[1:] == pytest.approx(
        expected
    )


def test_weighted_figures_marks_and_letters_agree_with_r(monkeypatch):
    # The smallest segment's effective base is just under 30.
    monkeypatch.setattr("segdash.analysis.contrasts.UNTESTED_BASE", 20)
    table = banner(known_view(*reference_frame(), "weight"))
    owner, spend = only_row(table, "owner"), rows_of(table, "spend")
    found = {
        "owner_shares": owner.values,
        "spend_means": spend["Mean"].values,
        "spend_medians": spend["Median"].values,
        "owner_against_rest": owner.p_values,
        "absent_against_rest": only_row(table, "absent").p_values,
        "region_0_against_rest": rows_of(table, "region")["N"].p_values,
        "spend_against_rest": spend["Mean"].p_values,
    }
    for name, figures in found.items():
        assert figures[1:] == pytest.approx(FROM_R[name], rel=1e-5), name
    for name, row in (("owner", owner), ("spend", spend["Mean"])):
        differs = ["A" in row.letters[s] or "ABCD"[s - 1] in row.letters[1] for s in (2, 3, 4)]
        assert differs == [p_value < 0.05 for p_value in FROM_R[f"{name}_against_first"]]


def test_small_bases_are_flagged_and_tiny_ones_are_not_tested():
    labels = np.repeat([1, 2, 3, 4], [100, 99, 30, 29])
    table = banner(known_view(pd.DataFrame({"owner": labels > 2}), labels))
    row = only_row(table, "owner")
    assert table.questions[0].flags == ["", "", "*", "*", "**"]
    assert row.marks == [0, -2, -2, 2, 0]
    assert row.letters == ["", "", "", "AB", ""]


def test_the_basis_comes_last_and_has_no_marks():
    last = banner(known_view(*reference_frame())).questions[-1]
    assert (last.crosstab.variable.name, last.in_basis) == ("odd", True)
    assert last.rows[0].values[1:] == [1, 0, 1, 0]
    assert not any(last.rows[0].marks) and not any(last.rows[0].letters)


def test_a_scale_that_reaches_below_zero_has_no_index():
    frame, labels = reference_frame()
    rows = rows_of(banner(known_view(frame.assign(spend=frame.spend - 40), labels)), "spend")
    assert np.isnan(rows["Mean"].indices).all()


def test_search_sort_and_hide():
    random = np.random.default_rng(0)
    labels = np.repeat([1, 2], 300)
    gaps = {"noise": 0, "radio": 0.15, "web": 0.6, "dog": 0.3}
    frame = pd.DataFrame({name: random.random(600) < 0.2 + gap * (labels == 2) for name, gap in gaps.items()})
    table = banner(known_view(frame, labels, batteries={"Media used": ["radio", "web"]}))

    def names(**choice):
        return [question.crosstab.variable.name for question in table.select(**choice).questions]

    assert names(by_effect=True) == ["web", "radio", "dog", "noise", "odd"]
    assert names(significant_only=True) == ["radio", "web", "dog"]
    assert names(search="USED rad") == ["radio"]
    assert [(block.stem, len(block.questions)) for block in table.blocks][:2] == [
        (None, 1),
        ("Media used", 2),
    ]
