from dataclasses import dataclass

import numpy as np

from segdash.cluster import flat
from segdash.cluster.answers import Answers
from segdash.cluster.fitted import Placement
from segdash.cluster.options import Options
from segdash.progress import silent


def numbers(values):
    values = np.array(values, float).reshape(len(values), -1)
    return Answers(values, ("metric",) * values.shape[1], ((),) * values.shape[1], np.ones(len(values)))


@dataclass(frozen=True)
class Thresholds:
    """Two and three segments on the first variable, called by the given names."""

    names: tuple

    def place(self, answers):
        bands = [np.digitize(answers.values[:, 0], cuts) for cuts in ([5], [5, 15])]
        return Placement(np.array([np.take(n, b) for n, b in zip(self.names, bands, strict=True)], np.uint8))


def fit(answers, names=((1, 2), (1, 2, 3))):
    def refit(rows, rng):
        shuffled = Thresholds((rng.permutation(2) + 1, rng.permutation(3) + 1))
        return shuffled.place(answers.take(rows)).labels

    model = Thresholds(names)
    return flat.flat_fit(model, (2, 3), answers, Options((2, 3)), refit, silent, model.place(answers))


def three_groups(times=1):
    centres = np.repeat([0, 10, 20], np.array([400, 150, 350]) * times)
    return numbers(centres + np.random.default_rng(0).normal(size=len(centres)))


def test_numbers_follow_the_partitions_and_new_respondents_get_the_same():
    for names in [((1, 2), (1, 2, 3)), ((2, 1), (3, 1, 2))]:
        placed = fit(three_groups(), names).model.place(numbers([0, 10, 20]))
        # The larger part of a split keeps its number, though it is no longer the largest segment.
        assert placed.labels.tolist() == [[2, 1, 1], [2, 3, 1]]


def test_boxes_show_the_sampling_error_of_each_segments_mean():
    boxes = fit(three_groups()).boxes[1, :, 0]
    np.testing.assert_allclose(boxes[:, 2], [20, 0, 10], atol=0.2)
    np.testing.assert_allclose(boxes[:, 4] - boxes[:, 0], 3.29 / np.sqrt([350, 400, 150]), rtol=0.45)


def test_boxes_from_smaller_resamples_are_rescaled(monkeypatch):
    monkeypatch.setattr(flat, "LARGEST_RESAMPLE", 500)
    boxes = fit(three_groups(10)).boxes[1, :, 0]
    np.testing.assert_allclose(boxes[:, 4] - boxes[:, 0], 3.29 / np.sqrt([3500, 4000, 1500]), rtol=0.45)


def test_levels_stop_at_the_number_of_answer_patterns():
    answers = numbers([[0, 1], [0, 1], [np.nan, 1], [np.nan, 1], [1, 1]])
    assert flat.holdable_levels(answers, (2, 3, 4)) == (2, 3)
    assert flat.holdable_levels(answers, (6,)) == (3,)
