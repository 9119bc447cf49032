"""A column of text and axes that becomes one small SVG. All lengths are in points.

Everything is placed by hand, since matplotlib's layout engines cost more than the drawing.
"""

from __future__ import annotations

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from lbrun.report import text
from lbrun.report.document import Plot

WIDTH = 440  # narrow enough to read on a phone
MARGIN = 12
FONT_SIZE = 10
LETTER_WIDTH = 0.52  # of the font size, on average

PAPER, INK, MUTED, RULE = "#ffffff", "#1f2328", "#59636e", "#dfe3e8"
IN_THE_DARK = {PAPER: "#0d1117", INK: "#e6edf3", MUTED: "#9da7b3", RULE: "#2d343d"}

SETTINGS = {
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "layoutbench",  # the same run gives the same bytes
    "font.size": FONT_SIZE,
    "text.color": INK,
    "figure.facecolor": PAPER,
    "axes.facecolor": "none",
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": RULE,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}

# The paper changes with the ink, so a plot is readable even where the page's theme is not the
# system's, as on GitHub.
STYLE = (
    "text{font-family:Helvetica,Arial,sans-serif!important}@media(prefers-color-scheme:dark){"
    + "".join(
        f"[style*='{paint}:{light}']{{{paint}:{dark}!important}}"
        for light, dark in IN_THE_DARK.items()
        for paint in ("fill", "stroke")
    )
    + "}"
)


def literal(words: str) -> str:
    """matplotlib reads text between dollar signs as a formula."""
    return text.plain(words).replace("$", r"\$")


def letters_in(width: float, size: float = FONT_SIZE) -> int:
    return max(2, int(width / (size * LETTER_WIDTH)))


class Sheet:
    """Filled from the top down."""

    def __init__(self) -> None:
        matplotlib.rcdefaults()  # a user's matplotlibrc must not change a report
        settings: Any = matplotlib.rcParams
        settings.update(SETTINGS)
        self.figure = Figure()
        self.top: float = MARGIN
        self.sentences: list[str] = []
        self._texts: list[tuple[Any, float, float]] = []
        self._panels: list[tuple[Panel, float, float]] = []

    def title(self, words: str) -> None:
        self._paragraph(words, 13, INK, "bold")

    def note(self, words: str, colour: str = MUTED) -> None:
        self._paragraph(words, FONT_SIZE, colour, "normal")

    def _paragraph(self, words: str, size: int, colour: str, weight: str) -> None:
        self.sentences.append(words.rstrip(".") + ".")
        letters = letters_in(WIDTH - 2 * MARGIN, size * (1.06 if weight == "bold" else 0.96))
        for line in textwrap.wrap(text.plain(words), letters, max_lines=6, break_on_hyphens=False):
            self.top += size * 1.3
            drawn = self.figure.text(0, 0, literal(line), size=size, color=colour, weight=weight)
            self._texts.append((drawn, MARGIN, self.top - size * 0.3))
        self.top += 3

    def panel(self, height: float, left: float, right: float, below: float = 38) -> Panel:
        panel = Panel(self.figure.add_axes((0, 0, 1, 1)), WIDTH - left - right, height)
        self.top += 6 + height
        self._panels.append((panel, left, self.top))
        self.top += below
        return panel

    def finish(self, name: str) -> Plot:
        height = self.top + MARGIN / 2
        self.figure.set_size_inches(WIDTH / 72, height / 72)
        for drawn, x, y in self._texts:
            drawn.set_position((x / WIDTH, 1 - y / height))
        for panel, x, y in self._panels:
            box = (x / WIDTH, 1 - y / height, panel.width / WIDTH, panel.height / height)
            panel.axes.set_position(box)
        output = io.StringIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*(Glyph|support)")  # the viewer's fonts draw them
            self.figure.savefig(output, format="svg", metadata={"Date": None, "Creator": None})
        return Plot(name, self.sentences[0], _tidy(output.getvalue()))


def _tidy(svg: str) -> str:
    """Drop what no viewer needs, and add the dark theme. Only tags are touched, never text."""

    def shrink(tag: re.Match[str]) -> str:
        short = re.sub(r'(?<=<g) id="[^"]*"| transform="rotate\(-0 [^"]*"', "", tag.group())
        short = re.sub(r"(\.\d\d)\d+", r"\1", re.sub(r"\s+", " ", short))
        return short.replace(": ", ":").replace("; ", ";")

    svg = re.sub(r"(?s)<metadata>.*?</metadata>", "", svg[svg.index("<svg") :])
    svg = re.sub(r"<[^>]+>", shrink, re.sub(r">\s*\n\s*<", "><", svg))
    return svg.replace("</style>", STYLE + "</style>", 1)


class Panel:
    """Axes of a known size, so that labels can be kept apart without measuring them."""

    def __init__(self, axes: Any, width: float, height: float) -> None:
        self.axes, self.width, self.height = axes, width, height

    def log_axis(
        self, which: str, low: float, high: float, show: Callable[[float], str], base: int = 10
    ) -> None:
        """`base` 2 suits bytes."""
        getattr(self.axes, f"set_{which}scale")("log")
        getattr(self.axes, f"set_{which}lim")(low, high)
        self.axes.minorticks_off()
        self.ticks(which, _log_ticks(low, high, base), show)

    def ticks(self, which: str, values: Sequence[float], show: Callable[[float], str]) -> None:
        axis = getattr(self.axes, f"{which}axis")
        axis.set_ticks(values)
        axis.set_ticklabels([show(value) for value in values])

    def write(
        self, words: str, at: tuple[float, float], shift: tuple[float, float], **style: Any
    ) -> None:
        """Text `shift` points from a place given in data coordinates, unless `xycoords` says else."""
        style = {"va": "center", "annotation_clip": False, **style}
        self.axes.annotate(literal(words), at, shift, textcoords="offset points", **style)

    def label_points(self, points: Sequence[tuple[float, float, str]], room: float) -> None:
        """Name points of log-log axes, on their right, raising a label that would hit another.

        `room` is the free width to the right of the axes.
        """
        placed: list[tuple[float, float, float]] = []
        for x, y, name in sorted(points, key=lambda point: point[1]):
            left = self.width * _log_share(x, *self.axes.get_xlim()) + 7
            level = height = self.height * _log_share(y, *self.axes.get_ylim())
            name = text.shorten(name, letters_in(self.width + room - left, FONT_SIZE * 0.92))
            right = left + len(name) * FONT_SIZE * LETTER_WIDTH
            for other_left, other_right, other_height in placed:
                if left < other_right and other_left < right:
                    height = max(height, other_height + FONT_SIZE + 1)
            placed.append((left, right, height))
            leader = {
                "arrowstyle": "-",
                "color": MUTED,
                "lw": 0.5,
                "relpos": (0, 0.5),
                "shrinkA": 0,
            }
            moved = height - level > 3
            self.write(
                name,
                (x, y),
                (12 if moved else 7, height - level),
                arrowprops=leader if moved else None,
            )


def _log_share(value: float, low: float, high: float) -> float:
    return math.log(value / low) / math.log(high / low)


def _log_ticks(low: float, high: float, base: int) -> list[float]:
    powers = range(math.floor(math.log(low, base)), math.ceil(math.log(high, base)) + 1)
    ticks: list[float] = []
    for steps in [(1,), (1, 2, 5), range(1, 10)] if base == 10 else [(1,)]:
        candidates = (step * float(base) ** power for power in powers for step in steps)
        ticks = [tick for tick in candidates if low <= tick <= high]
        if len(ticks) >= 3:
            break
    return ticks[:: max(1, math.ceil(len(ticks) / 6))]
