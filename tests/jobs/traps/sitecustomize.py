"""Stops a test's server, job or worker at a chosen file, so that it can be killed exactly there.

Python imports this at its start when this folder is on PYTHONPATH. See `Trap` in tests/jobs/servers.py.
"""

import json
import os
import re
import resource
import sys
import time

TRAPS = os.environ["TEST_TRAPS"]


def spring(event, args):
    if event not in ("open", "os.rename"):
        return
    path = str(args[event == "os.rename"])
    if "/projects/" not in path:
        return
    for name in os.listdir(TRAPS):
        if not name.endswith(".trap"):
            continue
        trap_file = os.path.join(TRAPS, name)
        try:
            with open(trap_file) as file:
                trap = json.load(file)
        except FileNotFoundError:
            continue
        if trap["event"] == event and re.search(trap["pattern"], path):
            os.close(os.open(f"{trap_file}.{os.getpid()}", os.O_CREAT))
            if trap["then"] == "fill the disk":
                # From here on the system refuses every byte that this process writes.
                resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
                return
            _hoard = b"x" * (1 << 30) if trap["then"] == "hoard memory" else None
            while os.path.exists(trap_file):
                time.sleep(0.02)


sys.addaudithook(spring)
