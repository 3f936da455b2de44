"""What commands need to write to a terminal: a progress bar, and safe text."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from segdash.progress import Progress, silent


@contextmanager
def progress_bar(first_step: str) -> Iterator[Progress]:
    """Shown on stderr if that is a terminal, and wiped at the end. Print nothing meanwhile."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        # Without a total the bar pulses, until the work first says where it is.
        task = bar.add_task(first_step, total=None)
        yield lambda done, step: bar.update(task, total=1, completed=done, description=step)


def printable(text: object) -> str:
    """A file's text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in str(text))
