"""The wheel holds all that the product needs, away from the checkout."""

import subprocess
import sys
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

import segdash
from tests.browser.driving import serving, upload, watched_page
from tests.segments.samples import three_types

ROOT = Path(segdash.__file__).parent.parent


def test_the_wheel_holds_every_file_and_serves_the_page(browser, tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel, site], check=True)
    for source, installed in (
        (ROOT / "segdash", site / "segdash"),
        (ROOT / "assets", site / "segdash/assets"),
    ):
        files = [path for path in source.rglob("*.*") if path.is_file() and "__pycache__" not in path.parts]
        assert [path for path in files if not (installed / path.relative_to(source)).exists()] == []

    where = [sys.executable, "-c", "import segdash; print(segdash.__file__)"]
    assert subprocess.check_output(where, cwd=site, text=True).startswith(str(site))
    three_types()[0].to_csv(tmp_path / "guests.csv", index=False)
    with serving(tmp_path / "data", cwd=site) as url:
        page = watched_page(browser, url)
        upload(page, url, tmp_path / "guests.csv")
        page.wait_for_selector("#build-sample table")
        page.context.close()
    assert page.faults == []
