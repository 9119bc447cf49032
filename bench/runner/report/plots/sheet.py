"""A sheet is a column of text and axes that becomes one plot. All lengths are in points.

Everything is placed by hand, since matplotlib's layout engines cost more than the drawing.
"""

import math
import re
import textwrap
from typing import Any

from runner.report import text
from runner.report.document import Plot
from runner.report.plots import svg
from runner.report.plots.svg import FONT_SIZE, INK, MUTED

WIDTH = 320  # so that on a phone a point is about a pixel
MARGIN = 10
ROOM = WIDTH - 2 * MARGIN
LINE = 14
PARAGRAPH_GAP = 4
BELOW_AXES = 38  # for their ticks and their label
KEY_WIDTH = 20  # of the sample before a name in a legend

LETTER = 0.53 * FONT_SIZE  # its width on average, in the widest font that a viewer may use
BOLD = 1.13  # bold letters are this much wider
BEFORE_UNIT = re.compile(r"(?<=\d) (?=([KMG]iB|[mµn]?s)\b)")

Style = dict[str, Any]  # of a line, as matplotlib takes it


class Sheet:
    """A sheet is filled from the top down. `top` is where the next thing goes."""

    def __init__(self, name: str) -> None:
        self.figure = svg.new_figure()
        self.name = name
        self.titles: list[str] = []
        self.top: float = MARGIN

    def write(self, words: str, x: float, colour: str = INK, **style: Any) -> None:
        """Writes on the line that starts at `top`, and stays on that line."""
        literal = text.plain(words).replace("$", r"\$")  # or matplotlib would read a formula
        self.figure.text(x, -self.top - FONT_SIZE, literal, color=colour, **style)

    def stroke(self, xs: list[float], **style: Any) -> None:
        """Draws through the middle of that line."""
        svg.add_line(self.figure, xs, -self.top - LINE / 2, style)

    def note(self, words: str, colour: str = MUTED, x: float = MARGIN, bold: bool = False) -> None:
        """Writes a paragraph, and moves on below it."""
        capitals = sum(letter.isupper() for letter in words)  # each is half as wide again
        letter_width = LETTER * (1 + capitals / (2 * len(words) + 1))
        if bold:
            letter_width *= BOLD
        letters_a_line = int((WIDTH - MARGIN - x) / letter_width)
        glued = BEFORE_UNIT.sub("\N{NO-BREAK SPACE}", text.plain(words))
        for line in textwrap.wrap(glued, letters_a_line, break_on_hyphens=False):
            self.write(line, x, colour, weight="bold" if bold else "normal")
            self.top += LINE

    def title(self, words: str, finding: str = "", key: str = "") -> None:
        """`finding` says what the plot shows, and `key` says how to read it."""
        self.titles.append(words)
        self._paragraph(words, INK, bold=True)
        self._paragraph(finding, INK)
        self._paragraph(key, MUTED)

    def _paragraph(self, words: str, colour: str, bold: bool = False) -> None:
        if words:
            self.note(words, colour, bold=bold)
            self.top += PARAGRAPH_GAP

    def legend(self, keys: dict[str, Style]) -> None:
        """A legend goes below its plot, where no line crosses it. Short names get two columns."""
        widest = max(len(name) for name in keys) * LETTER * BOLD
        columns = 2 if widest <= ROOM / 2 - KEY_WIDTH else 1
        rows = math.ceil(len(keys) / columns)
        start = self.top
        for place, (name, style) in enumerate(keys.items()):
            column, row = divmod(place, rows)
            if row == 0:
                self.top = start
            x = MARGIN + column * ROOM / 2
            self.stroke([x, x + 8, x + 16], markevery=[1], **style)
            self.note(name, INK, x + KEY_WIDTH)
        self.top = max(self.top, start + rows * LINE) + 6

    def axes(self, height: float, label: str, left: float = 58, right: float = 28) -> Any:
        self.top += height
        axes = self.figure.add_axes((left, -self.top, WIDTH - left - right, height), xlabel=label)
        self.top += BELOW_AXES
        return axes

    def finish(self) -> Plot:
        picture = svg.render(self.figure, WIDTH, self.top + MARGIN / 2)
        return Plot(self.name, "; ".join(self.titles), picture)
