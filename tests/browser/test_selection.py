"""From the second example, through the choice of variables, to segments."""

import re

from playwright.sync_api import expect

from segdash.examples.customers import INFORMATIVE
from segdash.projects.store import Store
from tests.browser.driving import PATIENCE_MS, figure, go_to


def take(page, button, data_dir):
    """Start a run from the panel, and return its recipe once Explore has drawn it."""
    page.get_by_role("button", name=button).click()
    page.wait_for_url(re.compile(r"/explore\?"), timeout=PATIENCE_MS)
    page.wait_for_selector("#explore-boxes .barlayer .point")
    return Store(data_dir).open(re.search(r"/p/(\w+)/", page.url)[1]).runs()[0].recipe


def test_the_kept_variables_go_into_bagged_clustering_or_stay_latent_classes(page, server, data_dir):
    page.goto(server)
    page.locator("[data-example=customers]").click()
    page.wait_for_url(re.compile(r"/p/\w+/"), timeout=PATIENCE_MS)
    go_to(page, "Build")
    page.get_by_role("button", name="Rank the ticked variables").click()
    expect(page.locator(".selection-verdict")).to_contain_text(
        "6 of 100 variables tell 4 segments apart", timeout=PATIENCE_MS
    )
    recipe = take(page, "Bagged clustering on the 6 kept", data_dir)
    assert (recipe.method, set(recipe.basis)) == ("bagged", set(INFORMATIVE))

    go_to(page, "Build")
    page.get_by_text("94 masking").click()
    page.get_by_label("Use of Loyalty cards held").select_option("in")
    expect(page.get_by_role("button", name="Bagged clustering on the 7 kept")).to_be_visible()
    page.locator("select[name=weight]").select_option("age")
    expect(page.locator("#selection-stale")).to_contain_text("Rank the variables again")
    page.locator("select[name=weight]").select_option("")
    recipe = take(page, "Accept the latent classes", data_dir)
    assert (recipe.method, recipe.forced) == ("latent-class", ("cards",))

    expect(page.locator(".segment-list .respondents")).to_have_count(4)
    chart = page.locator(".flow .chart").get_attribute("id")
    assert "<b>4 segments</b>" in figure(page, chart)["layout"]["xaxis"]["ticktext"]
    box = page.locator(".flow .trace.bars").nth(1).locator(".point").first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".segment-list .respondents")).to_have_count(3)
