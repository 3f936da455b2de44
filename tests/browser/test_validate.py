import pytest
from playwright.sync_api import expect

import segdash
from segdash.projects.store import Store
from segdash.segments.recipe import Recipe
from tests.analysis.validation.studies import three_types
from tests.browser.driving import PATIENCE_MS, figure, go_to

MARKUP = "<b>Hiking</b> & <img src=x>"


@pytest.fixture(scope="module")
def project(data_dir, server):
    """A k-means run, then a bagged one. The server validates both by itself."""
    store, frame = Store(data_dir), three_types(120)
    project = store.create("Three types", survey=segdash.Survey.from_frame(frame, labels={"item00": MARKUP}))
    for method, settings in (("kmeans", {"segments": range(2, 6)}), ("bagged", {"replicates": 30})):
        run = project.create_run(Recipe.of(project.survey(), list(frame), method, **settings))
        run.save_solution(segdash.fit(project.survey(), list(frame), method, **settings))
        project.create_job("validate", run_id=run.id)
    return project


def scrolled_to(page, chart_id):
    chart = page.locator(f"#{chart_id}")
    chart.scroll_into_view_if_needed()
    return chart


def test_the_verdict_arrives_and_a_proposal_moves_the_cut(page, server, project):
    page.goto(f"{server}/p/{project.id}/validate")
    verdict = page.locator('.verdict[data-complete="true"]')
    expect(verdict).to_contain_text("Distinct natural segments", timeout=PATIENCE_MS)
    expect(page.locator(".levels tbody tr")).to_have_count(9)
    expect(page.locator("#validate-stability .legendtext")).to_have_text(
        ["Your data", "Smooth continuum", "Shuffled answers"]
    )

    page.locator(".proposals").get_by_role("button", name="3 segments").click()
    expect(page.locator(".holding .tag")).to_have_text(["stable"] * 3)
    expect(scrolled_to(page, "validate-gorge").locator(".barlayer .trace")).to_have_count(3)
    expect(scrolled_to(page, "validate-jaccards").locator(".boxlayer .trace")).to_have_count(3)
    expect(scrolled_to(page, "validate-map").locator(".annotation-text", has_text=MARKUP)).to_have_count(1)
    page.get_by_label("Components").select_option("1 and 3")
    expect(page.locator("#validate-map .ytitle")).to_contain_text("Component 3")

    go_to(page, "Explore")
    expect(page.locator(".segment-list .tag")).to_have_text(["stable"] * 3)


def test_charts_out_of_view_are_printed_with_the_cut_on_screen(page, server, project):
    page.goto(f"{server}/p/{project.id}/validate?cut=3")
    panels = scrolled_to(page, "validate-gorge").locator(".barlayer .trace")
    expect(panels).to_have_count(3)
    page.evaluate("scrollTo(0, 0)")
    page.get_by_role("button", name="More segments").click()
    expect(page.locator(".holding tbody tr")).to_have_count(4)
    page.pdf()
    expect(panels).to_have_count(4)


def test_two_segmentations_are_compared(page, server, project):
    page.goto(f"{server}/p/{project.id}/validate?cut=3")
    page.get_by_role("button", name="Compare segmentations").click()
    expect(page.get_by_label("To: run").locator("option:checked")).to_contain_text("k-means")
    expect(page.locator(".moves .matched")).to_have_count(3)
    assert float(page.locator(".agreement dd").first.inner_text()) > 0.9

    page.get_by_label("To: segments").select_option("5")
    expect(page.locator(".moves .heading")).to_have_count(5)
    expect(scrolled_to(page, "validate-flow").locator(".bars .point")).to_have_count(3 + 5)
    assert float(page.locator(".agreement dd").first.inner_text()) < 0.9


def test_methods_are_compared_on_request(page, server, project):
    page.goto(f"{server}/p/{project.id}/validate?tab=methods&cut=4")
    page.get_by_role("button", name="Compare with 20 reruns each").click()
    expect(page.locator(".reruns tbody tr").first).to_contain_text("of 20", timeout=PATIENCE_MS)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Try again")).to_be_visible()

    project.create_job("compare_methods", run_id=project.runs()[0].id, runs=2)
    page.reload()
    expect(page.locator(".reruns tbody tr")).to_have_count(6, timeout=PATIENCE_MS)
    expect(scrolled_to(page, "validate-methods-5").locator(".boxlayer .trace")).to_have_count(6)
    assert [len(trace["median"]) for trace in figure(page, "validate-methods-5")["data"]] == [4] * 6
    expect(page.get_by_role("button", name="Compare with the paper’s 100 reruns")).to_be_visible()
