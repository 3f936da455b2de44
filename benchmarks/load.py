"""Twenty signed-in users move cuts while four run fits without a pause, against gunicorn on loopback.

The clients share the machine with the server. Each user waits a second between moves, on average.
"""

import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from benchmarks.common import argument_parser, print_table
from segdash.examples import EXAMPLES
from segdash.projects.project import Project
from segdash.projects.run import Run
from segdash.projects.sharing import Right
from segdash.web.pages.explore import TABS
from segdash.web.signin.accounts import Accounts
from tests.jobs.servers import Installation
from tests.web.caller import Caller, answer

PASSWORD = "only for this benchmark"
PAUSE_SECONDS = 1.0


def signed_in(server: Installation, project: Project, name: str) -> Caller:
    accounts = Accounts(server.store.data_dir)
    account = accounts.create(name)
    accounts.set_password(account.id, PASSWORD)
    project.share(lambda sharing: sharing.colleagues.update({account.id: Right.EDIT}))
    client = server.client()
    client.post("/sign-in", data={"name": name, "password": PASSWORD}).raise_for_status()
    return client


def fit(client: Caller, project: Project, seed: int) -> dict:
    return client.run_to_the_end(project.id, {"basis": project.survey().proposed_basis(), "seed": str(seed)})


def move_cut(client: Caller, run: Run, segments: int, tab: str) -> float:
    query = {"run": run.id, "cut": str(segments), "tab": tab}
    address = {"address.data": {"path": f"/p/{run.project.id}/explore", "query": query}}
    start = time.perf_counter()
    response = client.fire("address.data", address, output="explore-boxes")
    seconds = time.perf_counter() - start
    assert answer(response)["explore-line"]["cut"]["level"] == segments
    return seconds


def keep_moving(client: Caller, run: Run, seed: int, end: float) -> list[float]:
    """Each response's seconds, or NaN for an error."""
    chance, times = random.Random(seed), []
    while time.monotonic() < end:
        time.sleep(chance.uniform(0, 2 * PAUSE_SECONDS))
        try:
            times.append(move_cut(client, run, chance.randint(2, 12), chance.choice(list(TABS))))
        except Exception as error:
            print(f"A cut failed: {error!r}")
            times.append(np.nan)
    return times


def keep_fitting(client: Caller, project: Project, end: float) -> list[str]:
    endings: list[str] = []
    while time.monotonic() < end:
        try:
            endings.append(fit(client, project, len(endings))["status"])
        except Exception as error:
            print(f"A fit was lost: {error!r}")
            endings.append("lost")
    return endings


def web_megabytes(server: Installation) -> float:
    return sum(worker.memory_info().rss for worker in psutil.Process(server.web.pid).children()) / 2**20


def measure(server: Installation, movers: int, fitters: int, seconds: float) -> None:
    survey = EXAMPLES["guests"].survey()
    projects = [server.store.create(f"Project {n}", survey=survey, simulated=True) for n in range(fitters)]
    analysts = [signed_in(server, project, f"analyst {n}") for n, project in enumerate(projects)]
    runs = [
        project.run(fit(analyst, project, 0)["result"]["run_id"])
        for analyst, project in zip(analysts, projects, strict=True)
    ]
    viewers = [
        (signed_in(server, projects[n % fitters], f"viewer {n}"), runs[n % fitters]) for n in range(movers)
    ]
    for client, run in viewers:
        for tab in TABS:
            move_cut(client, run, 5, tab)

    end = time.monotonic() + seconds
    with ThreadPoolExecutor(movers + fitters) as pool:
        moving = [pool.submit(keep_moving, *viewer, seed, end) for seed, viewer in enumerate(viewers)]
        fitting = [pool.submit(keep_fitting, *pair, end) for pair in zip(analysts, projects, strict=True)]
        memory = []
        for _ in range(4):
            time.sleep(seconds / 4)
            memory.append(web_megabytes(server))
    times = 1000 * np.concatenate([future.result() for future in moving])
    endings = [ending for future in fitting for ending in future.result()]
    failed = sum(job.status == "failed" for project in projects for job in project.jobs())
    rows = [
        ("Cuts moved", len(times), None),
        ("Errors", np.isnan(times).sum(), "0"),
        ("A cut's response, median (ms)", np.nanmedian(times), None),
        ("A cut's response, 95th percentile (ms)", np.nanpercentile(times, 95), "about 300 or less"),
        ("Fits finished", endings.count("done"), None),
        ("Fits lost", len(endings) - endings.count("done"), "0"),
        ("Jobs failed, validations included", failed, "0"),
        ("Web workers' memory after each quarter (MB)", ", ".join(f"{mb:.0f}" for mb in memory), "flat"),
    ]
    title = f"{movers} users moving cuts and {fitters} running fits for {seconds:g} s (simulated guests)"
    print_table(title, ["What", "Measured", "Target"], rows)


def main() -> None:
    quick = argument_parser(__doc__).parse_args().quick
    with tempfile.TemporaryDirectory() as folder:
        server = Installation(Path(folder), traps=False, sign_in=True)
        try:
            server.serve(workers=2)
            measure(server, *((4, 2, 8) if quick else (20, 4, 120)))
        finally:
            server.close()


if __name__ == "__main__":
    main()
