"""Starting a real server, and the steps that an analyst takes in Chromium."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
from playwright.sync_api import expect, sync_playwright

from segdash.projects.store import Store

# The first run after installing compiles the kernels, on a machine that may be busy.
PATIENCE_MS = 180_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@contextmanager
def serving(data_dir, command=(sys.executable, "-m", "segdash"), cwd=None, **environment):
    """Yields the URL of a server of its own, without a trailing slash."""
    process = subprocess.Popen(
        [*command, "serve", "--port", "0", "--data-dir", str(data_dir)],
        stdout=subprocess.PIPE,
        text=True,
        cwd=cwd,
        env={**os.environ, **environment},
    )
    try:
        urls = (found[0] for line in process.stdout if (found := re.search(r"http://[\w.]+:\d+", line)))
        url = next(urls, None)
        assert url, "the server ended before it listened"
        yield url
    finally:
        with suppress(psutil.NoSuchProcess):
            for member in [process, *psutil.Process(process.pid).children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()
        process.stdout.close()


@contextmanager
def chromium(executable):
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=QUIET)
        yield browser
        browser.close()


def watched_page(browser, url, width=1366, height=768):
    """A page whose `faults` gather console errors and requests to any other host."""
    page = browser.new_context(viewport={"width": width, "height": height}).new_page()
    page.set_default_timeout(60_000)
    page.faults = []
    page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    own = (url, "data:", "blob:")
    page.on("request", lambda request: request.url.startswith(own) or page.faults.append(request.url))
    return page


def upload(page, url, path):
    """From the start page to the Build or Data page of a new project."""
    page.goto(url)
    choose_file(page, path)
    page.wait_for_url(re.compile(r"/p/\w+/(build|data)"), timeout=PATIENCE_MS)


def choose_file(page, path):
    with page.expect_file_chooser() as chooser:
        page.locator(".upload-zone").first.click()
    chooser.value.set_files(str(path))


def appears(page, selector):
    """Looks in every frame. Playwright's own wait looks ever more rarely, which would blur a timing."""
    page.wait_for_function(
        "(selector) => document.querySelector(selector)", arg=selector, timeout=PATIENCE_MS
    )


def go_to(page, step):
    page.get_by_role("navigation", name="Steps").get_by_role("link", name=step).click()
    expect(page.locator(".steps [aria-current]")).to_have_text(step)


def find_segments(page):
    """From the Build page to a painted Explore page."""
    page.get_by_role("button", name="Find segments").click()
    appears(page, "#explore-boxes .barlayer .point")


def active_jobs(data_dir):
    store = Store(data_dir)
    return [
        (project, job) for project in map(store.open, store.ids()) for job in project.jobs() if job.active
    ]


def cancel_jobs(data_dir):
    for project, job in active_jobs(data_dir):
        project.cancel_job(job.id)


def wait_for_jobs(data_dir):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while active_jobs(data_dir):
        assert time.monotonic() < deadline, "a job did not end"
        time.sleep(0.1)


def cut_to(page, segments):
    page.locator(".cut-ticks").get_by_text(str(segments), exact=True).click()
    appears(page, f'.segment-list [data-cut="{segments}"]')


def figure(page, chart_id):
    """The data and layout that a chart has drawn."""
    return page.eval_on_selector(
        f"#{chart_id} .chart-plot", "plot => ({data: plot.data, layout: plot.layout})"
    )


@contextmanager
def drag_line_to(page, segments):
    """Yields while the mouse is still down, once the page shows the new cut."""
    heights = figure(page, "explore-tree")["layout"]["meta"]["cuts"]
    frame, line = page.locator(".cut-frame").bounding_box(), page.locator(".cut-line").bounding_box()
    x = line["x"] + line["width"] - 20
    page.mouse.move(x, line["y"] + line["height"] / 2)
    page.mouse.down()
    page.mouse.move(x, frame["y"] + frame["height"] * (1 - heights[str(segments)]), steps=5)
    page.wait_for_selector(f'.segment-list [data-cut="{segments}"]')
    yield
    page.mouse.up()


def settle(page):
    """Wait until no callback has been under way for a moment."""
    page.evaluate(
        """() => new Promise((resolve) => {
            let quiet = 0;
            const timer = setInterval(() => {
                quiet = !window.store || window.store.getState().isLoading ? 0 : quiet + 1;
                if (quiet >= 6) resolve(clearInterval(timer));
            }, 30);
        })"""
    )
