"""How often the verdict and the proposed numbers of segments are right, on simulated surveys. No timings."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import ndtri

from benchmarks.common import argument_parser, print_table
from benchmarks.kept import add_keep_option, kept
from benchmarks.studies import study_of
from segdash.analysis.validation.report import Validation
from segdash.analysis.validation.run import validate
from segdash.analysis.validation.verdict import HEADLINES
from segdash.examples.planted import DESIGNS, six_types

RESPONDENTS = 1000


def independent(seed: int) -> np.ndarray:
    """Twelve to twenty unrelated yes/no items, which 10% to 90% agree with."""
    random = np.random.default_rng(seed)
    shares = random.uniform(0.1, 0.9, random.integers(12, 21))
    return random.random((RESPONDENTS, len(shares))) < shares


def one_factor(seed: int) -> np.ndarray:
    """The same, but each item has a loading of 0.4 to 0.8 on one normal factor."""
    random = np.random.default_rng(seed)
    shares = random.uniform(0.1, 0.9, random.integers(12, 21))
    loadings = random.uniform(0.4, 0.8, len(shares))
    noise = random.standard_normal((RESPONDENTS, len(shares))) * np.sqrt(1 - loadings**2)
    return random.standard_normal((RESPONDENTS, 1)) * loadings + noise < ndtri(shares)


def _planted(title: str, seed: int) -> np.ndarray:
    return DESIGNS[title](seed).items[:RESPONDENTS]


Design = tuple[Callable[[int], np.ndarray], int | None]
TARGETS: dict[str, Design] = {
    "Independent items": (independent, None),
    "One normal factor": (one_factor, None),
    "Six types, equal sizes": (lambda seed: six_types(seed).items[:RESPONDENTS], 6),
}
HARDER: dict[str, Design] = {
    title: (partial(_planted, title), len(design(0).profiles))
    for title, design in DESIGNS.items()
    if title not in TARGETS
}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--method", default="bagged")
    parser.add_argument("--surveys", type=int, default=20, help="of each design with a target")
    parser.add_argument("--harder", type=int, default=5, help="surveys of each harder design")
    parser.add_argument("--first-seed", type=int, default=0)
    add_keep_option(parser)
    arguments = parser.parse_args()
    method, light = arguments.method, {"pairs": 3, "replicates": 3} if arguments.quick else {}

    def row(title: str, design: Design, count: int) -> list[object]:
        simulate, truth = design

        def run(seed: int) -> Validation:
            return validate(study_of(simulate(seed), method, seed=seed), **light)

        seeds = range(arguments.first_seed, arguments.first_seed + (1 if arguments.quick else count))
        folder = None if arguments.quick else arguments.keep
        found = [kept(folder, f"{method} {title} {seed}", Validation, partial(run, seed)) for seed in seeds]
        verdicts = Counter(validation.verdict.structure for validation in found)
        proposed = sum(truth in validation.proposed for validation in found) if truth else None
        first = sum(truth == validation.proposed[0] for validation in found) if truth else None
        return [title, len(found), *(verdicts[structure] for structure in HEADLINES), proposed, first]

    plans = [(*design, arguments.surveys) for design in TARGETS.items()]
    plans += [(*design, arguments.harder) for design in HARDER.items() if arguments.harder]
    print_table(
        f"Verdicts of {method} on simulated surveys of {RESPONDENTS:,} respondents",
        ["Design", "Surveys", *map(str.capitalize, HEADLINES), "True k proposed", "True k proposed first"],
        (row(*plan) for plan in plans),
    )


if __name__ == "__main__":
    main()
