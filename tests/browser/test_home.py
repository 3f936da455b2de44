"""Uploads, the list of projects, and a job that outlives its page."""

import os
import signal

from playwright.sync_api import expect

from tests.browser.driving import PATIENCE_MS, watched_page
from tests.jobs.servers import Installation
from tests.projects.samples import new_run, small_project


def test_an_unreadable_file_is_explained_then_renamed_and_deleted(page, server, tmp_path):
    (tmp_path / "Blank export.csv").touch()
    page.goto(server)
    page.locator(".upload-zone input").set_input_files(tmp_path / "Blank export.csv")
    expect(page.locator("#home-opening .notice")).to_contain_text("empty", timeout=PATIENCE_MS)
    expect(page.get_by_role("link", name="Choose how the file is read")).to_be_visible()

    page.get_by_role("row", name="Blank export").get_by_role("button", name="Rename").click()
    expect(page.get_by_label("New name")).to_be_focused()
    page.get_by_label("New name").fill("<i>Discard</i>")
    page.keyboard.press("Enter")
    page.get_by_role("row", name="<i>Discard</i>").get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.locator("#home-projects")).not_to_contain_text("Discard")


def test_a_job_is_found_again_after_a_reload_a_dropped_network_and_a_kill(browser, tmp_path):
    server = Installation(tmp_path)
    project = small_project(server.store)
    trap = server.trap_save("solution")
    project.create_job("fit", run_id=new_run(project).id)
    page = watched_page(browser, server.url)
    try:
        server.serve()
        process = trap.caught()
        page.goto(f"{server.url}/p/{project.id}/build")
        page.reload()
        expect(page.locator(".job-panel")).to_contain_text("Saving the segments · 97%")

        with page.expect_event("requestfailed"):
            page.context.set_offline(True)
        os.kill(process, signal.SIGKILL)
        trap.release()
        page.context.set_offline(False)
        expect(page.locator(".job-panel")).to_contain_text("was interrupted")
        page.locator(".job-panel").get_by_role("button", name="Try again").click()
        page.wait_for_url("**/explore?*", timeout=PATIENCE_MS)
    finally:
        page.context.close()
        server.close()
