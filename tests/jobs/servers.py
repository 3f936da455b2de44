"""Real servers and workers on loopback, and traps that hold them at a chosen moment."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import requests

from segdash.projects.store import Store
from tests.web.caller import Caller

ROOT = Path(__file__).parents[2]


def until(condition, seconds=180):
    """Waits for a true value. The limit only ends a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def ended(project, job):
    until(lambda: not project.job(job.id).active)
    return project.job(job.id)


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Trap:
    def __init__(self, folder, event, pattern, then):
        self.file = folder / f"{secrets.token_hex(4)}.trap"
        draft = self.file.with_suffix(".draft")
        draft.write_text(json.dumps({"event": event, "pattern": pattern, "then": then}))
        draft.rename(self.file)

    def caught(self):
        """The process that has walked into it."""
        return int(until(lambda: next(self.file.parent.glob(f"{self.file.name}.*"), None)).suffix[1:])

    def release(self):
        self.file.unlink(missing_ok=True)


class Installation:
    """A data folder, and the processes that work on it."""

    def __init__(self, folder, traps=True, **settings):
        self.store = Store(folder / "data")
        self.traps = folder / "traps"
        self.traps.mkdir()
        self.log = folder / "log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {
            **os.environ,
            **{f"SEGDASH_{name.upper()}": str(value) for name, value in settings.items()},
            "SEGDASH_DATA_DIR": str(self.store.data_dir),
            "SEGDASH_PORT": str(self.port),
        }
        if traps:
            self.environment |= {
                "PYTHONPATH": str(Path(__file__).parent / "traps"),
                "TEST_TRAPS": str(self.traps),
            }
        self.processes = []

    def spawn(self, *command):
        with self.log.open("a") as log:
            process = subprocess.Popen(
                command, cwd=ROOT, env=self.environment, stdout=log, stderr=log, start_new_session=True
            )
        self.processes.append(process)
        return process

    def serve(self, workers=1):
        """Under gunicorn, as in the Docker image."""
        self.web = self.spawn(sys.executable, "-m", "gunicorn", "--workers", str(workers))
        self.wait_for_health()

    def wait_for_health(self):
        def healthy():
            assert self.web.poll() is None, self.log.read_text()
            with suppress(requests.RequestException):
                return self.client().get("/healthz", timeout=60).ok

        until(healthy)

    def kill(self, process):
        """With all that it has started, as a power cut would."""
        with suppress(ProcessLookupError):
            os.killpg(process.pid, 9)
        process.wait()
        self.processes.remove(process)

    def close(self):
        for process in list(self.processes):
            self.kill(process)

    def client(self):
        session = requests.Session()
        session.trust_env = False
        return Caller(session, self.url)

    def trap_run(self, run, then="wait"):
        """Holds the next job on a run as it reads the recipe."""
        return Trap(self.traps, "open", rf"{run.id}/recipe\.json", then)

    def trap_save(self, pattern):
        """Holds whoever has written a file's draft and is about to put it in place."""
        return Trap(self.traps, "os.rename", pattern, "wait")

    def fill_disk_at(self, pattern):
        return Trap(self.traps, "open", pattern, "fill the disk")

    def clear(self):
        """Between tests."""
        for project_id in self.store.ids():
            self.store.delete(project_id)
        for trap in self.traps.glob("*.trap"):
            trap.unlink()

    def assert_every_project_opens(self):
        for project in map(Store(self.store.data_dir).open, self.store.ids()):
            assert len(project.survey())
            assert all(run.study().view(3).segments for run in project.runs() if run.done)
            assert "Find segments" in self.client().page(f"/p/{project.id}/build").text
