"""Shaping, naming and presenting segments."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    cancel_jobs,
    cut_to,
    find_segments,
    go_to,
    upload,
    wait_for_jobs,
    watched_page,
)
from tests.segments.samples import three_types

HOSTILE = '<b>Spa</b> & "more" %{y} 温泉'


@pytest.fixture
def explored(page, server, data_dir, tmp_path):
    cancel_jobs(data_dir)
    three_types()[0].to_csv(tmp_path / "guests.csv", index=False)
    upload(page, server, tmp_path / "guests.csv")
    find_segments(page)
    cut_to(page, 3)
    return page


def name_field(page, number):
    return page.get_by_label(f"Name of segment {number}")


def rename(page, number, name):
    name_field(page, number).fill(name)
    page.keyboard.press("Enter")


def sizes(page):
    return [int(text) for text in page.locator(".segment-list .respondents").all_inner_texts()]


def test_a_workshop(explored):
    page, before = explored, sizes(explored)
    page.get_by_role("button", name="3: highlight").click()
    expect(page.locator(".inspector .preview")).to_contain_text("A split would give")
    page.get_by_role("button", name="Split", exact=True).click()
    expect(page.locator("#explore-tools h1")).to_have_text("4 segments")
    after = sizes(page)
    assert after[:2] == before[:2]
    assert sum(after[2:]) == before[2]

    automatic = name_field(page, 2).input_value()
    rename(page, 1, HOSTILE)
    expect(page.locator("#explore-boxes")).to_contain_text("<b>Spa</b>")
    rename(page, 2, "Second thoughts")
    expect(page.locator("#explore-boxes")).to_contain_text("Second thoughts")
    page.get_by_role("button", name="Undo").click()
    expect(name_field(page, 2)).to_have_value(automatic)

    page.reload()
    expect(name_field(page, 1)).to_have_value(HOSTILE)
    assert sizes(page) == after
    page.get_by_role("button", name="Redo").click()
    expect(name_field(page, 2)).to_have_value("Second thoughts")

    page.get_by_role("link", name="Present").click()
    expect(page.locator(".present-place")).to_have_text("1 / 8")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_label("Name of this segment")).to_have_value(HOSTILE)
    for slide in range(3, 9):
        page.keyboard.press("ArrowRight")
        expect(page.locator(".present-place")).to_have_text(f"{slide} / 8")
    expect(page.locator("#present-chart")).to_contain_text("Second thoughts")
    page.keyboard.press("ArrowUp")
    expect(page.locator(".present-place")).to_have_text("7 / 7")
    page.get_by_role("link", name="Exit").click()
    expect(name_field(page, 1)).to_have_value(HOSTILE)


def test_order_colour_notes_and_the_final_segmentation_are_kept(explored):
    page, before = explored, sizes(explored)
    page.get_by_role("button", name="2: highlight").click()
    page.get_by_label("Colour").fill("#112233")
    expect(page.locator(".inspector")).to_have_css("border-left-color", "rgb(17, 34, 51)")
    page.get_by_label("Notes on this segment").fill("Ask about price")
    page.get_by_role("button", name="Move up").click()
    expect(page.locator(".segment-list .focused .swatch")).to_have_text("1")
    page.locator("summary", has_text="Save").click()
    page.get_by_label("Name of the segmentation").fill("For the board")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Mark as final").click()
    expect(page.locator(".saved .tag")).to_have_text("final")

    page.goto(page.url.split("?")[0])
    expect(page.locator(".cut-name")).to_have_text("For the board")
    assert sizes(page) == [before[1], before[0], before[2]]
    expect(page.locator(".segment-list .swatch").first).to_have_css("background-color", "rgb(17, 34, 51)")
    go_to(page, "Describe")
    expect(page.locator(".segment-card").first).to_contain_text("Ask about price")


def test_two_people_do_not_overwrite_each_other(explored, browser, server, data_dir):
    # Arriving badges redraw a page, which would then show the colleague's edits.
    wait_for_jobs(data_dir)
    explored.reload()
    colleague = watched_page(browser, server)
    colleague.goto(explored.url)
    expect(name_field(colleague, 1)).to_be_visible()
    name_field(colleague, 1).fill("Ramblers")
    rename(explored, 1, "Walkers")
    expect(explored.locator("#explore-boxes")).to_contain_text("Walkers")
    colleague.evaluate("segdash.go({})")
    expect(colleague.locator("#explore-boxes")).to_contain_text("Walkers")
    colleague.keyboard.press("Enter")
    expect(colleague.locator("#toast")).to_contain_text("changed this to “Walkers”")
    expect(name_field(colleague, 1)).to_have_value("Walkers")
    rename(colleague, 2, "Bathers")
    expect(colleague.locator("#explore-boxes")).to_contain_text("Bathers")
    colleague.context.close()
    explored.get_by_role("button", name="Undo").click()
    expect(explored.locator("#toast")).to_contain_text("nothing was undone")
    expect(name_field(explored, 2)).to_have_value("Bathers")
