"""The features in Chromium, from the click to the painted page or the finished download."""

import json
import re
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.everything.in_python import Steps
from benchmarks.everything.meter import Repeats
from benchmarks.everything.workload import EXPORTS, FORMATS, SEGMENTS, Workload, export_title
from benchmarks.painting import click, go, paint_seconds, rename
from segdash.projects.project import Project
from segdash.projects.store import Store
from segdash.segments.methods import METHODS
from tests.browser.driving import (
    PATIENCE_MS,
    appears,
    cancel_jobs,
    choose_file,
    find_segments,
    go_to,
    serving,
    settle,
    wait_for_jobs,
    watched_page,
)

DESCRIBE_TABS = ("cards", "profile", "heat", "ranking", "banner", "targeting")
WARM_UP_SECONDS = 8
REPEATS = 4


def steps(load: Workload, browser: Browser) -> Steps:
    store = Store(load.folder / "data")
    with ExitStack() as stack:
        urls = []
        yield "Start", lambda: urls.append(stack.enter_context(serving(load.folder / "data")))
        page = watched_page(browser, urls[0])
        stack.callback(page.context.close)
        page.set_default_timeout(PATIENCE_MS)
        time.sleep(WARM_UP_SECONDS)
        for extension in FORMATS[::-1]:
            page.goto(urls[0])
            page.wait_for_function("() => window.Plotly")
            yield f"Read {extension}", partial(_upload, page, load.file(extension), ".steps")
        project = store.open(re.search(r"/p/(\w+)/", page.url)[1])
        yield from _building(page, load, project)
        yield from _looking(page)
        yield from _delivering(page, load)
        assert not page.faults, page.faults


def _building(page: Page, load: Workload, project: Project) -> Steps:
    settle(page)
    yield "Open Data", partial(_returning, page, _visit("data"), _visit("build"))
    paint_seconds(page, _visit("deliver"))
    yield "Open Build", partial(_returning, page, _visit("build"), _visit("deliver"))
    page.evaluate(
        """(basis) => {
            const boxes = [...document.querySelectorAll("input[name=basis]")];
            for (const box of boxes) box.checked = basis.includes(box.value);
            boxes[0].dispatchEvent(new Event("change", { bubbles: true }));
        }""",
        load.basis,
    )
    settle(page)
    yield "Select variables", partial(_rank, page)
    # The default comes last, and its validation is the only one left to run.
    for method in reversed(METHODS):
        cancel_jobs(project.data_dir)
        go_to(page, "Build")
        page.evaluate(click(f"input[name=method][value={method}]"))
        settle(page)
        yield f"Fit {method}", partial(find_segments, page)
    yield "Validate", partial(wait_for_jobs, project.data_dir)


def _looking(page: Page) -> Steps:
    for name in ("deliver", "validate", "present", "explore"):
        elsewhere = _visit("build" if name == "deliver" else "deliver")
        yield f"Open {name.capitalize()}", partial(_returning, page, _visit(name), elsewhere)
    cuts = [go(cut=k) for k in (3, 4, 6, 7, SEGMENTS)]
    for tab in ("background", "variables", "segments"):
        paint_seconds(page, go(tab=tab, cut=2))
        yield f"Move the cut: {tab}", partial(_each, page, cuts)
    paint_seconds(page, click(".segment-list button.swatch"))
    yield "Split or merge", partial(_each, page, [click("[data-edit=split]"), click("[data-edit=merge]")] * 2)
    yield "Rename", partial(_each, page, [rename(f"Name {number}") for number in range(REPEATS)])
    yield "Open Describe", partial(_returning, page, _visit("describe"), _visit("deliver"))
    for tab in DESCRIBE_TABS[::-1]:
        elsewhere = go(tab="heat" if tab == "cards" else "cards")
        yield f"Describe: {tab}", partial(_returning, page, go(tab=tab), elsewhere)
    paint_seconds(page, _visit("deliver"))


def _delivering(page: Page, load: Workload) -> Steps:
    for kind, extension in EXPORTS:
        if kind == "typing":
            page.evaluate(go(tab="typing"))
        yield export_title(kind, extension), partial(_download, page, kind, extension)
    paint_seconds(page, go(tab="wave"))
    yield "Score", partial(_upload, page, load.file(), _button("wave-data", ".csv"))


def _visit(name: str) -> str:
    return f"segdash.visit(`{name}` + location.search.replace(/&(tab|focus)=\\w+/g, ''))"


def _each(page: Page, actions: list[str]) -> Repeats:
    return Repeats(paint_seconds(page, action) for action in actions)


def _returning(page: Page, action: str, elsewhere: str) -> Repeats:
    """Times the action, with a step away between its repeats."""
    return Repeats(_each(page, [action, *[elsewhere, action] * (REPEATS - 1)])[::2])


def _rank(page: Page) -> None:
    page.locator("#selection-start").click()
    appears(page, "#selection-ranking > *")


def _button(kind: str, extension: str) -> str:
    name = json.dumps({"extension": extension, "slot": kind, "type": "deliver-make"}, separators=(",", ":"))
    return f"[id='{name}']"


def _download(page: Page, kind: str, extension: str) -> None:
    with page.expect_download() as download:
        page.locator(_button(kind, extension)).click()
    download.value.path()


def _upload(page: Page, path: Path, result: str) -> None:
    choose_file(page, path)
    appears(page, result)
