"""Time from an action in Chromium to the painted page."""

import statistics
from collections.abc import Iterable

from playwright.sync_api import Page

from tests.browser.driving import settle

_START = """() => {
    window.painted = { start: performance.now() };
    window.watcher?.disconnect();
    window.watcher = new MutationObserver(() =>
        requestAnimationFrame(() => setTimeout(() => (window.painted.end = performance.now()))));
    window.watcher.observe(document.getElementById("page"), { childList: true, subtree: true });
}"""


def paint_seconds(page: Page, action: str) -> float:
    """From a JavaScript statement to the frame after the last change that it causes in the page."""
    page.evaluate(f"() => {{ ({_START})(); {action} }}")
    page.wait_for_function("() => window.painted.end", polling=50)
    settle(page)
    return page.evaluate("() => window.painted.end - window.painted.start") / 1000


def median_paint(page: Page, actions: Iterable[str]) -> float:
    return statistics.median(paint_seconds(page, action) for action in actions)


def go(**query: object) -> str:
    """What the line, the slider and the tabs do."""
    return "segdash.go({" + ", ".join(f"{key}: '{value}'" for key, value in query.items()) + "})"


def click(selector: str) -> str:
    return f"document.querySelector(`{selector}`).click()"


def rename(name: str) -> str:
    return (
        "const field = document.querySelector('.segment-list textarea');"
        f"field.value = '{name}'; field.dispatchEvent(new Event('change', {{ bubbles: true }}))"
    )
