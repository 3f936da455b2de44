"""Bagged clustering beside R's e1071 and flexclust, and beside loops over scikit-learn and faiss."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from numba import njit
from threadpoolctl import threadpool_limits

import segdash
from benchmarks.common import argument_parser, print_table, run_r, seconds, survey_items, yes_no_answers
from segdash.cluster.bagged.effort import published_effort
from segdash.cluster.bagged.fit import fit_bagged, fit_published
from segdash.cluster.bagged.replicates import SETTLED, run_replicates
from segdash.cluster.bagged.votes import cast_ballots
from segdash.cluster.draws import streams
from segdash.cluster.lanes import LANES, fill, multiply_add, store
from segdash.cluster.options import Options
from segdash.cluster.runs import base_runs
from segdash.cluster.space import fit_space
from segdash.cluster.threads import map_threads, thread_count
from segdash.examples.guests import ACTIVITIES, guest_frame
from segdash.examples.planted import guest_types, random_profiles
from segdash.stats.agreement import adjusted_rand

REPLICATES, CENTRES = 50, 20
OPTIONS = Options(tuple(range(1, 25)))
E1071 = """cat(system.time(suppressWarnings(bclust(
    x, 5, iter.base = {}, base.centers = 20, hclust.method = "ward.D2", verbose = FALSE
)))[["elapsed"]])"""
FLEXCLUST = """cat(system.time(bclust(
    x, 5, base.iter = {}, base.k = 20, hclust.method = "ward.D2", verbose = FALSE, method = "hardcl"
))[["elapsed"]])"""


def r_seconds(script: str, package: str, items: np.ndarray, replicates: int) -> float | None:
    printed = run_r(script.format(replicates), package, x=items)
    return printed[0] * REPLICATES / replicates if printed else None


def sklearn_run(sample: np.ndarray, seed: int) -> float:
    from sklearn.cluster import KMeans

    return KMeans(CENTRES, n_init=1, random_state=seed).fit(sample).inertia_


def faiss_run(sample: np.ndarray, seed: int) -> float:
    import faiss

    limits = {"min_points_per_centroid": 1, "max_points_per_centroid": len(sample)}
    return faiss.Kmeans(sample.shape[1], CENTRES, seed=seed, **limits).train(sample)


def loop_seconds(run: Callable[[np.ndarray, int], float], items: np.ndarray, replicates: int) -> float:
    """The base runs alone, the quicker way: on the library's own threads, or with a run to each thread."""
    items = items.astype(np.float32)

    def replicate(seed: int) -> float:
        return run(items[np.random.default_rng(seed).integers(len(items), size=len(items))], seed)

    def share(seeds: np.ndarray) -> None:
        with threadpool_limits(1, "openmp"):
            for seed in seeds.tolist():
                replicate(seed)

    replicate(0)
    own_threads = seconds(lambda: [replicate(seed) for seed in range(replicates)], 1, False)
    with threadpool_limits(1):
        shares = np.array_split(np.arange(replicates), thread_count())
        side_by_side = seconds(lambda: map_threads(share, shares), 1, False)
    return min(own_threads, side_by_side) * REPLICATES / replicates


def shape(items: np.ndarray) -> str:
    return "{:,} × {}".format(*items.shape)


def ratio(peer: float | None, own: float) -> float | None:
    return peer and peer / own


def published_row(items: np.ndarray, replicates: int) -> list[object]:
    own = seconds(partial(fit_published, yes_no_answers(items), OPTIONS), 5)
    e1071 = r_seconds(E1071, "e1071", items, replicates)
    loops = [loop_seconds(run, items, replicates) for run in (sklearn_run, faiss_run)]
    return [shape(items), own, e1071, *loops, ratio(e1071, own), min(loops) / own]


def error_row(items: np.ndarray, runs: int) -> list[object]:
    """Both cluster the same bootstrap samples."""
    own, peer = [], []
    for seed in range(runs):
        sample = items[np.random.default_rng(seed).integers(len(items), size=len(items))]
        points = fit_space(yes_no_answers(sample))[1]
        rows, start = np.arange(len(points)), streams(1, seed)
        run = base_runs(points.features, points.gaps, rows, points.weights, 0, CENTRES, 0, SETTLED, start)
        own.append(sample.var(0).sum() * len(sample) - run.explained[0])
        peer.append(sklearn_run(sample, seed))
    return [shape(items), runs, np.mean(own), np.mean(peer), f"{np.mean(own) / np.mean(peer) - 1:+.2%}"]


@njit(nogil=True)
def multiply_adds(rounds: int, result: np.ndarray) -> None:
    """Nothing but independent multiply-adds in registers."""
    a, b, c, d, half = fill(2), fill(3), fill(4), fill(5), fill(0.5)
    for _ in range(rounds):
        a, b = multiply_add(a, half, half), multiply_add(b, half, half)
        c, d = multiply_add(c, half, half), multiply_add(d, half, half)
    store(result, (0,), multiply_add(a, b, multiply_add(c, d, half)))


def limit_rows(shapes: list[np.ndarray], rounds: int) -> Iterator[list[object]]:
    results = np.empty((thread_count(), LANES), np.float32)
    limit = 4 * rounds * results.size / seconds(lambda: map_threads(partial(multiply_adds, rounds), results))
    for items in shapes:
        answers = yes_no_answers(items)
        points = fit_space(answers)[1]
        effort = published_effort(points, OPTIONS)
        replicates = partial(run_replicates, points, answers.weights, effort, OPTIONS, lambda done: None)
        runs, per_row = replicates(), CENTRES * items.shape[1]
        votes = partial(cast_ballots, points, runs.centres, np.zeros(runs.held.shape, int), 1)
        rates = (runs.work.sum() / seconds(replicates), REPLICATES * len(points) / seconds(votes))
        yield [shape(items), 2e-9 * limit, *(f"{rate * per_row / limit:.0%}" for rate in rates)]


def lvq_row(items: np.ndarray, replicates: int) -> list[object]:
    own = seconds(partial(fit_published, yes_no_answers(items), Options(OPTIONS.levels, base="lvq")))
    peer = r_seconds(FLEXCLUST, "flexclust", items, replicates)
    return [shape(items), own, peer, ratio(peer, own)]


def large_row(respondents: int) -> list[object]:
    """Through the public interface, in a process of its own, so that the peak of memory is this fit's."""
    planted = random_profiles(0, respondents, 30)
    frame, truth = pd.DataFrame(planted.items.astype(np.int8)).add_prefix("item"), planted.labels
    del planted
    survey = segdash.Survey.from_frame(frame)

    def cuts(seed: int) -> list[np.ndarray]:
        solution = segdash.fit(survey, basis=list(frame), seed=seed)
        return [solution.labels(k) for k in range(3, 9)]

    start = time.perf_counter()
    first = cuts(0)
    elapsed = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    reruns = [adjusted_rand(*pair) for pair in zip(first, cuts(1), strict=True)]
    return [
        f"{respondents:,} × 30",
        elapsed,
        peak / 1e9,
        np.mean(reruns),
        min(reruns),
        adjusted_rand(first[2], truth),
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--full", action="store_true", help="run all 50 replicates of the slow peers")
    arguments = parser.parse_args()
    quick = arguments.quick
    shapes = [guest_types(0).items, random_profiles(0, 3000, 27).items, random_profiles(0, 50_000, 40).items]
    shapes = [items[:500] for items in shapes] if quick else shapes
    every, few = (2, 2) if quick else (REPLICATES, REPLICATES if arguments.full else 10)
    counts = list(zip(shapes, (every, every, few), strict=True))

    print(f"{thread_count()} threads. At {shape(shapes[2])}, and in flexclust, peers run {few} replicates,")
    print("and their times are scaled up to 50.")
    print_table(
        "Seconds for the published form (B = 50, K = 20, Ward); the loops cover the base runs only",
        (
            "Data",
            "segdash",
            "e1071",
            "scikit-learn",
            "faiss",
            "Faster than e1071",
            "Faster than the better loop",
        ),
        (published_row(*case) for case in counts),
    )
    print_table(
        "Mean sum of squared errors of a base run",
        ("Data", "Runs", "segdash", "scikit-learn", "Difference"),
        (error_row(*case) for case in counts),
    )
    print_table(
        "Multiply-adds of distances per second, as a share of the processor's limit",
        ("Data", "Limit, GFLOP/s", "Base runs, with sampling, starts and updates", "Placing respondents"),
        limit_rows(shapes, 10**5 if quick else 5 * 10**7),
    )
    guests = guest_frame()[list(ACTIVITIES)].to_numpy(float)[: len(shapes[0])]
    own = seconds(partial(fit_bagged, yes_no_answers(guests), OPTIONS))
    peer = r_seconds(E1071, "e1071", guests, every)
    print_table(
        "Seconds for the default form on the example",
        ("Data", "segdash", "e1071 with 50 replicates", "Faster"),
        [[shape(guests), own, peer, ratio(peer, own)]],
    )
    print_table(
        "Seconds for the published form with LVQ",
        ("Data", "segdash", "flexclust's hardcl", "Faster"),
        (lvq_row(items, few) for items in (shapes[0], survey_items("vacation"))),
    )
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        print_table(
            "The default form on large planted data; reruns over 3 to 8 segments",
            ("Data", "Seconds", "Peak GB", "Rerun ARI, mean", "Rerun ARI, least", "ARI with the truth"),
            [pool.submit(large_row, 2000 if quick else 1_000_000).result()],
        )


if __name__ == "__main__":
    main()
