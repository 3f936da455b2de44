"""Chrzan's Appendix 2 for all five methods, the choice of k, and other shapes of data. No timings."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

import segdash
from benchmarks.common import argument_parser, print_table
from benchmarks.garbage_files import DESIGNS, PEER_METHODS, Case, fresh_case, peers, stored_case
from segdash.analysis.selection import propose_levels
from segdash.errors import InputError
from segdash.stats.agreement import adjusted_rand

PRINTED = {
    "i9_n9": (0.201, 0.727, 0.281, 0.290, 0.768),
    "i6_n12": (0.182, 0.712, 0.288, 0.328, 0.715),
    "i3_n15": (0.113, 0.572, 0.250, 0.300, 0.688),
    "i6_n94": (0.012, 0.557, 0.113, 0.240, 0.761),
}
CRITERIA = ("bic", "icl", "micl", "entropy")
SHAPES = {
    "4 clusters, separation 0.01, mixed": (4, 0.01, True),
    "The same, all metric": (4, 0.01, False),
    "3 clusters": (3, 0.01, True),
    "6 clusters": (6, 0.01, True),
    "8 clusters": (8, 0.01, True),
    "Separation −0.1": (4, -0.1, True),
    "Separation 0.21": (4, 0.21, True),
}
PARTS = ("appendix", "levels", "shapes")


def recovery(case: Case, method: str, **settings: object) -> dict[str, float]:
    """At the true k. A method that finds nothing to segment on scores 0."""
    k, survey = int(case.truth.max()), case.survey()
    masking = set(case.frame) - case.informative
    try:
        solution = segdash.fit(
            survey, list(case.frame), method, k, select=method == "latent-class", **settings
        )
    except InputError:
        return {"ari": 0.0, "masking": len(masking), "masking_kept": 0, "informative_kept": 0.0}
    kept = set(solution.selected(solution.levels[-1]))
    return {
        "ari": adjusted_rand(solution.labels(solution.levels[-1]), case.truth),
        "masking": len(masking),
        "masking_kept": len(kept & masking),
        "informative_kept": len(kept & case.informative) / len(case.informative),
    }


def proposals(case: Case) -> dict[str, int]:
    return propose_levels(
        segdash.fit(case.survey(), list(case.frame), "latent-class", range(2, 9), select=True)
    )


class Results:
    """Each file's result, worked out once if there is a folder to keep it in."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    def table(
        self, task: str, cases: dict[str, Callable[[], Case]], work: Callable[[Case], dict]
    ) -> pd.DataFrame:
        rows = {}
        for name, case in cases.items():
            path = self.folder / f"{task}-{name}.json" if self.folder else None
            rows[name] = json.loads(path.read_text()) if path and path.exists() else work(case())
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(json.dumps(rows[name]))
        return pd.DataFrame.from_dict(rows, orient="index")


def stored(files: int) -> dict[str, Callable[[], Case]]:
    names = (f"{design}_{number:02}" for design in DESIGNS for number in range(1, files + 1))
    return {name: partial(stored_case, name) for name in names}


def by_design(table: pd.DataFrame | pd.Series) -> dict:
    groups = {title: table[table.index.str.startswith(design)] for design, title in DESIGNS.items()}
    return {title: group for title, group in groups.items() if len(group)} | {"All": table}


def mean_and_error(values: pd.Series) -> str:
    return f"{values.mean():.3f} ({values.sem():.3f})"


def appendix(results: Results, files: int, methods: list[str]) -> None:
    found = {
        method: results.table(method, stored(files), partial(recovery, method=method)) for method in methods
    }
    rows = []
    for design, title in DESIGNS.items():
        printed = dict(zip(PEER_METHODS, PRINTED[design], strict=True))
        rows.append([title, "segdash", *(mean_and_error(by_design(found[m].ari)[title]) for m in methods)])
        rows.append(["", "printed", *(f"{printed[method]:.3f}" for method in methods)])
    print_table(f"Mean ARI (s.e.), {files} files a design", ["Informative / masking", "", *methods], rows)

    rows, theirs = [], peers().ari
    for method in methods:
        pairs = pd.DataFrame({"own": found[method].ari, "peer": theirs[PEER_METHODS[method]]}).dropna()
        for title, part in by_design(pairs).items():
            gap = (part.own - part.peer).mean()
            rows.append(
                [method, title, len(part), *map(mean_and_error, (part.own, part.peer)), f"{gap:+.3f}"]
            )
    print_table("Beside the R packages", ["Method", "Design", "Files", "segdash", "R", "Difference"], rows)

    selecting = {"latent-class, BIC": found.get("latent-class"), "forest-cull": found.get("forest-cull")}
    if "latent-class" in methods:
        by_micl = partial(recovery, method="latent-class", criterion="micl")
        selecting["latent-class, MICL"] = results.table("micl", stored(files), by_micl)
    rows = [
        [
            name,
            mean_and_error(table.ari),
            f"{table.informative_kept.mean():.1%}",
            f"{table.masking_kept.sum()} of {table.masking.sum():,} "
            f"({table.masking_kept.sum() / table.masking.sum():.2%})",
        ]
        for name, table in sorted(selecting.items())
        if table is not None
    ]
    print_table("Variables kept", ["Method", "ARI", "Informative kept", "Masking kept"], rows)


def levels(results: Results, files: int) -> None:
    rows = [
        [title, *(f"{(part[name] == 4).mean():.0%} ({np.nanmedian(part[name]):g})" for name in CRITERIA)]
        for title, part in by_design(results.table("levels", stored(files), proposals)).items()
    ]
    title = f"How often the true k = 4 is proposed among 2 to 8 (median k), {files} files a design"
    print_table(title, ["Design", "BIC", "ICL", "MICL", "Entropy"], rows)


def shapes(results: Results, files: int, methods: list[str]) -> None:
    def row(title: str) -> list[str]:
        made = cache(partial(fresh_case, *SHAPES[title]))
        cases = {
            "_".join(map(str, (*SHAPES[title], seed))): partial(made, seed) for seed in range(1, files + 1)
        }
        tables = (results.table(method, cases, partial(recovery, method=method)) for method in methods)
        return [title, *(mean_and_error(table.ari) for table in tables)]

    title = f"Mean ARI (s.e.) on {files} fresh files each, with 6 informative and 12 masking variables"
    print_table(title, ["Shape", *methods], map(row, SHAPES))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--files", type=int, default=30, help="per design; the other shapes get a third")
    parser.add_argument("--methods", nargs="+", choices=PEER_METHODS, default=list(PEER_METHODS))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--cache", type=Path, help="a folder that lets a run go on; empty it after a change")
    arguments = parser.parse_args()
    results, files = Results(arguments.cache), 1 if arguments.quick else arguments.files
    if "appendix" in arguments.parts:
        appendix(results, files, arguments.methods)
    if "levels" in arguments.parts:
        levels(results, files)
    if "shapes" in arguments.parts:
        shapes(results, max(files // 3, 1), arguments.methods)


if __name__ == "__main__":
    main()
