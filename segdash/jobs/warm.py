"""What is loaded once, ahead of the jobs, so that no job waits for it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pkgutil import walk_packages

from segdash.jobs.runner import log_fault

PACKAGES = ("segdash.jobs.tasks", "segdash.survey", "segdash.exports")
LIBRARIES = ("clevercsv", "pandas", "scipy.stats")
"""Those that are slow to import, and that the packages import only inside a function."""


def load_kernels() -> None:
    with _surviving("compiling the kernels"):
        import_module("segdash.cluster.warm").compile_kernels()


def load_for_forking() -> None:
    """For the process that jobs are forked from."""
    load_kernels()
    with _surviving("loading the jobs' libraries"):
        for package in map(import_module, PACKAGES):
            for module in walk_packages(package.__path__, f"{package.__name__}."):
                import_module(module.name)
        for library in LIBRARIES:
            import_module(library)
    # Or each job's collector would go through all of this, and so copy the memory that it shares.
    gc.freeze()


@contextmanager
def _surviving(doing: str) -> Iterator[None]:
    """Raised, a fault would end the fork server or the worker, and so every kind of job."""
    try:
        yield
    except Exception as error:
        log_fault(doing, error)
