"""The deck, the tables and the report."""

import io
import re
import zipfile

import lxml.html
import numpy as np
import openpyxl
import pandas as pd
import pytest
from pptx import Presentation
from pptx.util import Inches

import segdash
from segdash.analysis.banner import banner
from segdash.analysis.study import Study
from segdash.errors import InputError
from segdash.exports.deliverables import write
from segdash.exports.script import CODEBOOK_FILE, python_lines
from segdash.figures.banner import banner_table
from segdash.figures.boxes import boxes_by_segment
from segdash.figures.formats import number, percent
from tests.analysis.known_segments import known_view
from tests.exports.samples import BASIS, FORMULA, MARKUP, NAMES, RICH_TEXT, awkward_frame, uneven_cut


def slides_of(path):
    return {slide.shapes.title.text: slide for slide in Presentation(path).slides}


def table_rows(slide):
    table = next(shape.table for shape in slide.shapes if shape.has_table)
    return {first: rest for first, *rest in ([cell.text for cell in row.cells] for row in table.rows)}


def charts_of(slide):
    return [shape.chart for shape in slide.shapes if shape.has_chart]


def sheet_rows(path, name):
    rows = openpyxl.load_workbook(path)[name].iter_rows(values_only=True)
    return {first: rest for first, *rest in rows}


def figures(texts):
    return [re.search(r"-?[\d.,]+%?", text)[0] for text in texts]


def test_the_screen_the_workbook_and_the_deck_give_the_same_numbers(view, tmp_path):
    write(view, tmp_path / "deck.pptx")
    write(view, tmp_path / "tables.xlsx")
    slides, screen = slides_of(tmp_path / "deck.pptx"), lxml.html.fromstring(banner_table(banner(view)))
    frame = awkward_frame().assign(segment=view.labels(), weight=lambda rows: rows.weight.astype(float))
    frame = frame[frame.segment > 0]

    def by_hand(values):
        rows = frame.assign(value=values).dropna()
        return [
            np.average(part.value, weights=part.weight) for _, part in [(0, rows), *rows.groupby("segment")]
        ]

    sizes = frame.groupby("segment").weight.sum() / frame.weight.sum()
    overview = slides["The market in 3 segments"]
    assert charts_of(overview)[0].series[0].values == pytest.approx(sizes)
    assert [sheet_rows(tmp_path / "tables.xlsx", "Sizes")[s][1] for s in (1, 2, 3)] == pytest.approx(sizes)
    assert [table_rows(overview)[s][1] for s in "123"] == [percent(share) for share in sizes]

    shares = by_hand(frame.region == "+North")
    on_screen = [cell.text for cell in screen.xpath("//tr[th='+North']/td")[:4]]
    assert on_screen == [percent(share) for share in shares]
    assert sheet_rows(tmp_path / "tables.xlsx", "Banner")["+North"][:4] == pytest.approx(shares)
    assert figures(table_rows(slides["Where the segments differ most in background"])["+North"]) == on_screen

    means = by_hand(pd.to_numeric(frame.balance))
    drawn = boxes_by_segment(view)["data"][-1]["text"]
    at = drawn.index("balance")
    assert figures(drawn[at + 1 : at + 4]) == [number(mean) for mean in means[1:]]
    assert sheet_rows(tmp_path / "tables.xlsx", "Profiles")["balance"] == pytest.approx(means, rel=1e-5)
    assert figures(table_rows(slides["The segments side by side"])["balance"]) == [
        number(mean) for mean in means
    ]


def test_the_deck_is_wide_native_and_complete(view, validation, tmp_path):
    write(view, tmp_path / "deck.pptx", validation=validation, title="Study", simulated=True)
    deck = Presentation(tmp_path / "deck.pptx")
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert list(slides_of(tmp_path / "deck.pptx")) == [
        "Study",
        "The market in 3 segments",
        "How the segments are related",
        *(f"{at}. {name}" for at, name in enumerate(NAMES, 1)),
        "The segments side by side",
        "Where the segments differ most in background",
        "Would a new sample give the same segments?",
        "How the segments were made",
    ]
    shapes = [shape for slide in deck.slides for shape in slide.shapes]
    assert all(
        0 <= s.left <= deck.slide_width - s.width and 0 <= s.top <= deck.slide_height - s.height
        for s in shapes
    )
    assert not [name for name in zipfile.ZipFile(tmp_path / "deck.pptx").namelist() if "media" in name]
    method = deck.slides[-1].shapes[-1].text
    assert all(fact in method for fact in ("Simulated", "10 replicates", "weighted by “weight”", "2 pairs"))
    fill = charts_of(deck.slides[1])[0].series[0].points[1].format.fill
    assert f"#{fill.fore_color.rgb}" == view.segments[1].colour


def test_no_label_is_a_formula_in_a_charts_workbook_or_in_the_tables(view, tmp_path):
    write(view, tmp_path / "deck.pptx")
    write(view, tmp_path / "tables.xlsx")
    charts = [chart for slide in slides_of(tmp_path / "deck.pptx").values() for chart in charts_of(slide)]
    files = [tmp_path / "tables.xlsx", *(io.BytesIO(c.part.chart_workbook.xlsx_part.blob) for c in charts)]
    cells = [
        cell for file in files for sheet in openpyxl.load_workbook(file) for row in sheet for cell in row
    ]
    assert {FORMULA, "{=SUM(1)}", "@likes c", RICH_TEXT} <= {cell.value for cell in cells}
    assert all(cell.data_type != "f" for cell in cells)


def test_the_tables_have_contents_frozen_panes_and_shading(view, tmp_path):
    write(view, tmp_path / "tables.xlsx")
    book = openpyxl.load_workbook(tmp_path / "tables.xlsx")
    links = [row[0].hyperlink.location for row in book["Contents"] if row[0].hyperlink]
    assert links == [f"{name}!A1" for name in book.sheetnames[1:]]
    assert book["Banner"].freeze_panes == book["Profiles"].freeze_panes == "B4"
    high = next(row for row in book["Banner"] if row[0].value == "+North")
    lowest, _, highest = sorted(high[2:5], key=lambda cell: cell.value)
    assert (lowest.fill.fgColor.rgb, highest.fill.fgColor.rgb) == ("FFFADFC2", "FFD3E4F6")
    assert "▲" in highest.number_format and high[1].fill.patternType is None


@pytest.mark.parametrize("potx", [False, True])
def test_a_template_gives_its_size_and_layouts_but_not_its_slides(view, tmp_path, potx):
    template = Presentation()
    template.slide_layouts[5].name = "Agency"
    template.slides.add_slide(template.slide_layouts[0]).shapes.title.text = "Another client"
    template.core_properties.subject = "Another client"
    template.save(tmp_path / "saved.pptx")
    with (
        zipfile.ZipFile(tmp_path / "saved.pptx") as source,
        zipfile.ZipFile(tmp_path / "agency", "w") as target,
    ):
        for name in source.namelist():
            kind = b"template.main" if potx else b"presentation.main"
            target.writestr(name, source.read(name).replace(b"presentation.main", kind))
    write(view, tmp_path / "deck.pptx", template=tmp_path / "agency")
    deck, parts = Presentation(tmp_path / "deck.pptx"), zipfile.ZipFile(tmp_path / "deck.pptx")
    assert deck.slide_width == Inches(10)
    assert {slide.slide_layout.name for slide in deck.slides} == {"Title Slide", "Agency"}
    assert not [name for name in parts.namelist() if b"Another client" in parts.read(name)]


def test_a_file_that_is_no_template_is_refused(view, tmp_path):
    write(view, tmp_path / "tables.xlsx")
    with pytest.raises(InputError, match="cannot be opened as a PowerPoint file"):
        write(view, tmp_path / "deck.pptx", template=tmp_path / "tables.xlsx")


@pytest.mark.parametrize("name", ["deck.pptx", "tables.xlsx", "report.html"])
def test_an_empty_segment_and_a_method_without_a_tree_can_be_delivered(tmp_path, name):
    view = known_view(pd.DataFrame({"age": np.arange(60.0)}), [1, 3] * 30, nested=False)
    write(view, tmp_path / name)
    assert view.segments[1].respondents == 0 and (tmp_path / name).stat().st_size


def test_the_report_holds_no_row_and_no_markup_of_a_user(view, validation, tmp_path):
    write(view, tmp_path / "report.html", validation=validation, title=MARKUP)
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "quagga" not in text and "007000" not in text and "<img src=x" not in text
    page = lxml.html.fromstring(text)
    assert page.findtext(".//title") == MARKUP
    assert page.xpath("//@src | //@href") == ["data:,"]
    assert page.xpath("//template/@data-name")[:3] == ["2", "3 (chosen)", "4"]


def test_the_report_leaves_out_the_tables_of_a_cut_with_a_segment_of_one(tmp_path):
    view = known_view(pd.DataFrame({"income": [777.0, *np.arange(59.0)]}), [3, *[1, 2] * 29, 1])
    write(view, tmp_path / "report.html")
    two, three = lxml.html.parse(tmp_path / "report.html").xpath("//template")
    assert "income" in two.text_content()
    assert "income" not in three.text_content() and "777" not in three.text_content()


@pytest.mark.parametrize("uneven", [False, True])
def test_the_python_lines_reproduce_the_segments(view, tmp_path, monkeypatch, uneven):
    survey = view.study.survey
    solution = segdash.fit(
        survey, BASIS, "bagged-published", replicates=5, linkage="average", seed=4, weight="weight"
    )
    view = Study(survey, solution).view(uneven_cut(solution) if uneven else 4)
    monkeypatch.chdir(tmp_path)
    awkward_frame().to_csv("it's.csv", index=False)
    (tmp_path / CODEBOOK_FILE).write_text(solution.recipe.codebook.model_dump_json(), encoding="utf-8")
    names = {}
    exec(python_lines(view, "it's.csv"), names)
    assert names["solution"].recipe == solution.recipe
    assert names["labels"].tolist() == view.labels().tolist()
