import numpy as np
import pandas as pd
import pytest
from scipy import stats

from segdash.analysis.crosstabs import background_crosstabs, crosstab, crosstabs
from segdash.errors import InputError
from segdash.survey.codebook import Derivation, Variable
from segdash.survey.read import read_survey
from segdash.survey.survey import Survey
from tests.analysis.known_segments import known_study, known_view, study_of
from tests.stats.reference import FROM_R, reference_frame, reference_survey

# Table 3 of Dolnicar and Leisch (2000): percentages of segments of 3,440, 739 and 1,186 respondents.
PAPER = {
    "prior vacations": (True, 2.602e-10, [[12.22, 7.99, 16.71], [9.69, 6.10, 10.04], [78.10, 85.91, 73.25]]),
    "intention to revisit": (
        True,
        0.003413,
        [[32.49, 35.51, 28.44], [35.87, 32.93, 37.44], [16.58, 19.59, 15.96], [15.06, 11.97, 18.17]],
    ),
    "sources of information": (
        False,
        5.736e-10,
        [
            *([33.52, 34.91, 29.76], [19.71, 17.32, 18.21], [9.74, 6.50, 16.61], [4.39, 4.60, 4.81]),
            *([22.50, 26.93, 21.59], [7.03, 6.50, 6.32], [3.11, 3.25, 2.70]),
        ],
    ),
}


def from_counts(counts, ordered=False):
    counts = np.asarray(counts)
    answers, segments = (np.repeat(side.ravel(), counts.ravel()) for side in np.indices(counts.shape))
    column = pd.Categorical.from_codes(
        answers, [f"answer {at}" for at in range(len(counts))], ordered=ordered
    )
    return crosstab(Survey.from_frame(pd.DataFrame({"q": column})), segments + 1, "q")


@pytest.mark.parametrize("name", PAPER)
def test_the_papers_p_values_are_reproduced(name):
    ordered, expected, percentages = PAPER[name]
    counts = np.rint(np.array(percentages) / 100 * [3440, 739, 1186]).astype(int)
    assert from_counts(counts, ordered).p_value == pytest.approx(expected, rel=2e-4, abs=0)


@pytest.mark.parametrize("name", ["region", "owner", "rare", "absent", "rating", "spend"])
def test_weighted_tests_agree_with_r(name):
    survey, labels = reference_survey()
    assert crosstab(survey, labels, name, "weight").p_value == pytest.approx(FROM_R[name][0], rel=1e-5)


def test_the_weighted_rank_test_of_two_segments_agrees_with_r():
    survey, labels = reference_survey()
    found = crosstab(survey, 1 + (labels > 2), "spend", "weight").p_value
    assert found == pytest.approx(FROM_R["spend_halves"][0], rel=1e-5)


def test_the_weighted_references_on_a_real_survey(shared):
    survey = read_survey(shared / "surveys/studies/hdv2003.csv")
    religion = pd.factorize(survey.text("relig"))[0] + 1
    assert crosstab(survey, religion, "cinema", "poids").p_value == pytest.approx(8.464639948e-05, rel=1e-6)
    assert crosstab(survey, religion, "freres.soeurs", "poids").p_value == pytest.approx(
        0.005879495403, rel=1e-6
    )


def test_rescaling_the_weights_changes_nothing():
    frame, labels = reference_frame()
    first, second = (
        background_crosstabs(known_view(frame.assign(weight=frame.weight * scale), labels, "weight"))
        for scale in (1, 1234.5)
    )
    assert [table.p_value for table in first] == [table.p_value for table in second]


@pytest.mark.parametrize("nested", [True, False])
@pytest.mark.parametrize("k", [2, 3, 4])
def test_every_cut_agrees_with_scipy_on_the_respondents(k, nested):
    frame, labels = reference_frame()
    labels[::17] = 0
    view = known_study(frame, labels, nested=nested).view(k)
    tables = {table.variable.name: table for table in background_crosstabs(view)}
    frame = frame.assign(segment=view.labels()).query("segment > 0")

    spend = [group.dropna() for _, group in frame.groupby("segment").spend]
    assert tables["spend"].p_value == pytest.approx(stats.kruskal(*spend).pvalue)
    assert tables["spend"].effect ** 2 == pytest.approx(
        stats.kruskal(*spend).statistic / (frame.spend.count() - 1)
    )
    assert tables["spend"].medians == pytest.approx([frame.spend.median(), *map(np.median, spend)])
    assert tables["spend"].means[1:] == pytest.approx([*map(np.mean, spend)])
    assert tables["spend"].respondents[1:].tolist() == [*map(len, spend)]
    ratings = [group.cat.codes for _, group in frame.groupby("segment").rating]
    assert tables["rating"].p_value == pytest.approx(stats.kruskal(*ratings).pvalue)
    counts = pd.crosstab(frame.region, frame.segment).to_numpy()
    assert tables["region"].p_value == pytest.approx(stats.chi2_contingency(counts, correction=False).pvalue)
    assert tables["region"].effect == pytest.approx(stats.contingency.association(counts))
    assert tables["region"].shares[:, 1:] == pytest.approx(counts / counts.sum(axis=0))


def test_an_uneven_cut_in_the_analysts_order_matches_its_labels():
    frame, labels = reference_frame()
    study = known_study(frame, labels, "weight")
    choice = study.view(3).segmentation
    view = study.view(
        choice.model_copy(update={"styles": choice.styles.model_copy(update={"order": (3, 1, 2)})})
    )
    for table in background_crosstabs(view):
        alone = crosstab(study.survey, view.labels(), table.variable.name, "weight")
        assert table.p_value == pytest.approx(alone.p_value)
        np.testing.assert_allclose(table.shares, alone.shares)
        np.testing.assert_allclose(table.quantiles, alone.quantiles)


def test_moving_the_cut_reads_no_respondents(monkeypatch):
    study = known_study(*reference_frame())
    views = [study.view(k) for k in (2, 3, 4)]
    crosstabs(views[0])
    monkeypatch.setattr(study.survey, "values", None)
    assert [len(crosstabs(view)[0].respondents) for view in views] == [3, 4, 5]


def test_the_basis_and_its_relatives_get_no_test_and_do_not_count_for_holm():
    frame, labels = reference_frame()
    survey = Survey.from_frame(frame[["rating", "owner", "region"]])

    def box(name, step):
        derived = Derivation(step=step, sources=("rating",), boxes=2)
        return Variable(name=name, kind="binary", answers=("No", "Yes"), derived=derived)

    variables = (*survey.variables, box("top", "top"), box("bottom", "bottom"))
    survey = survey.with_codebook(survey.codebook.but(variables=variables))
    tables = {t.variable.name: t for t in crosstabs(study_of(survey, labels, basis=["top"]).view(4))}
    assert {name for name, table in tables.items() if np.isnan(table.p_value)} == {"top", "bottom", "rating"}
    assert tables["owner"].p_holm == pytest.approx(2 * tables["owner"].p_value)


def test_sparse_tables_get_exact_tests():
    small = from_counts([[7, 1], [2, 6]])
    assert (small.test, small.p_value) == (
        "Fisher's exact",
        pytest.approx(stats.fisher_exact([[7, 1], [2, 6]])[1]),
    )
    # R's fisher.test gives 0.1024.
    wider = from_counts([[5, 1, 1], [1, 4, 2], [1, 1, 4]])
    assert wider.test == "Fisher's exact by Monte Carlo"
    assert wider.p_value == pytest.approx(0.1024, abs=0.006)


@pytest.mark.parametrize("weight", [None, "weight"])
def test_constant_unanswered_and_one_sided_variables_get_no_p_value(weight):
    frame, labels = reference_frame()
    labels[:20] = 0
    awkward = {
        "same": pd.Categorical(["a"] * 600, ["a", "b"]),
        "level": 2.5,
        "blank": frame.spend.where(labels == 0),
        "routed": frame.spend.where(labels == 2),
        "routed_region": frame.region.where(labels == 2),
    }
    frame = frame[["weight"]].assign(**awkward)
    kinds = {"level": "metric", "blank": "metric", "same": "nominal"}
    survey = Survey.from_frame(frame, kinds={"weight": "metric", **kinds})
    for name in awkward:
        table = crosstab(survey, labels, name, weight)
        assert np.isnan(table.p_value) and table.test == ""


@pytest.mark.parametrize("name", ["region", "rating", "spend"])
@pytest.mark.parametrize("weight", [None, "weight"])
def test_an_empty_segment_changes_no_test(name, weight):
    survey, labels = reference_survey()
    with_gap = crosstab(survey, labels + (labels > 2), name, weight)
    assert with_gap.respondents[3] == 0
    assert with_gap.p_value == pytest.approx(crosstab(survey, labels, name, weight).p_value)


@pytest.mark.parametrize("labels", [[1, 2], np.zeros(600), np.full(600, -1), np.full(600, 1.5), ["a"] * 600])
def test_bad_labels_are_refused(labels):
    with pytest.raises(InputError, match=r"(?i)label"):
        crosstab(reference_survey()[0], labels, "spend")


@pytest.mark.parametrize("ordered", [False, True])
def test_weighted_tests_keep_their_level_with_a_tiny_segment(ordered):
    random = np.random.default_rng(0)
    labels = np.repeat([1, 2, 3], [300, 150, 8])
    codes = random.choice(4, (400, len(labels)), p=[0.5, 0.48, 0.01, 0.01])
    frame = pd.DataFrame(
        {f"q{at}": pd.Categorical.from_codes(row, list("abcd"), ordered) for at, row in enumerate(codes)}
    )
    view = known_view(frame.assign(weight=random.lognormal(0, 0.5, len(labels))), labels, "weight")
    p_values = np.array([table.p_value for table in background_crosstabs(view)])
    assert len(p_values) == 400
    assert np.mean(p_values < 0.01) <= 0.02


def test_none_of_these_is_not_tested_where_its_question_is_the_basis():
    frame, labels = reference_frame()
    frame = pd.DataFrame({"Car": frame.owner, "Other": frame.absent, "None": ~frame.owner & ~frame.absent})
    survey = Survey.from_frame(
        frame, batteries={"Owned": list(frame)}, roles=dict.fromkeys(frame, "background")
    )
    tables = background_crosstabs(study_of(survey, labels, basis=["Car"]).view(4))
    assert {table.variable.name: table.circular for table in tables} == {"Other": False, "None": True}
