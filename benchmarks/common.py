"""What the benchmarks share: arguments, timing, tables, R and the real survey files."""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from segdash.cluster.answers import Answers

SURVEYS = ("vacation", "volunteers", "auto", "538_thanksgiving")


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--quick", action="store_true", help="a small run that only shows that it works")
    return parser


def seconds(work: Callable[[], object], repeats: int = 3, warm: bool = True) -> float:
    """The median elapsed time, by default after a call that is not timed."""
    if warm:
        work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, row by row as `rows` yields them. Floats get three digits and None a dash."""

    def cell(value: object) -> str:
        if isinstance(value, float | np.floating):
            return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}"
        return "–" if value is None else str(value)

    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)


def run_r(script: str, package: str, **tables: np.ndarray | pd.DataFrame) -> list[float] | None:
    """The numbers that an R script prints with `cat`, or None where no R has the package.

    Each table is a variable of the script: a matrix or a data frame. SEGDASH_RSCRIPT names a second Rscript
    to try, as flexclust comes from conda-forge and the other packages from Debian.
    """
    programs = filter(None, (shutil.which("Rscript"), os.environ.get("SEGDASH_RSCRIPT")))
    load = f"suppressMessages(library({package}))"
    for program in programs:
        if subprocess.run([program, "-e", load], capture_output=True).returncode:
            continue
        with tempfile.TemporaryDirectory() as folder:
            lines = [load]
            for name, table in tables.items():
                pd.DataFrame(table).to_csv(Path(folder, f"{name}.csv"), index=False)
                read = f'read.csv("{name}.csv", stringsAsFactors = TRUE)'
                lines.append(f"{name} <- {read if isinstance(table, pd.DataFrame) else f'as.matrix({read})'}")
            Path(folder, "script.R").write_text("\n".join([*lines, script]))
            done = subprocess.run([program, "script.R"], cwd=folder, stdout=subprocess.PIPE, check=True)
        return [float(word) for word in done.stdout.split()]
    return None


def shared_folder() -> Path:
    if not os.environ.get("SEGDASH_SHARED"):
        raise SystemExit("Set SEGDASH_SHARED to the folder of real survey files.")
    return Path(os.environ["SEGDASH_SHARED"])


def survey_items(name: str) -> np.ndarray:
    """The 0/1 battery (respondents, items) of one of SURVEYS."""
    frame = pd.read_csv(shared_folder() / "surveys" / "studies" / f"{name}.csv")
    if name == "vacation":
        items = frame.iloc[:, 12:] == "yes"
    elif name == "volunteers":
        items = frame.iloc[:, 2:]
    elif name == "auto":
        items = frame.filter(regex="^ch_")
    else:
        items = frame[frame.iloc[:, 1] == "Yes"].iloc[:, np.r_[11:24, 26:36, 39:48]].notna()
    return items.to_numpy(dtype=float)


def yes_no_answers(items: np.ndarray) -> Answers:
    """Unweighted answers from a 0/1 matrix (respondents, items)."""
    count = items.shape[1]
    values = np.ascontiguousarray(items, dtype=float)
    return Answers(values, ("binary",) * count, ((0.0, 1.0),) * count, np.ones(len(items)))
