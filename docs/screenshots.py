"""Make the manual's screenshots again: python -m docs.screenshots"""

import argparse
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from tests.browser.driving import chromium, find_segments, go_to, serving, settle, wait_for_jobs, watched_page


def shoot(page: Page, path: Path) -> None:
    page.mouse.move(0, 0)
    settle(page)
    page.wait_for_timeout(500)
    page.screenshot(path=path)
    # A palette makes the file a third of the size.
    Image.open(path).convert("RGB").quantize(dither=Image.Dither.NONE).save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=Path(__file__).parent / "images")
    images = parser.parse_args().into
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(folder) as url,
        chromium(shutil.which("chromium")) as browser,
    ):
        page = watched_page(browser, url)
        page.goto(url)
        page.wait_for_selector("[data-example]")
        shoot(page, images / "home.png")
        page.locator("[data-example=guests]").click()
        page.wait_for_selector("#build-sample table")
        shoot(page, images / "build.png")
        find_segments(page)
        wait_for_jobs(Path(folder))
        for step in ("Data", "Explore", "Validate", "Describe", "Deliver"):
            go_to(page, step)
            shoot(page, images / f"{step.lower()}.png")
        assert not page.faults, page.faults


if __name__ == "__main__":
    main()
