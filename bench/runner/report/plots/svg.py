"""matplotlib draws a figure, and this makes it a small SVG for both light and dark pages.

matplotlib is slow to load and only a report needs it, so it is imported when a figure is made.
"""

import importlib
import io
import re
import warnings
from typing import Any

POINTS_AN_INCH = 72
FONT_SIZE = 11

PAPER = "#ffffff"
INK = "#1f2328"
MUTED = "#59636e"
RULE = "#dfe3e8"
IN_THE_DARK = {PAPER: "#0d1117", INK: "#e6edf3", MUTED: "#9da7b3", RULE: "#2d343d"}

SETTINGS = {
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "layoutbench",  # the same run gives the same bytes
    "font.size": FONT_SIZE,
    "figure.facecolor": PAPER,
    "grid.color": RULE,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.facecolor": "none",
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
FONT_STYLE = "text{font-family:Helvetica,Arial,sans-serif!important}"


def _matplotlib(module: str = "") -> Any:
    return importlib.import_module(f"matplotlib{module}")


def new_figure() -> Any:
    """The figure is one point wide and high, so that every length on it is in points."""
    _matplotlib().rcdefaults()  # a user's matplotlibrc must not change a report
    _matplotlib().rcParams.update(SETTINGS)
    return _matplotlib(".figure").Figure((1 / POINTS_AN_INCH, 1 / POINTS_AN_INCH))


def add_line(figure: Any, xs: list[float], y: float, style: dict[str, Any]) -> None:
    figure.add_artist(_matplotlib(".lines").Line2D(xs, [y] * len(xs), **style))


def render(figure: Any, width: float, height: float) -> str:
    """Gives what lies that far to the right of the figure's origin, and that far below it."""
    corners = [[0, -height / POINTS_AN_INCH], [width / POINTS_AN_INCH, 0]]
    output = io.StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*(Glyph|support)")  # the viewer's fonts draw them
        figure.savefig(
            output,
            format="svg",
            bbox_inches=_matplotlib(".transforms").Bbox(corners),
            metadata={"Date": None, "Creator": None},
        )
    return _shrunk(output.getvalue()).replace("</style>", _our_style() + "</style>", 1)


def _our_style() -> str:
    """The paper changes with the ink, so a plot is readable even on a page of the other theme."""
    rules = ""
    for light, dark in IN_THE_DARK.items():
        for paint in "fill", "stroke":
            rules += f"[style*='{paint}:{light}']{{{paint}:{dark}!important}}"
    return f"{FONT_STYLE}@media(prefers-color-scheme:dark){{{rules}}}"


def _shrunk(svg: str) -> str:
    """Drops what no viewer needs."""
    svg = re.sub(r"(?s)^.*?(?=<svg)|<metadata>.*?</metadata>", "", svg)
    svg = re.sub(r">\s*\n\s*<", "><", svg)
    return re.sub(r"<[^>]+>", _shrunk_tag, svg)


def _shrunk_tag(match: re.Match[str]) -> str:
    tag = re.sub(r'(?<=<g) id="[^"]*"| transform="rotate\(-0 [^"]*"|(?<=[:;]) ', "", match.group())
    tag = re.sub(r"\s+", " ", tag)
    return re.sub(r"(\.\d\d)\d+", r"\1", tag)  # two decimals are enough
