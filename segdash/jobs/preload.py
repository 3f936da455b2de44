"""For the fork server, which can only import: importing this loads all that a job needs."""

import os
import signal
import threading

from segdash.jobs.warm import load_for_forking


def _load_while_wanted() -> None:
    """The first compilation is long. It must end with the server, whether that is interrupted or killed."""
    server, loaded = os.getppid(), threading.Event()

    def follow_server() -> None:
        while not loaded.wait(0.2):
            if os.getppid() != server:
                os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    watcher = threading.Thread(target=follow_server, daemon=True)
    watcher.start()
    load_for_forking()
    loaded.set()
    # No thread may be running at a fork.
    watcher.join()


_load_while_wanted()
