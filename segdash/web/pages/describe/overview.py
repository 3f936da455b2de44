"""The tabs without settings: cards, profile plot, heat map and ranking."""

from segdash.analysis.cards import cards
from segdash.analysis.profiles import profile, shown_columns
from segdash.analysis.ranking import ranking
from segdash.figures import cards as card_figures
from segdash.figures.item_grid import heat_map, profile_plot
from segdash.figures.ranking import ranking_chart
from segdash.web.context import Scene
from segdash.web.pages.describe.panel import Panel, body_width, is_wide

MARKERS = "▲ ▼ Marker variable: far from the total in most bootstrap samples. △ ▽ Far from it, but uncertain."


def cards_panel(scene: Scene) -> Panel:
    return Panel(card_figures.HOW_TO_READ, html=card_figures.cards_html(cards(scene.view)))


def profile_panel(scene: Scene) -> Panel:
    figure = profile_plot(scene.view, body_width(scene.address), is_wide(scene.address))
    hint = "A bar is the segment’s share or mean, and the tick the total’s; marker variables are in colour."
    return Panel(f"{hint} {MARKERS} {_coverage(scene)}", charts=(("Segment profiles", figure),))


def heat_panel(scene: Scene) -> Panel:
    figure = heat_map(scene.view, body_width(scene.address), is_wide(scene.address))
    hint = "Blue is above the total and orange below; the deeper the colour, the further off."
    return Panel(f"{hint} {MARKERS} {_coverage(scene)}", charts=(("Heat map", figure),))


def ranking_panel(scene: Scene) -> Panel:
    ranked = ranking(scene.view)
    parts = {"Basis variables": ranked.basis, "Background variables": ranked.background}
    parts = {title: part for title, part in parts.items() if part}
    width = body_width(scene.address) // max(len(parts), 1) - 12
    large = is_wide(scene.address)
    return Panel(
        "The effect runs from 0, where all segments answer alike, to 1, where the segment tells the answer: "
        "0.1 is small, 0.3 medium and 0.5 large. Click a bar to chart its question.",
        charts=tuple(
            (title, ranking_chart(part, width, large, title=title)) for title, part in parts.items()
        ),
    )


def _coverage(scene: Scene) -> str:
    profiles = profile(scene.view)
    respondents = sum(segment.respondents for segment in scene.view.segments)
    base = f"Base: {respondents:,} respondents{', weighted' if scene.view.study.weighted else ''}."
    hidden = len(profiles.columns) - len(shown_columns(profiles))
    return f"{base} The {hidden:,} items that separate least are only in the banner." if hidden else base
