"""Elapsed time and peak memory of one piece of work."""

import statistics
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

SAMPLE_SECONDS = 0.05
LISTING_EVERY = 10


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    first: float | None = None
    """Where the work was repeated, the first time; `seconds` is then the median of the others."""

    def __str__(self) -> str:
        first = "" if self.first is None else f"{self.first:.2f}, "
        return f"{first}{self.seconds:.2f} ({self.megabytes:,.0f})"


class Repeats(list[float]):
    """The seconds of each repeat of work that has timed itself."""


def measure(work: Callable[[], object], processes: Callable[[], list[psutil.Process]]) -> Cost:
    """The memory is that of the largest of the processes."""
    done, peaks = threading.Event(), [0]

    def sample(watched: list[psutil.Process]) -> None:
        while True:
            # Listing processes costs more than reading their memory.
            if len(peaks) % LISTING_EVERY == 0 or not watched:
                watched = processes()
            peaks.append(max(map(_resident, watched), default=0))
            if done.wait(SAMPLE_SECONDS):
                return

    sampler = threading.Thread(target=sample, args=[processes()])
    sampler.start()
    start = time.perf_counter()
    try:
        result = work()
        elapsed = time.perf_counter() - start
    finally:
        done.set()
        sampler.join()
    if isinstance(result, Repeats):
        return Cost(statistics.median(result[1:]), max(peaks) / 1e6, result[0])
    return Cost(elapsed, max(peaks) / 1e6)


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def this_process() -> list[psutil.Process]:
    return [psutil.Process()]


def started_processes() -> list[psutil.Process]:
    """Commands, the server and its jobs, but not the browser."""
    found = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            found += [child] if child.name().startswith("python") else []
    return found
