"""The workbook of tables: contents, sizes, profiles, the banner in three forms, and the method."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from segdash.analysis.banner import Banner, Question, Row, banner
from segdash.analysis.basis_profiles import Marker
from segdash.analysis.profiles import profile
from segdash.analysis.study import View
from segdash.analysis.validation.report import badge
from segdash.exports.brief import Brief
from segdash.exports.shading import MARK_FILLS
from segdash.exports.wording import base_note, method_note, subtitle
from segdash.exports.workbooks.book import (
    BAND,
    CENTRED_HEAD,
    FIGURE,
    HEAD,
    LABEL,
    Book,
    Sheet,
    Style,
    segment_head,
)
from segdash.figures.banner import MARKS
from segdash.figures.base import ACCENT, MUTED
from segdash.figures.box_canvas import SIGNS
from segdash.figures.formats import level, row_texts
from segdash.figures.sheets import lines

CONTENTS = {
    "Sizes": "The size and stability of each segment",
    "Profiles": "The questions that formed the segments, with their markers",
    "Banner": "Every question by segment, with tests and bases",
    "Index": "The banner as indices: 100 × segment / total",
    "Letters": "The segments that each segment is significantly above",
    "Method": "How the segments were made",
}
SHADES = (
    "△ ▽ above or below everyone else (p under 0.05); ▲ ▼ still so after allowing for all the tests. "
    "* effective base under 100; ** under 30, not tested. Effect size runs from 0 (none) to 1."
)
QUIET: Style = {"font_color": MUTED, "italic": True}
TOTAL: Style = {**FIGURE, "bold": True}
WHOLE = {"num_format": "#,##0"}

Entry = tuple[Any, Style]


def write_tables(brief: Brief, path: Path) -> None:
    view, base, table = brief.view, base_note(brief), banner(brief.view)
    with Book(path) as book:
        _contents(book, brief)
        _sizes(book, view, base)
        _profiles(book, view, base)
        forms = {
            "Banner": (_figures, SHADES),
            "Index": (_indices, SHADES),
            "Letters": (_letters, "Tests of pairs, at the 5% level."),
        }
        for done, (name, (cells, note)) in enumerate(forms.items()):
            brief.progress(done / len(forms), "Writing the banner")
            _banner(book, name, table, cells, f"{note} {base}")
        sheet = book.sheet("Method", [16, 110])
        sheet.heading(CONTENTS["Method"])
        for heading, text in method_note(brief):
            sheet.add((heading, {**LABEL, "bold": True}), (text, LABEL))


def _contents(book: Book, brief: Brief) -> None:
    sheet = book.sheet("Contents", [16, 80])
    sheet.heading(brief.title, f"{subtitle(brief.view)}. {base_note(brief)}")
    sheet.skip()
    sheet.add(("Sheet", HEAD), ("What it shows", HEAD))
    link = book.style(LABEL, font_color=ACCENT, underline=1)
    for name, summary in CONTENTS.items():
        sheet.add((name, LABEL), (summary, LABEL))
        sheet.cells.write_url(sheet.row - 1, 0, f"internal:{name}!A1", link, name)


def _sizes(book: Book, view: View, base: str) -> None:
    sheet = book.sheet("Sizes", [10, 44, 10, 14, 11, 13, 50])
    sheet.heading(
        CONTENTS["Sizes"], f"Stability is how much of a segment is found again in new samples. {base}"
    )
    figures = ((title, CENTRED_HEAD) for title in ("Share", "Respondents", "Stability", "Verdict"))
    sheet.add(("Segment", CENTRED_HEAD), ("Name", HEAD), *figures, ("Note", HEAD))
    sheet.freeze(columns=0)
    share = _shown("0%")
    for s in view.segments:
        verdict = "not checked" if s.stability is None else badge(s.stability)
        size = ((s.share, share), (s.respondents, FIGURE | WHOLE))
        sheet.add(
            (s.number, segment_head(s)),
            (s.name, LABEL | {"indent": 1}),
            *size,
            (s.stability, share),
            (verdict, FIGURE),
            (s.note, LABEL),
        )
    everyone = sum(segment.respondents for segment in view.segments)
    sheet.add(("", LABEL), ("Total", LABEL | {"bold": True}), (1, share | TOTAL), (everyone, TOTAL | WHOLE))


def _by_segment(book: Book, name: str, note: str, heads: list[Entry], extra: tuple[str, ...] = ()) -> Sheet:
    sheet = book.sheet(name, [52, 10, *[17] * len(heads), *[11] * len(extra)])
    sheet.heading(CONTENTS[name], note)
    sheet.add(
        ("Question", HEAD), ("Total", CENTRED_HEAD), *heads, *((title, CENTRED_HEAD) for title in extra)
    )
    sheet.freeze()
    return sheet


def _profiles(book: Book, view: View, base: str) -> None:
    note = f"▲ ▼ a marker: far from the total, and clearly so. △ ▽ far from it, but uncertain. {base}"
    sheet = _by_segment(
        book, "Profiles", note, [(f"{s.number}. {s.name}", segment_head(s)) for s in view.segments]
    )
    counts = [segment.respondents for segment in view.segments]
    sheet.add(("Respondents", LABEL | QUIET), *((n, FIGURE | WHOLE | QUIET) for n in (sum(counts), *counts)))
    profiles, stem = profile(view), None
    for at, column in enumerate(profiles.columns):
        if column.variable.battery != stem:
            stem = column.variable.battery
            sheet.across(stem or "Other questions", BAND)
        means = zip(profiles.means[:, at].tolist(), profiles.markers[:, at].tolist(), strict=True)
        cells = [
            (mean, _shown(level(mean, column.is_share), mark, SIGNS.get(Marker(mark), "")))
            for mean, mark in means
        ]
        total = float(profiles.total[at])
        label = column.label + ("" if profiles.kept[:, at].any() else " (set aside by the method)")
        sheet.add((label, LABEL), (total, _shown(level(total, column.is_share)) | TOTAL), *cells)


def _banner(book: Book, name: str, table: Banner, cells: Callable[[Row], list[Entry]], note: str) -> None:
    lettered = zip(table.segments, table.letters, strict=True)
    heads = [(f"{s.number}. {s.name} ({letter})", segment_head(s)) for s, letter in lettered]
    sheet = _by_segment(book, name, note, heads, ("Effect size", "p", "p, adjusted"))
    in_basis = False
    for line, question in zip(lines(q.crosstab for q in table.questions), table.questions, strict=True):
        variable, stem = question.crosstab.variable, line.stem
        if question.in_basis and not in_basis:
            if cells is _letters:
                break
            sheet.across("The basis: the questions that formed the segments, which are not tested", HEAD)
            in_basis, stem = True, variable.battery
        if stem:
            sheet.across(stem, BAND)
        if variable.battery and variable.kind == "binary" and question.rows:
            sheet.add((line.label, LABEL), *cells(question.rows[0]), *_tests(question, FIGURE))
        else:
            style = LABEL | {"bold": True} if variable.battery else BAND
            sheet.add((line.label, style), *_tests(question, style), span=len(heads) + 2)
            for row in question.rows:
                sheet.add((row.measure.label, LABEL | {"indent": 1}), *cells(row))
        if line.shows_base:
            _bases(sheet, question, table.weighted)


def _tests(question: Question, style: Style) -> list[Entry]:
    table, style = question.crosstab, style | {"align": "center", "bold": False}
    p_value = style | {"num_format": '[<0.001]"<0.001";0.000'}
    return [(table.effect, style | {"num_format": "0.00"}), (table.p_value, p_value), (table.p_holm, p_value)]


def _bases(sheet: Sheet, question: Question, weighted: bool) -> None:
    table = question.crosstab
    rows = [("Unweighted base", table.respondents), ("Effective base", table.effective)]
    for label, counts in rows if weighted else [("Base", table.respondents)]:
        flags = [""] * len(counts) if label == "Unweighted base" else question.flags
        styles = (FIGURE | QUIET | {"num_format": "#,##0" + f'"{flag}"' * bool(flag)} for flag in flags)
        sheet.add((label, LABEL | QUIET | {"indent": 1}), *zip(counts.tolist(), styles, strict=True))


def _figures(row: Row) -> list[Entry]:
    texts = row_texts(row.values, row.measure.is_share)
    styles = [_shown(text, mark, MARKS[mark]) for text, mark in zip(texts, row.marks, strict=True)]
    return list(zip(row.values, [styles[0] | TOTAL, *styles[1:]], strict=True))


def _indices(row: Row) -> list[Entry]:
    return [
        (index, _shown("100", mark, MARKS[mark])) for index, mark in zip(row.indices, row.marks, strict=True)
    ]


def _letters(row: Row) -> list[Entry]:
    return [_figures(row)[0], *((letters, FIGURE) for letters in row.letters[1:])]


def _shown(text: str, mark: int = 0, sign: str = "") -> Style:
    """Rounded as the screen's text is. The sign is part of the number format, so the cell stays a number."""
    decimals = len(text.partition(".")[2])
    digits = "0%" if text.endswith("%") else "#,##0" + ("." + "0" * decimals) * bool(decimals)
    if not mark:
        return FIGURE | {"num_format": digits}
    return FIGURE | {"num_format": f'{digits}" {sign}"', "bg_color": MARK_FILLS[mark], "bold": abs(mark) > 1}
