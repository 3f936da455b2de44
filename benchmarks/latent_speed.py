"""Latent classes and the tree-based methods against VarSelLCM, StepMix and the R packages."""

import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import segdash
from benchmarks.common import argument_parser, print_table, run_r, seconds, shared_folder, survey_items
from benchmarks.garbage_files import DESIGNS, PEER_METHODS, peers, stored_case
from segdash.examples.guests import ACTIVITIES, guest_frame

BCLUST_THERE = 1.4
"""Seconds for the script below on the machine that timed the R packages."""
BCLUST = """
once <- function() system.time(bclust(items, 5, iter.base = 50, base.centers = 20, hclust.method = "ward.D2",
                                      verbose = FALSE))[["user.self"]]
cat(median(suppressWarnings(replicate({repeats}, once()))))
"""
STEPMIX_STARTS = 10


def cpu_seconds(work: Callable[[], object]) -> float:
    """Over all threads."""
    start = time.process_time()
    work()
    return time.process_time() - start


def against_r(files: int, scale: float) -> Iterator[list[object]]:
    for method, peer in reversed(PEER_METHODS.items()):
        theirs, selects = peers().cpu_seconds[peer], method == "latent-class"
        for design, title in DESIGNS.items():
            names = [name for name in theirs.index if name.startswith(design)][
                : files * (3 if selects else 1)
            ]
            cases = map(stored_case, names)
            fits = [partial(segdash.fit, c.survey(), list(c.frame), method, 4, select=selects) for c in cases]
            if fits:
                fits[0]()
                own, estimate = statistics.median(map(cpu_seconds, fits)), theirs[names].median() * scale
                yield [method, title, len(names), own, estimate, estimate / own]


def stepmix_cases(quick: bool) -> Iterator[tuple[str, pd.DataFrame, int]]:
    yield "Mixed, 9 / 9", stored_case("i9_n9_01").frame, 4
    if not quick:
        yield "Guests example", guest_frame()[list(ACTIVITIES)], 5
        yield "vacation.csv", pd.DataFrame(survey_items("vacation")).add_prefix("v"), 6
        ratings = pd.read_csv(shared_folder() / "surveys" / "studies" / "bfi.csv").filter(regex=r"^[AC]\d$")
        yield "bfi.csv, 1,000 × 10 ratings", ratings[:1000].astype("category"), 3


def against_stepmix(quick: bool) -> Iterator[list[object]]:
    from stepmix import StepMix
    from stepmix.utils import get_mixed_descriptor

    for title, frame, k in stepmix_cases(quick):
        nominal = list(frame.select_dtypes("category"))
        binary = [name for name in frame if name not in nominal and frame[name].nunique() == 2]
        metric = [name for name in frame if name not in nominal + binary]
        coded = frame.assign(**{name: frame[name].cat.codes.replace(-1, np.nan) for name in nominal})
        gaps = "_nan" if coded.isna().any(axis=None) else ""
        kinds = {f"binary{gaps}": binary, f"categorical{gaps}": nominal, f"gaussian_diag{gaps}": metric}
        data, measurement = get_mixed_descriptor(
            coded, **{kind: names for kind, names in kinds.items() if names}
        )
        starts = 2 if quick else STEPMIX_STARTS
        peer = StepMix(k, measurement=measurement, n_init=starts, random_state=0, verbose=0, progress_bar=0)
        with warnings.catch_warnings(action="ignore"):
            theirs = cpu_seconds(partial(peer.fit, data))
        fit = partial(segdash.fit, segdash.Survey.from_frame(frame), list(frame), "latent-class", k)
        likelihoods = fit().log_likelihood(k), peer.score(data) * len(frame)
        own = statistics.median(cpu_seconds(fit) for _ in range(3))
        yield [
            title,
            k,
            own,
            theirs,
            theirs / own,
            theirs / starts / own,
            *(f"{value:,.2f}" for value in likelihoods),
        ]


def nonvoters(quick: bool) -> list[object]:
    survey = segdash.read_survey(shared_folder() / "surveys" / "studies" / "538_nonvoters.csv")
    basis = [v.name for v in survey.variables if v.name.startswith("Q") and v.analysable]
    levels = range(2, 4 if quick else 11)
    fit = partial(segdash.fit, survey, basis, "latent-class", levels, select=True, weight="weight")
    return [f"{len(survey):,} × {len(basis)}", f"2 to {levels[-1]}", seconds(fit, 1, False), cpu_seconds(fit)]


def main() -> None:
    quick = argument_parser(__doc__).parse_args().quick
    items = guest_frame()[list(ACTIVITIES)].to_numpy()
    here = run_r(BCLUST.format(repeats=1 if quick else 5), "e1071", items=items)
    with threadpool_limits(1):
        if here:
            scale = here[0] / BCLUST_THERE
            title = f"Median CPU seconds at k = 4. R's are an estimate: its recorded times × {scale:.2f}"
            header = ["Method", "Design", "Files", "segdash", "R, estimated", "Ratio"]
            print_table(title, header, against_r(1 if quick else 7, scale))
        else:
            print("Without R's e1071 the R packages' times cannot be scaled to this machine.")
        title = f"CPU seconds without selection. StepMix has {2 if quick else STEPMIX_STARTS} starts"
        header = [
            "Data",
            "k",
            "segdash",
            "StepMix",
            "Ratio",
            "Ratio to one start",
            "Log-likelihood",
            "StepMix's",
        ]
        print_table(title, header, against_stepmix(quick))
    header = ["Size", "k", "Seconds", "CPU seconds"]
    print_table("538_nonvoters.csv, weighted, with selection and boxes", header, [nonvoters(quick)])


if __name__ == "__main__":
    main()
