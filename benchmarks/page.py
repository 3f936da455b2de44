"""How closely Explore follows the hand, in Chromium against a real server."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

import segdash
from benchmarks.common import argument_parser, print_table
from benchmarks.inputs import simulated_frame
from benchmarks.painting import click, go, median_paint, rename
from segdash.examples.guests import guest_survey
from segdash.projects.project import Project
from segdash.projects.store import Store
from tests.browser.driving import cancel_jobs, chromium, find_segments, serving, settle, watched_page

CUTS = [2, 3, 4, 5, 6, 7, 8, 7, 6, 5, 4, 3] * 2
HEADER = [
    "Survey",
    "Click to Explore, s",
    "Cut: by segment",
    "by variable",
    "background",
    "Split, merge",
    "Rename",
]


def surveys(quick: bool) -> Iterator[tuple[str, segdash.Survey]]:
    yield "The example, 5,365 × 12", guest_survey()
    shapes = [] if quick else [(1_000, 20, 20), (100_000, 20, 20), (3_000, 30, 200)]
    for seed, (respondents, basis, background) in enumerate(shapes, start=900):
        frame, items = simulated_frame(respondents, basis, background, seed)
        roles = {name: "basis" if name in items else "background" for name in frame}
        title = f"{respondents:,} × {basis}, {background} background"
        yield title, segdash.Survey.from_frame(frame, roles=roles)


def run_and_wait(page: Page, url: str, project: Project) -> float:
    """Seconds from the click to the painted page. Validation is cancelled, so that nothing else runs."""
    page.goto(f"{url}/p/{project.id}/build")
    page.wait_for_selector("#build-sample table")
    page.wait_for_timeout(1500)
    start = time.perf_counter()
    find_segments(page)
    elapsed = time.perf_counter() - start
    cancel_jobs(project.data_dir)
    page.wait_for_timeout(2000)
    return elapsed


def interactions(page: Page) -> list[float]:
    times = []
    for tab in ("segments", "variables", "background"):
        page.evaluate(go(tab=tab, cut=5))
        settle(page)
        times.append(median_paint(page, (go(cut=k) for k in CUTS)))
    page.evaluate(go(tab="segments", cut=5))
    settle(page)
    page.get_by_role("button", name="1: highlight").click()
    settle(page)
    times.append(median_paint(page, [click("[data-edit=split]"), click("[data-edit=merge]")] * 5))
    times.append(median_paint(page, (rename(f"Name {number}") for number in range(9))))
    return [1000 * seconds for seconds in times]


def main() -> None:
    quick = argument_parser(__doc__).parse_args().quick
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(folder) as url,
        chromium(shutil.which("chromium")) as browser,
    ):
        store, page = Store(Path(folder)), watched_page(browser, url)
        run_and_wait(page, url, store.create("Warm-up", survey=guest_survey()))
        rows = (
            [title, run_and_wait(page, url, store.create(title, survey=survey)), *interactions(page)]
            for title, survey in surveys(quick)
        )
        print_table("From the action to the painted page, median ms", HEADER, rows)


if __name__ == "__main__":
    main()
