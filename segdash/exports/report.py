"""One HTML file that works offline: the screen's figures and tables, for every cut on offer."""

from pathlib import Path
from typing import Any

import orjson
from plotly.offline import get_plotlyjs

from segdash.analysis.banner import banner
from segdash.analysis.cards import cards
from segdash.analysis.study import View
from segdash.exports.brief import Brief
from segdash.exports.wording import base_note, method_note, stability_text, verdict
from segdash.figures import banner as banner_figure
from segdash.figures import cards as cards_figure
from segdash.figures.base import CONFIG
from segdash.figures.boxes import boxes_by_segment
from segdash.figures.dendrogram import cut_heights, dendrogram
from segdash.figures.markup import environment
from segdash.figures.stability import contest_figure
from segdash.settings import ASSETS

DEEPEST_LEVEL = 12
FEWEST_IN_SEGMENT = 3
"""The figures of a smaller segment would be its members' own answers."""
WIDTH = 1140

_templates = environment("segdash.exports")


def write_report(brief: Brief, path: Path) -> None:
    views, validation = _views(brief), brief.validation
    cuts = []
    for done, view in enumerate(views):
        brief.progress(done / len(views), f"Describing {len(view.segments)} segments")
        cuts.append(_cut(view))
    study = brief.view.study
    heights = cut_heights(study) if study.solution.fitted.tree else {}
    judged = verdict(brief)
    data = {
        "config": CONFIG,
        "chosen": views.index(brief.view),
        "heights": [heights.get(len(view.segments)) if view.even else None for view in views],
        "figures": [cut["figures"] for cut in cuts],
        "stability": contest_figure(validation, "stability") if validation and judged else None,
    }
    page = _templates.get_template("report.html").render(
        brief=brief,
        base=base_note(brief),
        cuts=cuts,
        verdict=judged,
        method=method_note(brief),
        fewest=FEWEST_IN_SEGMENT,
        stability_text=stability_text,
        hints={"cards": cards_figure.HOW_TO_READ, "banner": banner_figure.HOW_TO_READ},
        styles=[(ASSETS / name).read_text(encoding="utf-8") for name in ("00-theme.css", "tables.css")],
        plotly=get_plotlyjs(),
        # No text can then close the script element that holds the data.
        data=orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY).decode().replace("<", "\\u003c"),
    )
    path.write_text(page, encoding="utf-8")


def _views(brief: Brief) -> list[View]:
    """The chosen cut among the levels, which carry the analyst's names and colours too."""
    chosen, study = brief.view, brief.view.study
    stability = brief.validation.stability if brief.validation else None
    count = len(chosen.segments)
    levels = [k for k in study.solution.levels if 1 < k <= max(DEEPEST_LEVEL, count)]
    others = [
        study.view(
            chosen.segmentation.model_copy(update={"branches": study.solution.cut(k), "name": ""}), stability
        )
        for k in levels
        if k != count or not chosen.even
    ]
    return sorted([*others, chosen], key=lambda view: len(view.segments))


def _cut(view: View) -> dict[str, Any]:
    figures = {"tree": dendrogram(view, width=620)} if view.study.solution.fitted.tree else {}
    if any(0 < segment.respondents < FEWEST_IN_SEGMENT for segment in view.segments):
        return {"view": view, "figures": figures, "cards": None, "banner": None}
    return {
        "view": view,
        "figures": figures | {"boxes": boxes_by_segment(view, WIDTH)},
        "cards": cards_figure.cards_html(cards(view)),
        "banner": banner_figure.banner_table(banner(view)),
    }
