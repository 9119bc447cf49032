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

# The checker may run without matplotlib, or with a version that has no types.
import matplotlib.figure  # type: ignore[import-not-found, import-untyped, unused-ignore]

from runner.report import text
from runner.report.document import Plot

WIDTH = 320  # so that on a phone a point is about a pixel
MARGIN = 10
FONT_SIZE = 11
LINE = 14
LETTER_WIDTH = 0.53  # of the font size, on average, in the widest font that a viewer may use
BOLD = 1.13  # how much wider bold letters are

PAPER, INK, MUTED, RULE = "#ffffff", "#1f2328", "#59636e", "#dfe3e8"
IN_THE_DARK = {PAPER: "#0d1117", INK: "#e6edf3", MUTED: "#9da7b3", RULE: "#2d343d"}
BEFORE_UNIT = re.compile(r"(?<=\d) (?=([KMG]iB|[mµn]?s)\b)")
# Ever finer ticks within a power of ten, for ever shorter axes.
LOG_STEPS: list[Sequence[float]] = [(1,), (1, 3), (1, 2, 5), range(1, 10)]
LOG_STEPS += [[step / parts for step in range(parts, 10 * parts)] for parts in (2, 10, 50)]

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
        self._paragraph(words, FONT_SIZE + 1, INK, "bold")

    def note(self, words: str, colour: str = MUTED) -> None:
        self._paragraph(words, FONT_SIZE, colour, "normal")

    def _paragraph(self, words: str, size: int, colour: str, weight: str) -> None:
        capitals = 1 + sum(map(str.isupper, words)) / (2 * len(words) + 1)  # they are wider
        letters = letters_in(
            WIDTH - 2 * MARGIN, size * capitals * (BOLD if weight == "bold" else 1)
        )
        glued = BEFORE_UNIT.sub("\N{NO-BREAK SPACE}", text.plain(words))
        for line in textwrap.wrap(glued, letters, break_on_hyphens=False):
            self.top += size * 1.3
            drawn = self.figure.text(0, 0, literal(line), size=size, color=colour, weight=weight)
            self._texts.append((drawn, MARGIN, self.top - size * 0.3))
        self.top += 3

    def legend(self, keys: Sequence[tuple[str, dict[str, Any]]]) -> None:
        """Names go below a plot, in two columns, where no line can cross them."""
        rows, column = math.ceil(len(keys) / 2), (WIDTH - 2 * MARGIN) / 2
        panel = self.panel(LINE * rows, MARGIN, MARGIN, below=6)
        panel.axes.set(xlim=(0, 2 * column), ylim=(rows - 0.5, -0.5))
        panel.axes.axis("off")
        for i, (name, style) in enumerate(keys):
            x, y = i // rows * column, i % rows
            panel.axes.plot([x, x + 8, x + 16], [y] * 3, markevery=[1], clip_on=False, **style)
            panel.write(text.shorten(name, letters_in(column - 22)), (x + 20, y), (0, 0))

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
    """Axes of a known size."""

    def __init__(self, axes: Any, width: float, height: float) -> None:
        self.axes, self.width, self.height = axes, width, height

    def log_axis(
        self, which: str, low: float, high: float, show: Callable[[float], str], base: int = 10
    ) -> None:
        """`base` 2 suits bytes."""
        getattr(self.axes, f"set_{which}scale")("log")
        getattr(self.axes, f"set_{which}lim")(low, high)
        self.axes.minorticks_off()
        spare = (high / low) ** (0.06 if which == "x" else 0.02)  # no label hangs over a corner
        ticks = _log_ticks(low * spare, high / spare, base)
        axis = getattr(self.axes, f"{which}axis")
        axis.set_ticks(ticks)
        axis.set_ticklabels([show(tick) for tick in ticks])

    def write(
        self, words: str, at: tuple[float, float], shift: tuple[float, float], **style: Any
    ) -> None:
        """Text `shift` points away from `at`, which by default is in data coordinates."""
        style = {"va": "center", "annotation_clip": False, **style}
        self.axes.annotate(literal(words), at, shift, textcoords="offset points", **style)


def _log_ticks(low: float, high: float, base: int) -> list[float]:
    powers = range(math.floor(math.log(low, base)), math.ceil(math.log(high, base)) + 1)
    ticks: list[float] = []
    for steps in LOG_STEPS if base == 10 else [(1,)]:
        candidates = (step * float(base) ** power for power in powers for step in steps)
        ticks = [tick for tick in candidates if low <= tick <= high]
        if len(ticks) >= 3:
            break
    return ticks[:: max(1, math.ceil(len(ticks) / 4))]
