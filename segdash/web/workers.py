"""Hands queued jobs to Dash's background manager: processes on this machine, or Celery workers."""

import os
import sqlite3
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import diskcache
from dash import CeleryManager, DiskcacheManager

from segdash.jobs import processes, queue
from segdash.jobs.runner import log_fault, run_job
from segdash.projects import cache
from segdash.projects.store import Store
from segdash.settings import Settings

PERIOD_SECONDS = 0.2
RELAUNCH_SECONDS = 15
"""A job that was launched and still waits after so long is launched again. Only one process can claim it."""
TIDY_SECONDS = 600


class _QueueManager:
    """What both managers share. A job's files hold its progress and its result, not the manager.

    So the background callback returns once the job is launched, and nothing that a browser sends later can
    end a process: Dash would kill the job when the page launches another.
    """

    dispatch: Callable[[], None]

    def call_job_fn(self, key: str, job_fn: Any, args: Any, context: Any) -> str:
        self.dispatch()
        return key

    def job_running(self, job: str) -> bool:
        return False

    def terminate_job(self, job: str) -> None:
        pass


class LocalManager(_QueueManager, DiskcacheManager):
    def __init__(self, settings: Settings) -> None:
        try:
            handle = open_cache(settings.data_dir)
        except sqlite3.OperationalError:
            # The server must start on a full volume too: deleting a project is how room is made.
            handle = open_cache(Path(tempfile.mkdtemp(prefix="segdash-")))
        super().__init__(handle)
        self._settings = settings

    def launch(self, project_id: str, job_id: str) -> None:
        processes.start(run_job, self._settings, project_id, job_id)


class RedisManager(_QueueManager, CeleryManager):
    def __init__(self, settings: Settings) -> None:
        from segdash.jobs.celery import celery_app

        super().__init__(celery_app(settings))

    def launch(self, project_id: str, job_id: str) -> None:
        self.handle.tasks["segdash.job"].apply_async(
            (project_id, job_id), expires=RELAUNCH_SECONDS, retry=False
        )


class Workers:
    """Launches each job when its turn comes, whether or not a page still waits for it."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self.manager = (RedisManager if settings.redis_url else LocalManager)(settings)
        self.manager.dispatch = self.dispatch
        self._settings = settings
        self._store = store
        self._launched: dict[str, float] = {}
        self._dispatching = threading.Lock()
        self._stopped = threading.Event()
        self._woken = threading.Event()
        self._keeper: threading.Thread | None = None

    def start(self) -> None:
        if self._keeper is None:
            self._keeper = threading.Thread(target=self._keep, daemon=True)
            self._keeper.start()

    def stop(self) -> None:
        self._stopped.set()

    def wake(self) -> None:
        """Look at the queue now, so that a new job starts while its panel is still on the way."""
        self._woken.set()

    def dispatch(self) -> None:
        if not self._dispatching.acquire(blocking=False):
            return
        try:
            queue.clear_ended(self._settings)
            now = time.monotonic()
            self._launched = {job: at for job, at in self._launched.items() if now - at < RELAUNCH_SECONDS}
            for files, place in queue.places(self._settings).items():
                if place == 0 and files.job_id not in self._launched:
                    self._launched[files.job_id] = now
                    self.manager.launch(files.project_id, files.job_id)
        finally:
            self._dispatching.release()

    def _keep(self) -> None:
        next_tidy = 0.0
        while self._rested() and self._store.data_dir.is_dir():
            try:
                self.dispatch()
                # Another web worker may have deleted a project that this one holds in memory.
                cache.forget_deleted()
                if time.monotonic() > next_tidy:
                    next_tidy = time.monotonic() + TIDY_SECONDS
                    self._store.tidy()
            except Exception as error:
                log_fault("the queue", error)
                self._stopped.wait(5)

    def _rested(self) -> bool:
        self._woken.wait(PERIOD_SECONDS)
        self._woken.clear()
        return not self._stopped.is_set()


def open_cache(data_dir: Path) -> diskcache.Cache:
    """JSON in a private folder, because diskcache would otherwise read pickles."""
    (data_dir / "cache").mkdir(mode=0o700, exist_ok=True)
    return diskcache.Cache(os.fspath(data_dir / "cache"), disk=diskcache.JSONDisk)
