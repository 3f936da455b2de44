"""Work shared between threads. The pool lives for one call, which keeps forked jobs safe."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Result = TypeVar("Result")

_worker = threading.local()
_libraries = cache(ThreadpoolController)


def thread_count() -> int:
    """Threads for one call: SEGDASH_THREADS or every core, but one inside another pool."""
    if getattr(_worker, "busy", False):
        return 1
    return int(os.environ.get("SEGDASH_THREADS") or 0) or cpu_count()


def one_blas_thread() -> AbstractContextManager[Any]:
    """Our products are too small to gain from BLAS's own threads, which would only compete with ours.

    The limit belongs to the whole process, so inside a pool it is already in force.
    """
    return nullcontext() if getattr(_worker, "busy", False) else _libraries().limit(limits=1, user_api="blas")


def map_threads(
    work: Callable[[Task], Result], tasks: Iterable[Task], report: Callable[[float], None] | None = None
) -> list[Result]:
    """The results in the order of the tasks. `report` hears the share done, on the calling thread."""
    tasks = list(tasks)
    threads = min(thread_count(), len(tasks))
    pool = ThreadPoolExecutor(max(threads, 1), initializer=setattr, initargs=(_worker, "busy", True))
    results = []
    try:
        with one_blas_thread():
            for result in pool.map(work, tasks) if threads > 1 else map(work, tasks):
                results.append(result)
                if report:
                    report(len(results) / len(tasks))
    finally:
        pool.shutdown(cancel_futures=True)
    return results
