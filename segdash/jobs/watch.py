"""Watches a job from inside its process, so that limits and cancelling work on any machine."""

import faulthandler
import os
import sys
import threading
import time
from contextlib import suppress

import psutil

from segdash.errors import InputError
from segdash.jobs.queue import in_background
from segdash.progress import Progress
from segdash.projects.job import Job, JobFiles
from segdash.settings import MEGABYTE, Settings

PERIOD_SECONDS = 0.1
GRACE_SECONDS = 30


class Watch:
    """Writes the progress down, and ends the process if the job is cancelled, deleted or over a limit."""

    def __init__(self, settings: Settings, files: JobFiles, job: Job) -> None:
        self._settings = settings
        self._files = files
        self._job = job
        self._reported = self._written = (0.0, "")
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Progress:
        _give_way(in_background(self._job))
        seconds = self._settings.job_minutes * 60
        self._deadline = time.monotonic() + seconds
        # Works without the interpreter's lock, which a stuck library call may never release.
        faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, exit=True, file=2)
        self._thread.start()
        return self._report

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self._thread.join()
        faulthandler.cancel_dump_traceback_later()

    def _report(self, done: float, step: str) -> None:
        self._reported = (round(min(max(float(done), 0), 1), 2), step)

    def _watch(self) -> None:
        while not self._finished.wait(PERIOD_SECONDS):
            breach = self._breach()
            # The project may be deleted under our hands.
            with suppress(OSError, InputError):
                if breach:
                    self._files.update(status="failed", error=breach)
                elif self._reported != self._written:
                    self._written = self._reported
                    self._files.update(progress=self._written[0], step=self._written[1])
            job = self._files.stored()
            # A job that has ended by itself is given a moment to say so.
            if breach or (not (job and job.active) and not self._finished.wait(PERIOD_SECONDS)):
                os._exit(0)

    def _breach(self) -> str | None:
        settings = self._settings
        if time.monotonic() > self._deadline:
            limit, name = f"time limit of {settings.job_minutes:g} minutes", "SEGDASH_JOB_MINUTES"
        elif psutil.Process().memory_info().rss > settings.job_memory_mb * MEGABYTE:
            limit, name = f"memory limit of {settings.job_memory_mb:,} MB", "SEGDASH_JOB_MEMORY_MB"
        else:
            return None
        return (
            f"The job was stopped at its {limit}. Use fewer variables or respondents, or have {name} raised."
        )


def _give_way(background: bool) -> None:
    """Pages come before jobs, and jobs that somebody waits for before the others."""
    if sys.platform == "win32":
        psutil.Process().nice(
            psutil.IDLE_PRIORITY_CLASS if background else psutil.BELOW_NORMAL_PRIORITY_CLASS
        )
    else:
        os.nice(19 if background else 10)
