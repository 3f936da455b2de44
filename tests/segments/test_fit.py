import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import segdash
from segdash import InputError, Survey
from segdash.segments.methods import METHODS
from segdash.segments.segmentation import Segmentation, merge, read_cut, split
from segdash.segments.storage import load_model, load_solution, save_model, save_solution
from tests.segments.samples import ITEMS, three_types


@pytest.fixture(scope="module")
def survey():
    return Survey.from_frame(three_types()[0])


@pytest.fixture(scope="module")
def solution(survey):
    return segdash.fit(survey, basis=ITEMS)


def test_the_default_finds_planted_types_and_numbers_them_from_one(solution):
    labels = solution.labels(3)
    assert set(labels) == {1, 2, 3}
    assert adjusted_rand_score(three_types()[1], labels) > 0.85


def test_the_larger_part_of_a_split_keeps_its_number(solution):
    assert solution.levels[-1] >= 20
    for k in solution.levels[:-1]:
        before, after = solution.labels(k), solution.labels(k + 1)
        moved = before != after
        assert set(after[moved]) == {k + 1}
        (source,) = set(before[moved])
        assert moved.sum() <= (after == source).sum()


def test_a_split_and_a_merge_leave_the_other_segments_alone(solution):
    cut = solution.cut(3)
    branch = next(one for one in cut if one in solution.cut(4) and solution.branches[one].children)
    uneven = split(solution, cut, branch)
    assert set(uneven) != set(solution.cut(4))
    assert set(cut) - set(uneven) == {branch}
    assert np.array_equal(solution.labels(uneven) > 2, solution.members(branch))
    assert set(merge(solution, uneven, uneven[-1])) == set(cut)
    assert set(read_cut(solution, Segmentation(branches=uneven).address)) == set(uneven)


@pytest.mark.parametrize("address", ["b1", "b1.1.2", "b0.1", "b1.999", "99", "five", ""])
def test_branches_that_miss_or_repeat_respondents_are_no_cut(solution, address):
    with pytest.raises(InputError):
        read_cut(solution, address)


@pytest.mark.parametrize("method", METHODS)
def test_a_stored_solution_loads_equal_and_places_its_respondents_again(survey, method, tmp_path):
    fitted = segdash.fit(survey, [*ITEMS, "age", "region"], method, range(2, 4), replicates=20)
    save_solution(fitted, tmp_path / "solution")
    save_model(tmp_path / "model", fitted, Segmentation(branches=fitted.cut(3)))
    loaded, model = load_solution(tmp_path / "solution"), load_model(tmp_path / "model")[0]
    assert loaded.recipe == fitted.recipe
    assert np.array_equal(loaded.fitted.boxes, fitted.fitted.boxes, equal_nan=True)
    assert len(model.labels(3)) == 0
    for k in (2, 3):
        assert np.array_equal(loaded.labels(k), fitted.labels(k))
        assert np.array_equal(model.place(survey).labels(k), fitted.labels(k))


@pytest.mark.parametrize("content", [b"", b"id,segment\n1,2\n", b"PK\x03\x04 cut short"])
def test_a_file_that_is_no_model_is_named(content, tmp_path):
    (tmp_path / "wave.model").write_bytes(content)
    with pytest.raises(InputError, match=r"wave\.model is not a segdash model"):
        load_model(tmp_path / "wave.model")


def test_partial_answers_are_placed_and_no_answers_are_not():
    frame, truth = three_types()
    frame = frame.astype(dict.fromkeys(ITEMS, float))
    frame.loc[:4, ITEMS] = np.nan
    frame.loc[5:60, ["hiking", "spa"]] = np.nan
    labels = segdash.fit(Survey.from_frame(frame), ITEMS).labels(3)
    assert np.flatnonzero(labels == 0).tolist() == [0, 1, 2, 3, 4]
    assert adjusted_rand_score(truth[5:61], labels[5:61]) > 0.6


def test_a_respondent_without_a_weight_gets_a_segment_but_shapes_none():
    frame, _ = three_types()
    frame["weight"] = np.random.default_rng(0).uniform(0.5, 2, len(frame))
    frame.loc[:9, "weight"] = [0] * 4 + [-1] * 3 + [np.nan] * 3
    labels = segdash.fit(Survey.from_frame(frame), ITEMS, weight="weight").labels(4)
    without = segdash.fit(Survey.from_frame(frame[10:]), ITEMS, weight="weight").labels(4)
    assert (labels[:10] > 0).all()
    assert np.array_equal(labels[10:], without)


@pytest.mark.parametrize("method", ["bagged", "bagged-published"])
@pytest.mark.parametrize(("rows", "items"), [(400, 4), (12, 6), (400, 1)])
def test_few_patterns_or_respondents_give_as_many_segments_as_there_can_be(method, rows, items):
    frame = three_types()[0][:rows].assign(always=1)
    solution = segdash.fit(Survey.from_frame(frame), [*ITEMS[:items], "always"], method)
    deepest = solution.levels[-1]
    assert 2 <= deepest <= len(frame[ITEMS[:items]].drop_duplicates())
    assert set(solution.labels(deepest)) == set(range(1, deepest + 1))
    with pytest.raises(InputError, match=f"1 to {deepest} segments"):
        solution.labels(deepest + 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"basis": []}, "nothing to segment on"),
        ({"basis": ["hikng"]}, "hiking"),
        ({"method": "ward"}, "no method"),
        ({"segments": 0}, "segments"),
        ({"centres": 1}, "centres"),
        ({"colour": "red"}, "colour"),
        ({"select": True}, "latent-class"),
        ({"basis": ["age"], "weight": "age"}, "is the weight"),
    ],
)
def test_a_bad_request_is_explained(survey, arguments, message):
    with pytest.raises(InputError, match=message):
        segdash.fit(survey, **{"basis": ITEMS, **arguments})


def test_identical_or_too_few_respondents_are_explained():
    with pytest.raises(InputError, match="same answers"):
        segdash.fit(Survey.from_frame(pd.DataFrame({"a": [1] * 30, "b": [0] * 30})), ["a", "b"])
    with pytest.raises(InputError, match="Only 2 of 2"):
        segdash.fit(Survey.from_frame(pd.DataFrame({"a": [1, 0], "b": [0, 1]})), ["a", "b"])


@pytest.mark.parametrize("method", METHODS)
def test_a_thorough_refit_finds_the_segments_of_the_run_without_boxes(survey, method):
    shares = []
    run = segdash.fit(survey, ITEMS, method, 3, replicates=20, progress=lambda done, _: shares.append(done))
    assert shares == sorted(shares)
    answers = run.answers(survey).take(run.labels(3) > 0)
    again = run.refit(answers, run.recipe.seed, thorough=True)
    assert again.boxes is None
    assert np.array_equal(again.placement.labels, run.fitted.placement.labels[:, run.labels(3) > 0])


def test_a_tree_for_each_of_too_many_variables_is_refused():
    frame = pd.DataFrame(np.eye(4, 5001, dtype=bool)).rename(columns="item{}".format)
    with pytest.raises(InputError, match=r"5,001 variables.*at most 5,000"):
        segdash.fit(Survey.from_frame(frame), list(frame), "tree-pam")
