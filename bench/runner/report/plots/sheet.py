"""A column of text and axes that becomes one small SVG. All lengths are in points.

Everything is placed by hand, since matplotlib's layout engines cost more than the drawing.
"""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Collection, Sequence
from typing import Any

# The checker may run without matplotlib, or with a version that has no types.
import matplotlib.figure  # type: ignore[import-not-found, import-untyped, unused-ignore]

from runner.report import text
from runner.report.document import Plot

WIDTH, MARGIN = 320, 10  # so that on a phone a point is about a pixel
ROOM = WIDTH - 2 * MARGIN
FONT_SIZE, LINE = 11, 14
LETTER = 0.53 * FONT_SIZE  # its width on average, in the widest font that a viewer may use
BOLD = 1.13  # how much wider bold letters are

PAPER, INK, MUTED, RULE = "#ffffff", "#1f2328", "#59636e", "#dfe3e8"
IN_THE_DARK = {PAPER: "#0d1117", INK: "#e6edf3", MUTED: "#9da7b3", RULE: "#2d343d"}
BEFORE_UNIT = re.compile(r"(?<=\d) (?=([KMG]iB|[mµn]?s)\b)")
# Ever finer ticks within a power of ten, for ever shorter axes.
LOG_STEPS: list[Sequence[float]] = [(1,), (1, 3), (1, 2, 5), range(1, 10)]
LOG_STEPS += [[step / parts for step in range(parts, 10 * parts)] for parts in (2, 10, 50)]

# Text stays text, and the same run gives the same bytes.
SETTINGS: Any = {"svg.fonttype": "none", "svg.hashsalt": "layoutbench", "font.size": FONT_SIZE}
SETTINGS |= {"figure.facecolor": PAPER, "axes.facecolor": "none", "grid.color": RULE}
SETTINGS |= {f"{each}color": MUTED for each in ("axes.edge", "axes.label", "xtick.", "ytick.")}
SETTINGS |= {"axes.axisbelow": True, "axes.spines.top": False, "axes.spines.right": False}

# The paper changes with the ink, so a plot is readable even where the page's theme is not the
# system's, as on GitHub.
STYLE = "text{font-family:Helvetica,Arial,sans-serif!important}@media(prefers-color-scheme:dark){"
STYLE += "".join(
    f"[style*='{paint}:{light}']{{{paint}:{dark}!important}}"
    for light, dark in IN_THE_DARK.items()
    for paint in ("fill", "stroke")
)

Show = Callable[[float], str]  # writes a tick's label


class Sheet:
    """Filled from the top down. `top` is where the next thing goes."""

    def __init__(self, name: str) -> None:
        matplotlib.rcdefaults()  # a user's matplotlibrc must not change a report
        matplotlib.rcParams.update(SETTINGS)
        self.figure = matplotlib.figure.Figure((1 / 72, 1 / 72))  # so that its unit is a point
        self.name, self.titles, self.top = name, list[str](), float(MARGIN)

    def write(self, words: str, x: float, colour: str = INK, **style: Any) -> None:
        """On the line that starts at `top`. matplotlib would read $...$ as a formula."""
        literal = text.plain(words).replace("$", r"\$")
        self.figure.text(x, -self.top - FONT_SIZE, literal, color=colour, **style)

    def stroke(self, xs: Sequence[float], **style: Any) -> None:
        """Through the middle of that line."""
        ys = [-self.top - LINE / 2] * len(xs)
        self.figure.add_artist(matplotlib.lines.Line2D(xs, ys, **style))

    def note(self, words: str, colour: str = MUTED, x: float = MARGIN, bold: bool = False) -> None:
        capitals = 1 + sum(map(str.isupper, words)) / (2 * len(words) + 1)  # they are wider
        letters = int((WIDTH - MARGIN - x) / (LETTER * capitals * (BOLD if bold else 1)))
        glued = BEFORE_UNIT.sub("\N{NO-BREAK SPACE}", text.plain(words))
        for line in textwrap.wrap(glued, letters, break_on_hyphens=False):
            self.write(line, x, colour, weight="bold" if bold else "normal")
            self.top += LINE

    def title(self, words: str, finding: str = "", key: str = "") -> None:
        self.titles.append(words)
        for paragraph, colour in (words, INK), (finding, INK), (key, MUTED):
            self.note(paragraph, colour, bold=paragraph is words)
            self.top += 4 * bool(paragraph)

    def legend(self, keys: dict[str, dict[str, Any]]) -> None:
        """Below a plot, where no line can cross it, and in two columns if the names fit."""
        columns, start = 1 if max(map(len, keys)) * LETTER * BOLD > ROOM / 2 - 20 else 2, self.top
        rows = math.ceil(len(keys) / columns)
        for place, (name, style) in enumerate(keys.items()):
            x = MARGIN + place // rows * ROOM / 2
            self.top = self.top if place % rows else start
            self.stroke([x, x + 8, x + 16], markevery=[1], **style)
            self.note(name, INK, x + 20)
        self.top = max(self.top, start + rows * LINE) + 6

    def axes(self, height: float, label: str, left: float = 58, right: float = 28) -> Any:
        self.top += height
        axes = self.figure.add_axes((left, -self.top, WIDTH - left - right, height), xlabel=label)
        self.top += 38
        return axes

    def finish(self) -> Plot:
        output, corners = io.StringIO(), [[0, -(self.top + 5) / 72], [WIDTH / 72, 0]]
        box, nothing = matplotlib.transforms.Bbox(corners), {"Date": None, "Creator": None}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*(Glyph|support)")  # the viewer's fonts draw them
            self.figure.savefig(output, format="svg", bbox_inches=box, metadata=nothing)
        svg = re.sub(r"(?s)^.*?(?=<svg)|<metadata>.*?</metadata>", "", output.getvalue())
        svg = re.sub(r"<[^>]+>", _shrink, re.sub(r">\s*\n\s*<", "><", svg))
        themed = svg.replace("</style>", STYLE + "}</style>", 1)
        return Plot(self.name, "; ".join(self.titles), themed)


def _shrink(tag: re.Match[str]) -> str:
    """Drops from a tag what no viewer needs."""
    short = re.sub(r'(?<=<g) id="[^"]*"| transform="rotate\(-0 [^"]*"|(?<=[:;]) ', "", tag.group())
    return re.sub(r"(\.\d\d)\d+", r"\1", re.sub(r"\s+", " ", short))


def log_axis(axis: Any, values: Collection[float], show: Show, span: float = 30) -> None:
    """Spans at least that factor, with room to spare. Bytes get their ticks at powers of two."""
    spare = max(max(values) / min(values), span) ** 0.08
    low, high, base = min(values) / spare, max(values) * spare, 2 if show is text.memory else 10
    axis.axes.set(**{f"{axis.axis_name}scale": "log", f"{axis.axis_name}lim": (low, high)})
    corner = (high / low) ** 0.05  # no label hangs over one
    powers = range(math.floor(math.log(low, base)), math.ceil(math.log(high, base)) + 1)
    for steps in LOG_STEPS if base == 10 else [(1,), (1, 1.25, 1.5, 1.75)]:
        candidates = (step * float(base) ** power for power in powers for step in steps)
        if len(ticks := [t for t in candidates if low * corner <= t <= high / corner]) >= 3:
            break
    kept, label_room = ticks[:1], (high / low) ** 0.19  # a label needs nearly a fifth of the axis
    for tick in ticks:
        kept += [tick] if tick > kept[-1] * label_room else []
    axis.set_ticks(kept, [text.bare(show(tick)) for tick in kept])
    axis.set_ticks([], minor=True)
    axis.grid(axis.axis_name == "y")
