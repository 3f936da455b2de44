import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from segdash.projects.store import Store
from segdash.segments.fit import fit_recipe
from segdash.segments.recipe import Recipe
from segdash.survey.survey import Survey
from tests.browser.driving import figure, settle

HOSTILE = '<b>R&D</b> %{y} "it\'s" <img src=x>'
JAPANESE = "温泉に行く"
LONG = " ".join(f"word{at:02}" for at in range(29))
BASIS = ["a", "b", "c", "d"]


@pytest.fixture(scope="module")
def study(data_dir):
    """The page's path, the simulated answers, and the solution."""
    random = np.random.default_rng(0)
    truth = random.integers(0, 3, 900)
    profiles = np.array([[0.95, 0.95, 0.05, 0.05], [0.05, 0.05, 0.95, 0.05], [0.05, 0.05, 0.05, 0.95]])
    frame = pd.DataFrame(random.random((900, 4)) < profiles[truth], columns=BASIS)
    frame["coin"] = pd.Categorical(random.choice(["heads", "tails"], 900))
    source = np.where(random.random(900) < 0.5, truth, random.integers(0, 3, 900))
    frame["source"] = pd.Categorical.from_codes(source, [HOSTILE, JAPANESE, "18-24"])
    frame["spend"] = random.normal(100 + 40 * truth, 10)
    labels = {"a": HOSTILE, "b": JAPANESE, "c": LONG, "source": f"Source {HOSTILE}"}
    project = Store(data_dir).create("Describe", survey=Survey.from_frame(frame, labels=labels))
    recipe = Recipe.of(project.survey(), BASIS, replicates=20)
    run, solution = project.create_run(recipe), fit_recipe(project.survey(), recipe)
    run.save_solution(solution)
    return f"/p/{project.id}/describe?run={run.id}&cut=3", frame, solution


def open_tab(page, name, key):
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_selector(f".shows-{key}")


def drawn_text(page, chart):
    """Everything written in a chart, without the spaces that wrapping takes away."""
    page.wait_for_selector(f"#{chart} .trace", state="attached")
    settle(page)
    return "".join("".join(page.locator(f"#{chart} svg text").all_text_contents()).split())


def test_cards_follow_the_cut_and_back_restores_the_view(page, server, study):
    path, _, solution = study
    page.goto(server + path)
    sizes = [f"{size} respondents" for size in np.bincount(solution.labels(3))[1:]]
    expect(page.locator(".segment-card .size")).to_contain_text(sizes)
    assert "“spend” (median" in page.locator(".segment-cards").inner_text()
    assert "“coin”" not in page.locator(".segment-cards").inner_text()
    page.get_by_role("button", name="More segments").click()
    expect(page.locator(".segment-card")).to_have_count(4)
    open_tab(page, "Heat map", "heat")
    page.go_back()
    expect(page.locator(".segment-card")).to_have_count(4)


def test_the_banner_is_sorted_filtered_searched_and_charted(page, server, study):
    path, frame, solution = study
    page.goto(f"{server}{path}&tab=banner")
    questions = page.locator(".banner tbody button")
    expect(questions).to_have_count(7)
    means = frame.spend.groupby(solution.labels(3)).mean()
    cells = page.locator("[data-variable=spend] tr").nth(1).locator("td")
    expect(cells).to_contain_text([f"{mean:.0f}" for mean in (frame.spend.mean(), *means)])

    page.get_by_role("button", name="Sort by effect").click()
    expect(questions.first).to_have_text("spend")
    page.get_by_role("button", name="Only significant").click()
    expect(questions).to_have_text(["spend", f"Source {HOSTILE}"])
    page.get_by_label("Search questions and answers").press_sequentially("spe")
    expect(questions).to_have_text(["spend"])

    questions.first.press("Enter")
    medians = frame.spend.groupby(solution.labels(3)).median()
    text = drawn_text(page, "describe-question-chart")
    assert all(f"median{median:.0f}" in text for median in medians)
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#describe-dock")).to_be_hidden()


@pytest.mark.parametrize("view", ["explore?tab=background", "describe?tab=banner"])
def test_a_very_long_table_comes_in_pages(page, server, data_dir, view):
    frame = pd.DataFrame(np.random.default_rng(0).random((200, 464)) < 0.5).add_prefix("item ")
    roles = {name: "basis" if at < 4 else "background" for at, name in enumerate(frame)}
    project = Store(data_dir).create("Long", survey=Survey.from_frame(frame, roles=roles))
    recipe = Recipe.of(project.survey(), replicates=5)
    project.create_run(recipe).save_solution(fit_recipe(project.survey(), recipe))
    page.goto(f"{server}/p/{project.id}/{view}&cut=2")
    questions = page.locator("tbody[data-variable]")
    expect(questions).to_have_count(400)
    expect(questions.last).to_have_attribute("data-variable", "item 403")
    questions.last.scroll_into_view_if_needed()
    page.get_by_role("button", name="Next").click()
    expect(questions.first).to_have_attribute("data-variable", "item 404")
    expect(questions.first).to_be_in_viewport()
    expect(questions.nth(59)).to_have_attribute("data-variable", "item 463")
    expect(page.get_by_role("button", name="Next")).to_be_disabled()


def test_a_slow_answer_shows_a_bar(page, server, study):
    page.goto(server + study[0])
    expect(page.locator(".segment-card")).to_have_count(3)
    held = []
    page.route("**/_dash-update-component*", lambda route: held.append(route))
    page.get_by_role("button", name="More segments").click()
    expect(page.locator("._dash-loading-callback")).to_be_visible()
    while held:
        held.pop().continue_()
    page.unroute_all()
    expect(page.locator(".segment-card")).to_have_count(4)
    expect(page.locator("._dash-loading-callback")).to_be_hidden()


def pick_measure(page, label, measure):
    shown = page.get_by_label(label).input_value()
    page.get_by_label(label).focus()
    expect(page.get_by_label(label)).to_have_value(shown)
    page.get_by_label(label).select_option(label=measure)


def test_targeting_axes_are_picked_combined_and_kept(page, server, study):
    path, frame, solution = study
    page.goto(f"{server}{path}&tab=targeting")
    pick_measure(page, "Up: measure 1", "spend: Mean")
    means = frame.spend.groupby(solution.labels(3)).mean()
    expect(page.locator("#describe-chart-0 .ytitle")).to_have_text("spend: Mean")
    assert sorted(figure(page, "describe-chart-0")["data"][0]["y"]) == pytest.approx(sorted(means))

    pick_measure(page, "Up: combine with", "Segment size")
    page.get_by_label("Up: weight 2").fill("-2")
    page.keyboard.press("Enter")
    title = "Score: 1 × spend: Mean − 2 × Segment size"
    expect(page.locator("#describe-chart-0 .ytitle")).to_have_text(title)
    page.get_by_label("Up: weight 2").fill("")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("A weight is a number")
    page.goto(f"{server}{path}&tab=targeting")
    expect(page.locator("#describe-chart-0 .ytitle")).to_have_text(title)


def test_labels_show_as_typed_in_every_view(page, server, study):
    page.goto(server + study[0])
    typed = (HOSTILE, JAPANESE, LONG)
    squeezed = ["".join(label.split()) for label in typed]
    for label in typed:
        expect(page.locator(".segment-cards .what").get_by_text(label, exact=True).first).to_be_visible()
    for name, key in (("Profile plot", "profile"), ("Heat map", "heat"), ("Ranking", "ranking")):
        open_tab(page, name, key)
        text = drawn_text(page, "describe-chart-0")
        assert all(label in text for label in squeezed), name

    open_tab(page, "Banner", "banner")
    expect(page.locator(".banner tbody button")).to_contain_text(typed)
    page.locator("[data-variable=source] td").nth(5).click()
    page.get_by_role("button", name="Mosaic").click()
    expect(page.locator("#describe-question .hint")).to_contain_text("thickness")
    text = drawn_text(page, "describe-question-chart")
    assert all(label in text for label in (*squeezed[:2], "18-24"))

    open_tab(page, "Targeting", "targeting")
    pick_measure(page, "Across: measure 1", f"Source {HOSTILE}: {JAPANESE}")
    expect(page.locator("#describe-chart-0 .xtitle")).to_have_text(f"Source {HOSTILE}: {JAPANESE}")
    expect(page.locator(".describe img")).to_have_count(0)
