"""How soon the Validate page of the example shows its first verdict and its last, in Chromium."""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page

import segdash
from benchmarks.common import argument_parser, print_table
from segdash.examples.guests import guest_survey
from segdash.projects.store import Store
from segdash.segments.recipe import Recipe
from tests.browser.driving import appears, chromium, cut_to, serving, watched_page

CUTS = (3, 6, 4, 7, 5)


def watch(page: Page, url: str, store: Store) -> list[float]:
    """Seconds from the end of a run to either verdict, then milliseconds for a cut, busy and idle."""
    survey = guest_survey()
    project = store.create("Guests", survey=survey, simulated=True)
    solution = segdash.fit(survey)
    first, second = (project.create_run(Recipe.of(survey)) for _ in range(2))
    for run in (first, second):
        run.save_solution(solution)

    start, times = time.perf_counter(), []
    project.create_job("validate", run_id=first.id)
    page.goto(f"{url}/p/{project.id}/validate?run={first.id}")
    for verdict in (".verdict", '.verdict[data-complete="true"]'):
        appears(page, verdict)
        times.append(time.perf_counter() - start)

    page.goto(f"{url}/p/{project.id}/explore?run={second.id}")
    idle = move_cut(page)
    job = project.create_job("validate", run_id=second.id, full=True)
    while project.job(job.id).active and not project.job(job.id).progress:
        time.sleep(0.05)
    busy = move_cut(page)
    project.cancel_job(job.id)
    return [*times, busy, idle]


def move_cut(page: Page) -> float:
    times = []
    for segments in CUTS:
        start = time.perf_counter()
        cut_to(page, segments)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    repeats = 1 if argument_parser(__doc__).parse_args().quick else 3
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder)) as url,
        chromium(shutil.which("chromium")) as browser,
    ):
        page = watched_page(browser, url)
        print_table(
            "Validating the example with 20 pairs; the first run also meets a server that has just started",
            ["Run", "First verdict, s", "Complete, s", "A cut in Explore meanwhile, ms", "When idle, ms"],
            ([repeat + 1, *watch(page, url, Store(folder))] for repeat in range(repeats)),
        )


if __name__ == "__main__":
    main()
