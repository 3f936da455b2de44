import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from segdash.projects.store import Store
from tests.browser.driving import find_segments, go_to, upload
from tests.survey.tables import simulated


def open_data(page, server, path):
    upload(page, server, path)
    go_to(page, "Data")
    page.wait_for_selector(".ag-row")


def project_of(page, data_dir):
    return Store(data_dir).open(re.search(r"/p/(\w+)/", page.url)[1])


def cell(page, name, column):
    return page.locator(f'.ag-row[row-id="{name}"] [col-id="{column}"]')


def select(page, words, count):
    page.fill("#data-search", words)
    expect(page.locator('.ag-row [col-id="label"]')).to_have_count(count)
    page.locator(".ag-header-select-all input:visible").check()
    expect(page.locator(".data-selection")).to_be_visible()


def type_into(page, name, column, text):
    cell(page, name, column).dblclick()
    page.locator(".ag-cell-inline-editing input").fill(text)
    page.keyboard.press("Enter")


def test_questions_edits_and_preparation(page, server, data_dir, tmp_path):
    frame = simulated().replace({"Yes": 2, "No": 1})
    frame.loc[:2, "weight"] = 0
    frame.to_csv(tmp_path / "guests.csv", index=False)
    open_data(page, server, tmp_path / "guests.csv")
    project = project_of(page, data_dir)
    expect(page.locator("#data-summary")).to_contain_text("3 zero weight")

    page.get_by_role("button", name="No, 2 means yes").click()
    expect(cell(page, "hiking", "answers")).to_have_text("Yes = 2, no = 1")
    expect(page.locator("#data-findings")).not_to_contain_text("Does 1 mean yes")
    page.get_by_role("button", name="Show the 6 basis variables").click()
    expect(page.locator("#data-selection h2")).to_have_text("6 variables")

    type_into(page, "spa", "label", "<b>Spa</b> & sauna")
    expect(page.locator("#data-selection h2")).to_have_text("<b>Spa</b> & sauna")
    expect(cell(page, "spa", "label")).to_have_text("<b>Spa</b> & sauna")
    cell(page, "region", "kind").dblclick()
    page.locator(".ag-cell-inline-editing .ag-picker-field-wrapper").click()
    page.get_by_role("option", name="number").and_(page.locator(".ag-list-item")).click()
    expect(page.locator("#toast")).to_contain_text("holds no numbers")
    expect(cell(page, "region", "kind")).to_have_text("categories")

    page.reload()
    select(page, "Q2_", 3)
    page.get_by_label("Neutral is missing").check()
    expect(cell(page, "Q2_3", "missing")).to_have_text("Neutral")
    page.get_by_label("Move Agree up").click()
    expect(cell(page, "Q2_1", "answers")).to_contain_text("Strongly disagree < Agree < Disagree")
    page.get_by_label("Move Agree down").click()
    expect(cell(page, "Q2_1", "answers")).to_contain_text("Disagree < Agree")
    page.get_by_role("button", name="Top 2").click()
    expect(cell(page, "Q2_1_top2", "answers")).to_have_text("Yes = Agree, Strongly agree")
    page.get_by_role("button", name="Flag straight-liners").click()
    page.get_by_role("button", name="Leave out").click()
    ratings = frame[["Q2_1", "Q2_2", "Q2_3"]]
    kept = 120 - ((ratings.nunique(axis=1) == 1) & (ratings.Q2_1 != "Neutral")).sum()
    expect(page.locator("#data-steps")).to_contain_text(f"{kept} of 120 respondents pass")
    assert project.survey().included().sum() == kept < 120
    assert project.upload.read_bytes() == (tmp_path / "guests.csv").read_bytes()


def test_answers_named_like_a_forms_properties_are_merged_and_filtered(page, server, data_dir, tmp_path):
    pd.DataFrame({"wants": ["matches", "dataset", "action"] * 10, "a": [0, 1] * 15}).to_csv(
        tmp_path / "w.csv", index=False
    )
    open_data(page, server, tmp_path / "w.csv")
    select(page, "wants", 1)
    page.get_by_text("Filter the respondents").click()
    page.locator("[data-action=keep-answers]").get_by_label("matches").check()
    page.get_by_role("button", name="Keep only these").click()
    expect(page.locator("#data-steps")).to_contain_text("10 of 30 respondents pass")
    page.get_by_text("Merge answers").click()
    for answer in ("matches", "dataset"):
        page.locator("[data-action=merge]").get_by_label(answer).fill("both")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.locator("#toast")).to_contain_text("Added 1")
    (merged,) = (v for v in project_of(page, data_dir).survey().variables if v.derived)
    assert set(merged.answers) == {"action", "both"}


def test_reading_again_with_other_options(page, server, tmp_path):
    (tmp_path / "towns.csv").write_bytes(("town;a;b\n" + "Plzeň;1;0\nBrno;0;1\n" * 5).encode("cp1250"))
    open_data(page, server, tmp_path / "towns.csv")
    page.on("dialog", lambda dialog: dialog.accept())
    expect(page.get_by_text("Is this spelled right: “Plzeò”")).to_be_visible()
    page.get_by_label("Encoding").select_option("cp1250")
    page.get_by_role("button", name="Read again").click()
    expect(cell(page, "town", "answers")).to_have_text("Brno, Plzeň")


def test_a_file_that_could_not_be_read_gets_another_try(page, server, data_dir, tmp_path):
    (tmp_path / "notes.csv").write_text("x,y\nx,y\na,b,c\n1,0,1\n0,1,1\n")
    project = Store(data_dir).create("Notes", upload=tmp_path / "notes.csv")
    project.create_job("read")
    page.goto(f"{server}/p/{project.id}/data")
    expect(page.locator("#data-reread")).to_contain_text("Line 3")
    page.get_by_label("Rows above the header").fill("2")
    page.get_by_role("button", name="Read again").click()
    expect(page.locator("#data-summary")).to_contain_text("2 respondents and 3 columns")


def test_two_thousand_variables_draw_only_the_rows_in_view(page, server, tmp_path):
    names = [f"Q{number // 10 + 1}_{number % 10 + 1}" for number in range(2000)]
    pd.DataFrame(np.random.default_rng(0).integers(0, 2, (50, 2000)), columns=names).to_csv(
        tmp_path / "wide.csv", index=False
    )
    open_data(page, server, tmp_path / "wide.csv")
    assert page.locator('.ag-row [col-id="label"]').count() < 60
    select(page, "Q200_", 10)
    page.locator('[data-field="role"]').select_option("ignore")
    expect(cell(page, "Q200_10", "role")).to_have_text("ignore")


@pytest.mark.parametrize(
    ("file", "weight", "assigned", "wording"),
    [
        ("studies/538_thanksgiving.csv", None, 964, "Mashed potatoes"),
        ("exports/spss_cola_mrsets.sav", None, 327, "Diet Coke"),
        ("studies/hdv2003.csv", "poids", 2000, "cinema"),
    ],
)
def test_real_files_go_from_upload_to_segments_untouched(
    page, server, data_dir, shared, file, weight, assigned, wording
):
    open_data(page, server, shared / "surveys" / file)
    page.get_by_role("link", name="Go on to Build").click()
    find_segments(page)
    expect(page.locator("#explore-boxes")).to_contain_text(wording)
    (run,) = project_of(page, data_dir).runs()
    sizes = np.bincount(run.study().solution.labels(3))[1:]
    assert (run.recipe.weight, sizes.sum()) == (weight, assigned)
    assert sizes.min() > 0.05 * assigned
