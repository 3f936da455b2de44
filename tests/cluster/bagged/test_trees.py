import numpy as np
import pytest
from scipy.cluster import hierarchy

from segdash.cluster.bagged.agglomerative import merge_centres, top_splits
from segdash.cluster.bagged.bisect import WIDEST, bisections
from segdash.cluster.bagged.divisive import Division
from segdash.cluster.bagged.numbering import settle
from segdash.cluster.bagged.panel import PATTERNS, Panel, draw_panel
from segdash.cluster.bagged.splits import Splits, ancestors
from segdash.cluster.bagged.votes import Ballots, follow
from segdash.cluster.space import fit_space
from segdash.stats.agreement import adjusted_rand
from tests.cluster.bagged.samples import yes_no


@pytest.mark.parametrize("linkage", ["ward", "average", "complete"])
@pytest.mark.parametrize("count", [2, 64, 333])
def test_cuts_and_heights_are_those_of_scipy(linkage, count):
    centres = np.random.default_rng(count).normal(size=(count, 5)).astype(np.float32)
    peer, splits = hierarchy.linkage(centres, linkage), top_splits(merge_centres(centres, linkage), 12)
    assert len(splits) == min(count, 12)
    assert splits.heights == pytest.approx(np.append(peer[::-1, 2], 0)[:12], rel=1e-5)
    for k, holders in enumerate(ancestors(splits.parents), 1):
        assert adjusted_rand(holders[splits.leaf_of] + 1, hierarchy.fcluster(peer, k, "maxclust")) == 1


def divide(centres, held, leaves):
    """With a panel in which each centre is one respondent's only choice."""
    panel = Panel(np.arange(len(centres))[:, None], held)
    return Division(centres - centres.mean(0), held, 2 * centres.var(0), panel).grow(leaves)


def best_split(centres, variance):
    return next(bisections(centres - centres.mean(0), np.ones(len(centres)), variance, 1)).leaving + 1


def test_equal_centres_are_never_parted():
    centres = np.tile(np.array([[0, 0], [1, 0], [5, 5]], np.float32), (70, 1))
    divided = divide(centres, np.ones(210), 10)
    for splits in (top_splits(merge_centres(centres, "ward"), 10), divided):
        assert len(splits) == 3
        assert adjusted_rand(splits.leaf_of + 1, np.tile([1, 2, 3], 70)) == 1


def test_divisive_heights_are_the_weighted_variance_left():
    random = np.random.default_rng(0)
    centres, held = random.normal(size=(300, 4)), random.uniform(1, 9, 300)
    splits = divide(centres, held, 6)
    for height, holders in zip(splits.heights, ancestors(splits.parents), strict=True):
        parts = [holders[splits.leaf_of] == leaf for leaf in set(holders)]
        squares = [held[p] @ ((centres[p] - np.average(centres[p], 0, held[p])) ** 2).sum(1) for p in parts]
        assert height == pytest.approx(sum(squares) / held.sum())


def test_a_split_on_shared_answers_beats_a_wider_one_on_a_single_axis():
    random = np.random.default_rng(0)
    shared, alone = random.choice([-1, 1], (2, 500))
    centres = np.column_stack([alone, *[0.48 * shared] * 4]) + random.normal(0, 0.05, (500, 5))
    assert adjusted_rand(best_split(centres, 0.5), shared + 2) == 1


def test_a_niche_is_found_among_many_axes():
    random = np.random.default_rng(0)
    niche = np.arange(600) < 30
    centres = random.normal(size=(600, 4 * WIDEST)) + np.outer(niche, random.normal(size=4 * WIDEST))
    assert adjusted_rand(best_split(centres, 1), niche + 1) == 1


def test_a_sampled_panel_gives_a_common_pattern_its_share():
    items = np.random.default_rng(0).integers(2, size=(3 * PATTERNS, 20))
    items[::2] = 0
    points = fit_space(yes_no(items))[1]
    centres = np.array([[points.features[0], np.zeros(20)]])
    panel = draw_panel(points, centres, np.ones((1, 2), bool))
    assert panel.weights.sum() == PATTERNS
    assert panel.divide(np.array([1, -1]))[1].weights.sum() / PATTERNS == pytest.approx(0.5, abs=0.02)


def ballots(votes, nearest):
    return Ballots(np.array(votes, np.int32).T.copy(), np.array(nearest))


def test_votes_are_followed_from_the_root_and_the_nearest_centre_settles_ties():
    # Leaf 0 has most votes of the first pattern, but leaves 1 and 2 have more together.
    cast, parents = ballots([[8, 5, 7], [10, 6, 4], [10, 4, 6]], [0, 0, 1]), np.array([0, 0, 1])
    labels, support = follow(cast, parents, True)
    assert labels.T.tolist() == [[1, 2, 3], [1, 1, 1], [1, 2, 3]]
    assert support.T.tolist() == [[20, 12, 7], [20, 10, 10], [20, 10, 6]]
    assert follow(cast, parents, False)[0][-1].tolist() == [1, 1, 2]


@pytest.mark.parametrize("empty", range(4))
def test_a_leaf_without_respondents_joins_its_neighbour(empty):
    splits = Splits(np.arange(4), np.array([0, 0, 1, 0]), np.array([9.0, 5, 2, 1]))
    centres, neighbours = np.array([[0.0], [10], [12], [1]]), [3, 2, 1, 0]
    others = [leaf for leaf in range(4) if leaf != empty]
    settled, cast = settle(
        splits, ballots(np.eye(4)[others], others), centres, np.array([1.0, 2, 4]), True, 4
    )
    assert settled.leaf_of[empty] == settled.leaf_of[neighbours[empty]]
    assert settled.heights.tolist() == ([9, 5, 1] if empty in (0, 3) else [9, 2, 1])
    labels = follow(cast, settled.parents, True)[0]
    assert sorted(labels[-1]) == [1, 2, 3]
    assert labels[:, 2].tolist() == [1, 1, 1]


def test_a_tree_grown_in_two_steps_is_the_tree_grown_in_one():
    centres, held = np.random.default_rng(0).normal(size=(200, 4)), np.ones(200)
    division = Division(
        centres - centres.mean(0), held, 2 * centres.var(0), Panel(np.arange(200)[:, None], held)
    )
    for leaves in (3, 9):
        stepwise, at_once = division.grow(leaves), divide(centres, held, leaves)
        assert len(stepwise) == leaves
        assert np.array_equal(stepwise.leaf_of, at_once.leaf_of)
        assert np.array_equal(stepwise.heights, at_once.heights)
