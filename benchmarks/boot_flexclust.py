"""New-sample stability of k-means, beside flexclust's bootFlexclust with the same settings, on one core."""

import os

import numpy as np

from benchmarks.common import SURVEYS, argument_parser, print_table, run_r, seconds
from benchmarks.studies import EXAMPLE, battery, study_of
from segdash.analysis.validation.report import Effort
from segdash.analysis.validation.sample import Sample
from segdash.analysis.validation.trials import Trials
from segdash.cluster.plain import REFIT_STARTS

LEVELS = range(2, 9)
SCRIPT = """
set.seed(1)
took <- system.time(found <- bootFlexclust(
  x, k = {first}:{last}, nboot = {pairs}, nrep = {starts}, FUN = cclust, method = "kmeans",
  multicore = FALSE, verbose = FALSE))
cat(took[["elapsed"]], found@rand)
"""


def compare(name: str, pairs: int, timed: bool) -> list[object]:
    items = battery(name)
    sample = Sample(study_of(items, "kmeans", segments=LEVELS), everyone=True)
    effort = Effort(pairs=pairs, respondents=len(items), replicates=REFIT_STARTS)

    def stability() -> np.ndarray:
        return np.array([trial.stability for trial in Trials(sample).run("data", effort)])

    ours = stability()
    script = SCRIPT.format(first=LEVELS[0], last=LEVELS[-1], pairs=pairs, starts=REFIT_STARTS)
    printed = run_r(script, "flexclust", x=items)
    if printed is None:
        raise SystemExit("This needs R with flexclust; SEGDASH_RSCRIPT may name its Rscript.")
    theirs = np.reshape(printed[1:], (len(LEVELS), pairs)).T
    errors = np.sqrt((ours.var(axis=0, ddof=1) + theirs.var(axis=0, ddof=1)) / pairs)
    gaps = np.abs(ours.mean(axis=0) - theirs.mean(axis=0)) / errors
    row = [name, ours.mean(), theirs.mean(), f"{(gaps < 1.96).sum()} of {len(gaps)}", f"{gaps.max():.1f}"]
    if timed:
        took = seconds(stability, warm=False)
        row += [took, printed[0], f"{printed[0] / took:.0f}×"]
    return row


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--pairs", type=int, default=20)
    parser.add_argument("--untimed", action="store_true", help="the agreement alone")
    arguments = parser.parse_args()
    os.environ["SEGDASH_THREADS"] = "1"
    names, pairs = (SURVEYS[:1], 3) if arguments.quick else ((EXAMPLE, *SURVEYS), arguments.pairs)
    header = ["Survey", "Mean ARI", "flexclust's", "k within 1.96 standard errors", "Largest gap, in those"]
    print_table(
        f"{pairs} pairs of bootstrap samples, k-means with {REFIT_STARTS} starts, 2 to 8 segments",
        header + ([] if arguments.untimed else ["Seconds", "flexclust's", "Faster"]),
        (compare(name, pairs, not arguments.untimed) for name in names),
    )


if __name__ == "__main__":
    main()
