"""Work shared between threads. The pool lives for one call, which keeps forked jobs safe."""

import os
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from segdash.progress import Progress

Task = TypeVar("Task")
Result = TypeVar("Result")
Report = Callable[[float], None]
"""Hears the share done."""

REPORT_SECONDS = 0.2

_worker = threading.local()
_cores = cache(cpu_count)


def thread_count() -> int:
    """Threads for one call: SEGDASH_THREADS or every core, but one inside another pool."""
    if getattr(_worker, "busy", False):
        return 1
    return int(os.environ.get("SEGDASH_THREADS") or 0) or _cores()


@cache
def _libraries(with_scipy: bool) -> ThreadpoolController:
    """Searching for them is slow. SciPy brings a BLAS of its own, so its import takes a second search."""
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[Any]:
    """Our products are too small to gain from BLAS's own threads, which would only compete with ours.

    The limit belongs to the whole process, so inside a pool it is already in force.
    """
    if getattr(_worker, "busy", False):
        return nullcontext()
    return _libraries("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas")


def unheard(done: float) -> None:
    """The report that nobody hears."""


def saying(progress: Progress, step: str) -> Report:
    return lambda done: progress(done, step)


def map_threads(
    work: Callable[[Task], Result], tasks: Iterable[Task], report: Report = unheard
) -> list[Result]:
    """The results in the order of the tasks. `report` is called on the calling thread."""
    return map_reporting(lambda task, _: work(task), tasks, report)


def map_reporting(
    work: Callable[[Task, Report], Result], tasks: Iterable[Task], report: Report = unheard
) -> list[Result]:
    """The same for long tasks, which report as they go. After an error, each stops at its next report."""
    listed, abandoned = list(tasks), threading.Event()
    threads, shares = min(thread_count(), len(listed)), [0.0] * len(listed)

    def report_mean() -> None:
        report(sum(shares) / len(shares))

    def run(at: int) -> Result:
        def note(done: float) -> None:
            if abandoned.is_set():
                raise CancelledError
            shares[at] = done
            if threads == 1:
                report_mean()

        result = work(listed[at], note)
        note(1.0)
        return result

    with one_blas_thread():
        if threads <= 1:
            return list(map(run, range(len(listed))))
        pool = ThreadPoolExecutor(threads, initializer=setattr, initargs=(_worker, "busy", True))
        try:
            results = []
            for future in [pool.submit(run, at) for at in range(len(listed))]:
                while wait([future], REPORT_SECONDS).not_done:
                    report_mean()
                results.append(future.result())
                report_mean()
            return results
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)
