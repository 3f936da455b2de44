"""From the first start to a client's link, under a sub-path."""

import re
from contextlib import suppress

from playwright.sync_api import Error, expect

from segdash.segments.workshop import DOCUMENT, Workshop
from tests.browser.driving import cut_to, find_segments, upload, watched_page
from tests.jobs.servers import Installation, until
from tests.projects.samples import small_frame
from tests.web.team import PASSWORD


def choose_password(page):
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    page.get_by_role("button", name="Save and sign in").click()
    expect(page.locator(".upload-zone")).to_be_visible()


def test_a_team_shares_a_project_and_a_client_moves_the_cut(browser, tmp_path):
    server = Installation(tmp_path, traps=False)
    url = server.environment["SEGDASH_PUBLIC_URL"] = f"{server.url}/research"
    small_frame().to_csv(tmp_path / "wave.csv", index=False)
    chief, colleague, client = pages = [watched_page(browser, f"{url}/") for _ in range(3)]
    try:
        server.serve()
        chief.goto(until(lambda: re.search(r"http\S+/welcome/\w+", server.log.read_text()))[0])
        chief.get_by_label("Name or email").fill("Chief")
        choose_password(chief)
        chief.locator(".account-menu summary").click()
        chief.get_by_role("link", name="Accounts").click()
        chief.get_by_label("Name or email").fill("Colleague")
        chief.get_by_role("button", name="Add account").click()
        colleague.goto(chief.get_by_label("One-time link").input_value())
        choose_password(colleague)

        upload(chief, f"{url}/", tmp_path / "wave.csv")
        find_segments(chief)
        (run,) = server.store.open(server.store.ids()[0]).runs()
        run.documents.update(
            DOCUMENT, Workshop, lambda edits: edits.save("Final", run.study().solution.cut(3))
        )
        chief.goto(f"{url}/")
        chief.get_by_role("button", name="Share", exact=True).click()
        chief.get_by_label("Colleague").select_option(label="Colleague")
        chief.get_by_role("button", name="Share project").click()
        expect(chief.get_by_label("What Colleague may do")).to_be_visible()
        chief.get_by_role("button", name="Make link").click()
        client.goto(chief.get_by_label("Link to Final").input_value())
        colleague.reload()
        expect(colleague.get_by_text("Shared with you")).to_be_visible()

        client.wait_for_selector('.segment-list [data-cut="3"]')
        cut_to(client, 5)
        expect(client.get_by_text("Guest · read-only")).to_be_visible()
        expect(client.locator("#toast .notice")).to_have_count(0)
        assert [page.faults for page in pages] == [[], [], []]

        chief.get_by_role("button", name="Revoke").click()
        expect(chief.get_by_label("Link to Final")).to_have_count(0)
        # A request that the page makes by itself may get there first, and reload it under this one.
        with suppress(Error):
            client.evaluate("segdash.go({cut: 4})")
        expect(client.get_by_text("This link no longer works")).to_be_visible()
        chief.locator(".account-menu summary").click()
        chief.get_by_role("button", name="Sign out").click()
        expect(chief.get_by_role("heading", name="Sign in")).to_be_visible()
    finally:
        for page in pages:
            page.context.close()
        server.close()
