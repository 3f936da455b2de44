import re

import openpyxl
import pytest
from playwright.sync_api import expect
from pptx import Presentation

import segdash
from segdash.exports.deliverables import write
from segdash.projects.archive import import_project
from segdash.projects.job import queue_lock
from segdash.projects.store import Store
from segdash.segments.storage import load_model
from segdash.segments.workshop import DOCUMENT, Workshop
from tests.analysis.validation.studies import three_types
from tests.browser.driving import PATIENCE_MS, choose_file, figure, watched_page
from tests.exports.samples import BASIS, MARKUP, NAMES, awkward_frame, awkward_view, csv_rows


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    return awkward_view(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def run(view, data_dir, server):
    project = Store(data_dir).create("Awkward", survey=view.study.survey, simulated=True)
    run = project.create_run(view.study.solution.recipe)
    run.save_solution(view.study.solution)
    run.documents.write(DOCUMENT, Workshop(styles=view.segmentation.styles))
    return run


@pytest.fixture
def deliver(page, server, run):
    def open_tab(title):
        page.goto(f"{server}/p/{run.project.id}/deliver?cut=3")
        page.get_by_role("button", name=title).click()
        expect(page.get_by_role("button", name=title)).to_have_attribute("aria-pressed", "true")
        return page

    return open_tab


def fetch(page, title, folder):
    with page.expect_download(timeout=PATIENCE_MS) as download:
        page.get_by_title(title).click()
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


def test_the_stability_check_arrives_by_itself(page, server, data_dir):
    project = Store(data_dir).create("Three types", survey=segdash.Survey.from_frame(three_types(120)))
    solution = segdash.fit(project.survey(), method="kmeans", segments=3)
    run = project.create_run(solution.recipe)
    run.save_solution(solution)
    project.create_job("validate", run_id=run.id)
    with queue_lock(data_dir):
        page.goto(f"{server}/p/{project.id}/deliver")
        expect(page.locator("#deliver-head")).to_contain_text("has not finished")
    expect(page.locator(".deliver-segments .tag")).to_have_count(3, timeout=PATIENCE_MS)
    expect(page.locator("#deliver-head")).not_to_contain_text("has not finished")


def test_one_click_gives_each_file_with_the_analysts_names(deliver, view, tmp_path):
    page = deliver("Files for the client")
    expect(page.locator(".deliver-segments")).to_contain_text(MARKUP)
    Presentation().save(tmp_path / "agency.pptx")
    choose_file(page, tmp_path / "agency.pptx")
    expect(page.get_by_role("button", name="Remove the template")).to_be_visible()
    deck = Presentation(fetch(page, "Download the deck", tmp_path))
    assert deck.slide_width == Presentation().slide_width
    assert f"1. {NAMES[0]}" in [slide.shapes.title.text for slide in deck.slides]
    rows = csv_rows(fetch(page, "Data with segments (.csv)", tmp_path))
    assert [int(row["segment"]) for row in rows] == view.labels().tolist()
    page.reload()
    expect(page.get_by_role("link", name="Awkward - PowerPoint deck.pptx")).to_be_visible()
    page.get_by_role("button", name="More segments").click()
    expect(page.get_by_text("Last made")).to_have_count(0)


def test_the_typing_tool_follows_the_analysts_choices(deliver, tmp_path):
    page = deliver("Typing tool")
    expect(page.locator("#typing-accuracy")).to_contain_text("Everyone", timeout=PATIENCE_MS)
    page.locator("#typing-forced").select_option(label="likes b")
    expect(page.locator(".typing-question").first).to_contain_text("likes b", timeout=PATIENCE_MS)
    page.locator("#typing-length").select_option(str(len(BASIS)))
    expect(page.locator(".typing-question")).to_have_count(len(BASIS))
    assert figure(page, "typing-chart")["data"][-1]["x"] == list(range(1, len(BASIS) + 1))
    page.locator(".typing-question").first.get_by_role("combobox").select_option("Yes")
    expect(page.locator(".typed")).to_contain_text(re.compile("|".join(map(re.escape, NAMES))))
    sheet = openpyxl.load_workbook(fetch(page, "Download the typing tool", tmp_path))["One person"]
    asked = [row[1].value for row in sheet[5 : 4 + len(BASIS)]]
    assert asked[0] == "likes b" and set(asked) == set(BASIS)


def test_a_wave_is_checked_then_scored(deliver, view, tmp_path):
    page = deliver("Score a new wave")
    awkward_frame(200, seed=1).drop(columns="trust").to_csv(tmp_path / "spring.csv", index=False)
    choose_file(page, tmp_path / "spring.csv")
    expect(page.locator(".mismatches")).to_contain_text("no variable “trust”", timeout=PATIENCE_MS)
    expect(page.locator(".wave-sizes")).to_have_count(0)
    page.get_by_role("button", name="Score without the missing variables").click()
    expect(page.locator(".wave-sizes")).to_contain_text(f"{view.segments[0].share:.1%}", timeout=PATIENCE_MS)
    rows = csv_rows(fetch(page, "ID and segment (.csv)", tmp_path))
    first = page.locator(".wave-sizes tbody tr").first.locator("td").last
    expect(first).to_have_text(str(sum(row["segment"] == "1" for row in rows)))
    assert len(rows) == 200
    assert set(load_model(fetch(page, "Download the model", tmp_path))[1].styles.names.values()) == set(NAMES)


def test_the_project_moves_as_one_file(deliver, run, tmp_path):
    page = deliver("Move or reproduce")
    expect(page.locator(".python-lines")).to_contain_text("solution.labels(3)")
    moved = import_project(Store(tmp_path / "there"), fetch(page, "Download the project", tmp_path))
    assert moved.runs()[0].recipe == run.recipe


def test_the_report_moves_the_cut_offline(browser, view, tmp_path):
    write(view, tmp_path / "report.html")
    url = (tmp_path / "report.html").as_uri()
    page = watched_page(browser, url)
    page.context.set_offline(True)
    page.goto(url)
    expect(page.locator(".segment-card")).to_have_count(3)
    expect(page.locator(".sizes")).to_contain_text(MARKUP)
    page.get_by_label("Number of segments").press("ArrowRight")
    expect(page.locator(".segment-card")).to_have_count(4)
    page.locator('[data-figure="tree"]').click(position={"x": 300, "y": 15})
    expect(page.locator(".segment-card")).to_have_count(2)
    expect(page.locator('[data-figure="boxes"] .barlayer .point').first).to_be_attached()
    page.context.close()
    assert page.faults == []
