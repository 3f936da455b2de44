"""Plain k-means and LVQ: for each number of segments, the best of several starts."""

from dataclasses import dataclass, replace

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.draws import streams
from segdash.cluster.fitted import Fitted, Placement
from segdash.cluster.flat import flat_fit
from segdash.cluster.kmeans import lloyd
from segdash.cluster.lanes import LANES
from segdash.cluster.nearest import distance_terms, nearest_centres, to_blocks
from segdash.cluster.options import Options
from segdash.cluster.runs import MOST_PASSES, whole_runs
from segdash.cluster.space import Points, Space, fit_space
from segdash.cluster.threads import Report, map_reporting, saying
from segdash.progress import Progress, portion, silent

STARTS, REFIT_STARTS, BOX_STARTS = 20, 10, 3
LARGEST_SEARCH = 20_000
"""Beyond this many patterns the starts run on a sample, and only the best one goes on with all."""
PRESENTATIONS_PER_CENTRE = 2000


@dataclass(frozen=True)
class Prototypes:
    space: Space
    centres: tuple[np.ndarray, ...]
    """Per level, float64 (segments, axes)."""

    def place(self, answers: Answers) -> Placement:
        return self.placement(self.space.points(answers))

    def placement(self, points: Points) -> Placement:
        blocks = to_blocks(points.features, np.arange(len(points)))
        labels = [_nearest(points, blocks, centres) + 1 for centres in self.centres]
        return Placement(points.per_respondent(np.array(labels, np.uint8)))


def fit_kmeans(answers: Answers, options: Options, progress: Progress = silent) -> Fitted:
    return _fit(answers, replace(options, base="kmeans"), progress)


def fit_lvq(answers: Answers, options: Options, progress: Progress = silent) -> Fitted:
    return _fit(answers, replace(options, base="lvq"), progress)


def _fit(answers: Answers, options: Options, progress: Progress) -> Fitted:
    space, points = fit_space(answers)
    starts = options.replicates or (REFIT_STARTS if options.quick else STARTS)
    counts = tuple(k for k in options.levels if k <= len(points)) or (len(points),)
    found = _search(points, counts, starts, options, portion(progress, 0, 0.4))
    # Missing answers can leave fewer distinct points than patterns, and so fewer centres than were asked for.
    centres = tuple(best for k, best in zip(counts, found, strict=True) if len(best) == k) or (found[0],)
    model, levels = Prototypes(space, centres), tuple(map(len, centres))

    def refit(rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
        sample, seed = space.points(answers.take(rows)), int(random.integers(2**63))
        if not len(sample):
            return np.zeros((len(levels), len(rows)), np.uint8)
        again = _search(sample, levels, min(starts, BOX_STARTS), replace(options, seed=seed), silent)
        return Prototypes(space, tuple(again)).placement(sample).labels

    return flat_fit(
        model, levels, answers, options, refit, portion(progress, 0.4, 1), model.placement(points)
    )


def _search(
    points: Points, levels: tuple[int, ...], starts: int, options: Options, progress: Progress
) -> list[np.ndarray]:
    """Per level, the best centres found, each of which is somebody's nearest."""
    features, gaps, rows, weights = points.features, points.gaps, np.arange(len(points)), points.weights
    blocks = to_blocks(features, rows)
    searched = rows
    if len(rows) > LARGEST_SEARCH:
        searched = np.sort(
            np.random.default_rng(options.seed).choice(len(rows), LARGEST_SEARCH, replace=False)
        )

    def best_centres(k: int, report: Report) -> np.ndarray:
        presentations = PRESENTATIONS_PER_CENTRE * k if options.base == "lvq" else 0
        seeds = streams(starts, options.seed, k)
        runs = whole_runs(features, gaps, searched, weights[searched], k, presentations, seeds, report)
        best = np.lexsort((-runs.explained, (runs.held == 0).sum(1)))[0]
        centres = runs.centres[best][runs.held[best] > 0]
        if len(searched) < len(rows):
            lloyd(features, gaps, rows, weights, blocks, centres, 1 if presentations else MOST_PASSES, 1e-4)
        return centres[np.bincount(_nearest(points, blocks, centres), minlength=len(centres)) > 0]

    return map_reporting(best_centres, levels, saying(progress, "Trying random starts"))


def _nearest(points: Points, blocks: np.ndarray, centres: np.ndarray) -> np.ndarray:
    found = np.empty((2, len(blocks) * LANES), np.float32)
    nearest_centres(blocks, distance_terms(np.array(centres), points.gaps), found)
    return found[1, : len(points)].astype(np.uint8)
