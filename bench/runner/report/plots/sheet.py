"""A column of text and axes that becomes one small SVG. All lengths are in points.

Everything is placed by hand, since matplotlib's layout engines cost more than the drawing.
"""

from __future__ import annotations

import io
import itertools
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import Any

# The checker may run without matplotlib, or with a version that has no types.
import matplotlib.figure  # type: ignore[import-not-found, import-untyped, unused-ignore]

from runner.report import text
from runner.report.document import Plot

WIDTH = 440  # narrow enough to read on a phone
MARGIN = 12
FONT_SIZE = 10
LETTER_WIDTH = 0.53  # of the font size, on average, in the widest font that a viewer may use
BOLD = 1.13  # how much wider bold letters are

PAPER, INK, MUTED, RULE = "#ffffff", "#1f2328", "#59636e", "#dfe3e8"
IN_THE_DARK = {PAPER: "#0d1117", INK: "#e6edf3", MUTED: "#9da7b3", RULE: "#2d343d"}
BEFORE_UNIT = re.compile(r"(?<=\d) (?=([KMG]iB|[mµn]?s)\b)")
LEFT, RIGHT = -1, 1
LEADER = {"arrowstyle": "-", "color": MUTED, "lw": 0.5, "shrinkA": 0}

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


def width_of(words: str) -> float:
    return len(words) * FONT_SIZE * LETTER_WIDTH


class Sheet:
    """Filled from the top down."""

    def __init__(self) -> None:
        matplotlib.rcdefaults()  # a user's matplotlibrc must not change a report
        settings: Any = matplotlib.rcParams
        settings.update(SETTINGS)
        self.figure = matplotlib.figure.Figure()
        self.top: float = MARGIN
        self.titles: list[str] = []
        self._texts: list[tuple[Any, float, float]] = []
        self._panels: list[tuple[Panel, float, float]] = []

    def title(self, words: str) -> None:
        self.titles.append(words)
        self._paragraph(words, 12, INK, "bold")

    def note(self, words: str, colour: str = MUTED) -> None:
        self._paragraph(words, FONT_SIZE, colour, "normal")

    def _paragraph(self, words: str, size: int, colour: str, weight: str) -> None:
        letters = letters_in(WIDTH - 2 * MARGIN, size * (BOLD if weight == "bold" else 1))
        glued = BEFORE_UNIT.sub("\N{NO-BREAK SPACE}", text.plain(words))
        for line in textwrap.wrap(glued, letters, max_lines=6, break_on_hyphens=False):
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
        return Plot(name, "; ".join(self.titles), _tidy(output.getvalue()))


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
        ticks = _log_ticks(low * (high / low) ** 0.03, high, base)  # none hangs over the corner
        axis = getattr(self.axes, f"{which}axis")
        axis.set_ticks(ticks)
        axis.set_ticklabels([show(tick) for tick in ticks])

    def write(
        self, words: str, at: tuple[float, float], shift: tuple[float, float], **style: Any
    ) -> None:
        """Text `shift` points away from `at`, which by default is in data coordinates."""
        style = {"va": "center", "annotation_clip": False, **style}
        self.axes.annotate(literal(words), at, shift, textcoords="offset points", **style)

    def share(self, which: str, value: float) -> float:
        """How far along a log axis `value` lies, from 0 to 1."""
        low, high = getattr(self.axes, f"get_{which}lim")()
        return math.log(value / low) / math.log(high / low)

    def label_points(
        self, points: Sequence[tuple[float, float, str]], room: float, side: int = RIGHT
    ) -> None:
        """Name points of log-log axes on one side, where `room` is free beside the axes."""
        points = sorted(points, key=lambda point: point[1])
        levels = [self.height * self.share("y", y) for _, y, _ in points]
        names, spans = [], []
        for x, _, name in points:
            across = self.share("x", x) if side == RIGHT else 1 - self.share("x", x)
            start = self.width * across + 12
            names.append(text.shorten(name, letters_in(self.width + room - start)))
            spans.append((start, start + width_of(names[-1])))
        heights = _kept_apart(levels, spans, self.height)
        align = "left" if side == RIGHT else "right"
        for (x, y, _), name, level, height in zip(points, names, levels, heights, strict=True):
            if abs(height - level) > 3:
                leader = {**LEADER, "relpos": (side == LEFT, 0.5)}
                self.write(name, (x, y), (12 * side, height - level), ha=align, arrowprops=leader)
            else:
                self.write(name, (x, y), (7 * side, height - level), ha=align)


def _kept_apart(levels: list[float], spans: list[tuple[float, float]], top: float) -> list[float]:
    """Heights for labels in rising order: pushed up off one another, then down from the top."""
    heights, gap = list(levels), FONT_SIZE + 1
    stacked = [
        (below, above)
        for below, above in itertools.combinations(range(len(levels)), 2)
        if spans[below][0] < spans[above][1] and spans[above][0] < spans[below][1]
    ]
    for below, above in stacked:
        heights[above] = max(heights[above], heights[below] + gap)
    heights = [min(height, top) for height in heights]
    for below, above in reversed(stacked):
        heights[below] = min(heights[below], heights[above] - gap)
    return heights


def _log_ticks(low: float, high: float, base: int) -> list[float]:
    powers = range(math.floor(math.log(low, base)), math.ceil(math.log(high, base)) + 1)
    ticks: list[float] = []
    for steps in [(1,), (1, 3), (1, 2, 5), range(1, 10)] if base == 10 else [(1,)]:
        candidates = (step * float(base) ** power for power in powers for step in steps)
        ticks = [tick for tick in candidates if low <= tick <= high]
        if len(ticks) >= 3:
            break
    return ticks[:: max(1, math.ceil(len(ticks) / 6))]
