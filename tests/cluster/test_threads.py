import threading
from concurrent.futures import CancelledError

import pytest

from segdash.cluster.threads import map_reporting


@pytest.mark.parametrize("threads", ["1", "2"])
def test_the_caller_hears_of_tasks_that_are_half_done(monkeypatch, threads):
    monkeypatch.setenv("SEGDASH_THREADS", threads)
    heard, halfway = [], threading.Event()

    def work(task, report):
        report(0.5)
        assert halfway.wait(30)
        return -task

    def listen(done):
        heard.append((done, threading.current_thread()))
        if done:
            halfway.set()

    assert map_reporting(work, range(2), listen) == [0, -1]
    shares, callers = zip(*heard, strict=True)
    assert set(callers) == {threading.current_thread()}
    assert list(shares) == sorted(shares)
    assert next(filter(None, shares)) <= 0.5
    assert shares[-1] == 1


def test_an_interrupted_caller_stops_the_tasks_under_way(monkeypatch):
    monkeypatch.setenv("SEGDASH_THREADS", "2")
    stopped, started = [], threading.Barrier(3)

    def work(task, report):
        started.wait(30)
        with pytest.raises(CancelledError):
            for _ in range(3000):
                report(0.1)
                threading.Event().wait(0.01)
        stopped.append(task)

    def interrupt(done):
        started.wait(30)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        map_reporting(work, range(2), interrupt)
    assert sorted(stopped) == [0, 1]
