"""What it changes that the refits of bagged clustering have fewer replicates than the run. No timings."""

from collections.abc import Iterator

import numpy as np

from benchmarks.common import SURVEYS, argument_parser, print_table
from benchmarks.studies import EXAMPLE, battery, study_of
from segdash.analysis.validation.report import badge
from segdash.analysis.validation.run import DRAFT_REPLICATES, PAIRS, validate


def rows(name: str, pairs: int) -> Iterator[list[object]]:
    """Every setting meets the same bootstrap samples and references."""
    study = study_of(battery(name))
    branches = sorted({branch for k in range(2, 11) for branch in study.solution.cut(k)})
    full = validate(study, pairs=pairs, full=True)
    usual, draft = (validate(study, pairs=pairs, replicates=count) for count in (None, DRAFT_REPLICATES))
    for refits, found in {"full": full, "usual": usual, "provisional": draft}.items():
        means = np.mean([[spread.mean for _, spread in level.stability] for level in found.levels], axis=0)
        jaccards = np.array([[found.stability[branch], full.stability[branch]] for branch in branches])
        same = sum(badge(light) == badge(heavy) for light, heavy in jaccards)
        yield [
            name,
            refits,
            *(f"{mean:.2f}" for mean in means),
            f"{np.abs(np.diff(jaccards)).mean():.3f}",
            f"{same} of {len(branches)}",
            found.verdict.structure,
            ", ".join(map(str, found.proposed)),
        ]


def main() -> None:
    quick = argument_parser(__doc__).parse_args().quick
    names, pairs = (SURVEYS[:1], 2) if quick else ((EXAMPLE, *SURVEYS), PAIRS)
    print_table(
        f"Validation by the replicates of a refit: {pairs} pairs, 2 to 10 segments",
        [
            "Survey",
            "Refits",
            "ARI",
            "Shuffled",
            "Continuum",
            "Jaccard off by",
            "Same badge",
            "Verdict",
            "Proposed",
        ],
        (row for name in names for row in rows(name, pairs)),
    )


if __name__ == "__main__":
    main()
