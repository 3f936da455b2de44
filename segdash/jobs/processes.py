"""Starts a process for each job. Forking the threaded server itself can hang, so a fork server does it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

from segdash.jobs.runner import log_fault

# System libraries on macOS do not survive a fork, and Windows has none.
_FORKS = sys.platform == "linux"
_LIBRARIES = [
    "segdash.jobs.runner",
    *(f"segdash.jobs.tasks.{task}" for task in ("fit", "validate", "export")),
    "segdash.survey.read",
]

_warming = threading.Event()


def start(target: Callable[..., None], *args: Any) -> None:
    # While the fork server compiles it starts nothing, so a job that comes early starts from scratch.
    _start("forkserver" if _FORKS and not _warming.is_set() else "spawn", _LIBRARIES, target, *args)


def warm_up() -> None:
    """Compile the kernels in the background. Later jobs are forked with them loaded, or find them cached."""

    def wait_for_kernels() -> None:
        try:
            if _FORKS:
                _start("forkserver", ["segdash.jobs.preload", *_LIBRARIES], os.getpid).join()
            else:
                _start("spawn", [], load_kernels).join()
        except (EOFError, BrokenPipeError):  # Interrupted, together with the server.
            pass
        finally:
            _warming.clear()

    _warming.set()
    threading.Thread(target=wait_for_kernels, daemon=True).start()


def load_kernels() -> None:
    try:
        from segdash.cluster.warm import compile_kernels

        compile_kernels()
    except Exception as error:  # Raised, it would end the fork server or worker, and so every kind of job.
        log_fault("compiling the kernels", error)


def _start(method: str, preload: list[str], target: Callable[..., Any], *args: Any) -> Any:
    context: Any = multiprocessing.get_context(method)
    if method == "forkserver":
        # Read only when the fork server starts, at the first process.
        context.set_forkserver_preload(preload)
    process = context.Process(target=_quietly, args=(target, *args), daemon=True)
    process.start()
    return process


def _quietly(target: Callable[..., Any], *args: Any) -> None:
    """Ctrl+C in the server's terminal reaches its jobs too, and should end them without a traceback."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    target(*args)
