"""Starts a process for each job. Forking the threaded server itself can hang, so a fork server does it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

from segdash.jobs.runner import log_fault
from segdash.jobs.warm import load_kernels

# System libraries on macOS do not survive a fork, and Windows has none.
_FORKS = sys.platform == "linux"

_warming = threading.Event()


def start(target: Callable[..., None], *args: Any) -> None:
    # While the fork server compiles it starts nothing, so a job that comes early starts from scratch.
    if _FORKS and not _warming.is_set():
        try:
            _start("forkserver", target, *args)
            return
        except (EOFError, OSError) as error:
            # It ended before it had answered: killed, or refused a fork. The next job starts a new one.
            log_fault("the fork server, so this job starts without it", error)
    _start("spawn", target, *args)


def warm_up() -> None:
    """Compile the kernels in the background. Later jobs are forked with them loaded, or find them cached."""

    def wait_for_kernels() -> None:
        try:
            (_start("forkserver", os.getpid) if _FORKS else _start("spawn", load_kernels)).join()
        except (EOFError, BrokenPipeError):  # Interrupted, together with the server.
            pass
        finally:
            _warming.clear()

    _warming.set()
    threading.Thread(target=wait_for_kernels, daemon=True).start()


def _start(method: str, target: Callable[..., Any], *args: Any) -> Any:
    context: Any = multiprocessing.get_context(method)
    if method == "forkserver":
        # Read whenever a fork server starts: at the first process, and after one has died.
        context.set_forkserver_preload([__name__, "segdash.jobs.preload"])
    process = context.Process(target=_quietly, args=(target, *args), daemon=True)
    process.start()
    return process


def _quietly(target: Callable[..., Any], *args: Any) -> None:
    """Ctrl+C in the server's terminal reaches its jobs too, and should end them without a traceback."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    target(*args)
