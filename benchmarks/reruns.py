"""Dolnicar and Leisch's section 5.3 at full size, on the simulated example and four real surveys.

Each method runs 100 times on the same answers, and all pairs of runs are compared. No timings.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.common import SURVEYS, argument_parser, print_table, yes_no_answers
from benchmarks.kept import add_keep_option, kept
from benchmarks.studies import EXAMPLE, battery
from segdash.analysis.validation.methods import CONTENDERS, PAPER_RUNS, MethodResult, rerun

PAPER_LEVELS = range(3, 11)
HEADER = ["Survey", "Method", "Fewest runs kept", "Mean kappa", "SD", "Mean ARI", "SD"]
SIZES = ["Smallest of 3", "Largest of 3", "Smallest of 5", "Largest of 5", "Best k by Ratkowsky-Lance"]


def summary(result: MethodResult) -> list[object]:
    levels = [level for level in result.levels if level.k in PAPER_LEVELS]
    spreads = [[at.kappa.mean, at.kappa.deviation, at.rand.mean, at.rand.deviation] for at in levels]
    sizes = [f"{at.sizes[end].mean:.0%}" for at in levels if at.k in (3, 5) for end in (0, -1)]
    best = max(result.levels, key=lambda level: level.ratkowsky_lance).k
    return [min(at.kept for at in levels), *(f"{mean:.2f}" for mean in np.mean(spreads, 0)), *sizes, best]


def main() -> None:
    parser = argument_parser(__doc__)
    add_keep_option(parser)
    arguments = parser.parse_args()
    runs, folder = (3, None) if arguments.quick else (PAPER_RUNS, arguments.keep)
    results: dict[str, list[MethodResult]] = {}

    def rows() -> Iterator[list[object]]:
        for name in SURVEYS[:1] if arguments.quick else (EXAMPLE, *SURVEYS):
            answers = yes_no_answers(battery(name))
            for contender in CONTENDERS:
                compute = partial(rerun, contender, answers, runs)
                result = kept(folder, f"{name} {contender.title}", MethodResult, compute)
                results.setdefault(name, []).append(result)
                yield [name, contender.title, *summary(result)]

    print_table(f"Agreement between {runs} reruns, averaged over 3 to 10 segments", HEADER + SIZES, rows())
    print_table(
        "Of the 8 numbers of segments, at how many a bagged form has a higher mean ARI than its plain base",
        ["Survey", *(contender.title for contender in CONTENDERS if not contender.plain)],
        ([name, *wins(found)] for name, found in results.items()),
    )


def wins(results: list[MethodResult]) -> Iterator[int]:
    means = [{level.k: level.rand.mean for level in result.levels} for result in results]
    pairs = list(zip(CONTENDERS, means, strict=True))
    plain = {contender.base: mean for contender, mean in pairs if contender.plain}
    for contender, mean in pairs:
        if not contender.plain:
            yield sum(mean[k] > plain[contender.base].get(k, 1) for k in PAPER_LEVELS)


if __name__ == "__main__":
    main()
