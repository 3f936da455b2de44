"""Starts a process for each job. Forking the threaded server itself can hang, so a fork server does it."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from typing import Any

# System libraries on macOS do not survive a fork, and Windows has none.
_FORKS = sys.platform == "linux"
_LIBRARIES = [
    "segdash.jobs.runner",
    "segdash.jobs.tasks.fit",
    "segdash.jobs.tasks.validate",
    "segdash.survey.read",
]
_KERNELS = "segdash.jobs.preload"

_warming = threading.Event()


def start(target: Callable[..., None], *args: Any) -> None:
    # While the fork server compiles it starts nothing, so a job that comes early starts from scratch.
    method = "forkserver" if _FORKS and not _warming.is_set() else "spawn"
    _process(method, _LIBRARIES, target, *args).start()


def warm_up() -> None:
    """Compile the kernels in the background. Later jobs are forked with them loaded, or find them cached."""

    def wait_for_kernels() -> None:
        try:
            if _FORKS:
                process = _process("forkserver", [*_LIBRARIES, _KERNELS], os.getpid)
            else:
                process = _process("spawn", [], _load_kernels)
            process.start()
            process.join()
        finally:
            _warming.clear()

    _warming.set()
    threading.Thread(target=wait_for_kernels, daemon=True).start()


def _load_kernels() -> None:
    import_module(_KERNELS)


def _process(method: str, preload: list[str], target: Callable[..., Any], *args: Any) -> Any:
    context: Any = multiprocessing.get_context(method)
    if method == "forkserver":
        # Read only when the fork server starts, at the first process.
        context.set_forkserver_preload(preload)
    return context.Process(target=target, args=args, daemon=True)
