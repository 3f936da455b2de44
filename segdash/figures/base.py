"""What every figure shares: the look, the safe configuration, and users' text as text."""

import html
import textwrap
from typing import Any

Figure = dict[str, Any]

INK = "#1d2733"
MUTED = "#566270"
FAINT = "#aab3bd"
GRID = "#e3e7ec"
WASH = "#f4f6f8"
ACCENT = "#1f5fa8"
ABOVE, BELOW = ACCENT, "#d9730d"
PLAIN_BAR = "#ccd3db"
FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, 'Noto Sans', sans-serif"
# The mean width of a letter, as a share of the font size.
LETTER_WIDTH = 0.55

# Without showSendToCloud, plotly.js offers a button that uploads the figure to its makers.
CONFIG = {"displayModeBar": False, "showSendToCloud": False, "doubleClick": False, "showTips": False}
HIDDEN_AXIS = {"visible": False, "fixedrange": True}


def font_size(large: bool = False) -> int:
    return 18 if large else 12


def figure(data: list[dict[str, Any]], large: bool = False, **layout: Any) -> Figure:
    """A plotly figure as a plain dict. Without a `height` it fills its container."""
    font = {"family": FONT, "size": font_size(large), "color": INK}
    axis = {"gridcolor": GRID, "zerolinecolor": GRID, "fixedrange": True, "automargin": True}
    look = {
        "font": font,
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "showlegend": False,
        "dragmode": False,
        "hovermode": "closest",
        "hoverlabel": {"font": font, "bgcolor": "white", "bordercolor": FAINT, "align": "left"},
    }
    axes = {name: {**axis, **layout.get(name, {})} for name in ("xaxis", "yaxis")}
    return {"data": data, "layout": {**look, **layout, **axes}}


def text(label: str) -> str:
    """Users' text for plotly, which would read tags in it and expand %{...} in a template."""
    return html.escape(label, quote=False).replace("%{", "%&#123;")


def breadth(label: str) -> int:
    """In letters, of which an East Asian one counts twice."""
    return len(label) + (0 if label.isascii() else sum(ord(letter) > 0x2E7F for letter in label))


def wrapped_lines(label: str, letters: int) -> list[str]:
    taken = breadth(label)
    if taken <= letters and label.isprintable():
        return [label.rstrip()]
    return textwrap.wrap(label, max(letters * len(label) // max(taken, 1), 4)) or [""]


def wrap(label: str, letters: int) -> str:
    """Users' text for plotly, on lines of at most so many letters."""
    return "<br>".join(map(text, wrapped_lines(label, letters)))


def letters_in(pixels: float, large: bool = False) -> int:
    return int(pixels / (LETTER_WIDTH * font_size(large)))


def tint(colour: str, strength: float) -> str:
    """A #rrggbb colour mixed with white; strength 1 leaves it as it is."""
    return "#" + "".join(f"{round(255 - (255 - part) * strength):02x}" for part in bytes.fromhex(colour[1:]))


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on the colour, by WCAG's luminance."""
    red, green, blue = (((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(colour[1:]))
    return "#ffffff" if 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.179 else "#000000"
