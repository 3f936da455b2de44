"""The main job: upload, run, and move the cut."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy import stats

import segdash
from segdash.analysis.profiles import profile
from segdash.analysis.study import Study
from tests.browser.driving import cut_to, drag_line_to, figure, find_segments, go_to, upload
from tests.segments.samples import ITEMS, three_types


def explore(page, server, path):
    upload(page, server, path)
    go_to(page, "Build")
    basis = page.eval_on_selector_all("input[name=basis]:checked", "boxes => boxes.map(box => box.value)")
    find_segments(page)
    survey = segdash.read_survey(path)
    return Study(survey, segdash.fit(survey, basis))


def check_sizes_and_boxes(page, view):
    sizes = np.bincount(view.labels())[1:]
    expect(page.locator(".segment-list .respondents")).to_have_text([f"{size:,}" for size in sizes])
    drawn = figure(page, "explore-boxes")["data"][1]
    boxes = profile(view).boxes
    colours, pixels = np.array(drawn["marker"]["line"]["color"]), np.array(drawn["x"]) - 2
    lengths = np.concatenate([pixels[colours == segment.colour] for segment in view.segments])
    expected = (boxes[..., 3] - boxes[..., 1]).ravel()
    assert lengths / lengths.max() == pytest.approx(expected / expected.max(), abs=0.02)


def check_p_value(page, name, expected):
    shown = page.locator(f'tbody[data-variable="{name}"] .p-value').text_content()
    if expected < 0.001:
        assert "<" in shown
    else:
        assert float(shown) == pytest.approx(expected, abs=0.0051 if expected >= 0.01 else 0.00051)


@pytest.fixture
def survey_file(tmp_path):
    three_types(agreement=0.8)[0].to_csv(tmp_path / "guests.csv", index=False)
    return tmp_path / "guests.csv"


def test_the_page_follows_the_dragged_line(page, server, survey_file):
    study, frame = explore(page, server, survey_file), pd.read_csv(survey_file)
    assert list(study.solution.recipe.basis) == ITEMS
    for k in (3, 7):
        with drag_line_to(page, k):
            check_sizes_and_boxes(page, study.view(k))

    page.get_by_role("button", name="Background").click()
    for k in (2, 4):
        with drag_line_to(page, k):
            labels = study.solution.labels(k)
            check_p_value(page, "region", stats.chi2_contingency(pd.crosstab(frame.region, labels)).pvalue)
            check_p_value(page, "age", stats.kruskal(*(ages for _, ages in frame.age.groupby(labels))).pvalue)

    with page.expect_download() as download:
        page.get_by_role("link", name="Segments as CSV").click()
    assert pd.read_csv(download.value.path()).segment.tolist() == labels.tolist()


def test_keys_slider_back_and_highlights(page, server, survey_file):
    explore(page, server, survey_file)
    title = page.locator("#explore-tools h1")
    page.keyboard.press("ArrowDown")
    expect(title).to_have_text("6 segments")
    page.get_by_role("slider", name="Number of segments").fill("20")
    expect(title).to_have_text("20 segments")
    cut_to(page, 3)
    page.go_back()
    expect(title).to_have_text("20 segments")
    page.go_forward()
    expect(title).to_have_text("3 segments")

    block = page.locator("#explore-tree .barlayer .trace").nth(1).locator(".point").nth(1).bounding_box()
    page.mouse.click(block["x"] + block["width"] / 2, block["y"] + block["height"] / 2)
    expect(page.locator(".segment-list .focused .swatch")).to_have_text("2")
    label = page.locator("#explore-boxes text").get_by_text("sauna", exact=True).bounding_box()
    page.mouse.click(label["x"] + 5, label["y"] + 5)
    expect(page.locator(".segment-list th.item")).to_have_text("sauna")
    page.get_by_role("button", name="Background").click()
    expect(page.locator("#explore-table thead .is-focus").first).to_contain_text("2")

    for kind, start in (("PNG", b"\x89PNG"), ("SVG", b"<svg")):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"{kind} of Dendrogram").click()
        assert download.value.path().read_bytes().startswith(start)


@pytest.mark.parametrize(("name", "items", "metric"), [("vacation", 20, "Age"), ("volunteers", 19, None)])
def test_real_surveys(page, server, shared, name, items, metric):
    path = shared / "surveys" / "studies" / f"{name}.csv"
    study, frame = explore(page, server, path), pd.read_csv(path)
    assert list(study.solution.recipe.basis) == list(frame.columns[-items:])
    with drag_line_to(page, 4):
        check_sizes_and_boxes(page, study.view(4))
    page.get_by_role("button", name="Background").click()
    labels, gender = study.solution.labels(4), frame.columns[0]
    check_p_value(page, gender, stats.chi2_contingency(pd.crosstab(frame[gender], labels)).pvalue)
    if metric:
        check_p_value(
            page, metric, stats.kruskal(*(ages for _, ages in frame[metric].groupby(labels))).pvalue
        )


def test_a_basis_that_cannot_work_is_explained(page, server, survey_file):
    upload(page, server, survey_file)
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#build-count")).to_contain_text("0 basis variables")
    page.get_by_role("button", name="Find segments").click()
    expect(page.locator("#toast")).to_contain_text("nothing to segment on")
    page.locator("[data-build-battery]").first.check()
    expect(page.locator("#build-count")).to_contain_text("6 basis variables")
    go_to(page, "Explore")
    expect(page.get_by_role("link", name="Build segments")).to_be_visible()
    page.goto(re.sub(r"/p/\w+", "/p/0123", page.url))
    expect(page.locator(".empty-state")).to_contain_text("does not exist")
