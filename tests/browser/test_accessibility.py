from axe_playwright_python.sync_playwright import Axe

from tests.browser.driving import PATIENCE_MS, find_segments, go_to, settle, upload
from tests.segments.samples import three_types


def serious_faults(page):
    settle(page)
    found = Axe().run(page).response["violations"]
    return [
        (page.url, fault["id"], [node["html"][:160] for node in fault["nodes"][:3]])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


def test_no_page_has_a_serious_fault(page, server, tmp_path):
    three_types()[0].to_csv(tmp_path / "guests.csv", index=False)
    upload(page, server, tmp_path / "guests.csv")
    find_segments(page)
    page.get_by_role("button", name="1: highlight").click()
    faults = serious_faults(page)
    for step in ("Data", "Build", "Describe", "Deliver", "Validate", "Explore"):
        go_to(page, step)
        page.locator(".job-panel progress").wait_for(state="detached", timeout=PATIENCE_MS)
        faults += serious_faults(page)
        for tab in page.locator(".tabs > *").all()[1:]:
            tab.click()
            settle(page)
            page.locator(".job-panel progress").wait_for(state="detached", timeout=PATIENCE_MS)
            faults += serious_faults(page)
    page.get_by_role("link", name="Present").click()
    for _ in range(2):
        faults += serious_faults(page)
        page.keyboard.press("ArrowRight")
    page.goto(server)
    faults += serious_faults(page)
    assert not faults, "\n".join(map(str, faults))
