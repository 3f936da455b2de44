"""Time and peak memory of every feature, through Python, the command line and the page."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

from benchmarks.common import argument_parser, print_table
from benchmarks.everything import in_browser, in_python, on_command_line
from benchmarks.everything.in_python import Steps
from benchmarks.everything.meter import Cost, measure, started_processes, this_process
from benchmarks.everything.workload import SHAPES, Workload, write_workload
from segdash.cluster.warm import compile_kernels
from tests.browser.driving import chromium

Costs = dict[str, Cost]


def costs(steps: Steps, processes: Callable[[], list[psutil.Process]]) -> Costs:
    measured = {}
    for title, work in steps:
        measured[title] = measure(work, processes)
        print(f"{title}: {measured[title]}", file=sys.stderr)
    return measured


def _in_this_process(steps: Callable[[Workload], Steps], load: Workload) -> Costs:
    compile_kernels()
    return costs(steps(load), this_process)


def in_fresh_python(steps: Callable[[Workload], Steps], load: Workload) -> Costs:
    """A process of its own, whose memory owes nothing to earlier inputs."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(_in_this_process, steps, load).result()


def in_chromium(load: Workload) -> Costs:
    with chromium(shutil.which("chromium")) as browser:
        return costs(in_browser.steps(load, browser), started_processes)


INTERFACES: dict[str, Callable[[Workload], Costs]] = {
    "python": lambda load: in_fresh_python(in_python.steps, load),
    "command": lambda load: costs(on_command_line.steps(load), started_processes),
    "page": in_chromium,
}


def time_size(size: str, interfaces: list[str], variants: tuple[bool, ...], seed: int) -> None:
    columns: dict[str, Costs] = {}
    for untidy in variants:
        with tempfile.TemporaryDirectory() as folder:
            load = write_workload(Path(folder), size, untidy, seed + untidy)
            for name in interfaces:
                columns[name + "*" * untidy] = INTERFACES[name](load)
            if not untidy and "python" in interfaces:
                columns["peer"] = in_fresh_python(in_python.peers, load)
    titles = sorted({title for column in columns.values() for title in column})
    respondents, basis, background = SHAPES[size]
    print_table(
        f"{size.capitalize()}: {respondents:,} respondents, {basis} basis, {background:,} background",
        ["Seconds (MB)", *(name.replace("*", " †") for name in sorted(columns))],
        ([title, *(columns[name].get(title) for name in sorted(columns))] for title in titles),
    )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--seed", type=int, default=7000)
    parser.add_argument(
        "--tidy", action="store_true", help="leave out the input with weights and missing answers"
    )
    args = parser.parse_args()
    variants = (False,) if args.quick or args.tidy else (False, True)
    for size in ["small"] if args.quick else args.sizes:
        time_size(size, args.interfaces, variants, args.seed + 2 * list(SHAPES).index(size))
    print("\n† With weights, and 5% of the answers missing.")
