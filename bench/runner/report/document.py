"""The report as blocks of plain text. Each output format escapes them in its own way."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from runner.report.text import NOTHING

LEADING = 3  # the columns of a ranking that even a row with no time fills


@dataclass(frozen=True)
class Cell:
    text: str
    order: float | None = None  # what its column sorts by, in place of the text
    colour: str = ""  # of a swatch before the text


@dataclass(frozen=True)
class Column:
    name: str
    numeric: bool = True


@dataclass
class Line:
    cells: list[Cell]
    kind: str = ""  # "best", "aside" or "failed"
    spans: bool = False  # its last cell covers the rest of the columns


@dataclass
class Table:
    caption: str
    columns: list[Column]
    lines: list[Line]

    def only(self, names: list[str]) -> Table:
        """The same table with fewer columns. A spanning cell stays."""
        kept = [i for i, column in enumerate(self.columns) if column.name in names]
        lines = [
            Line([line.cells[i] for i in kept], line.kind) if not line.spans else line
            for line in self.lines
        ]
        return Table(self.caption, [self.columns[i] for i in kept], lines)

    def without_empty_columns(self) -> Table:
        full = [line.cells for line in self.lines if not line.spans]
        return self.only(
            [
                column.name
                for i, column in enumerate(self.columns)
                if i < LEADING or any(cells[i].text != NOTHING for cells in full)
            ]
        )


@dataclass
class Heading:
    level: int
    text: str


@dataclass
class Paragraph:
    text: str


@dataclass
class Bullets:
    items: list[str]
    alarming: bool = False


@dataclass
class Plot:
    name: str  # the file's, without ".svg"
    description: str
    svg: str


@dataclass
class Gallery:
    plots: list[Plot]


@dataclass
class Folded:
    """Tables that stay shut until asked for."""

    summary: str
    tables: list[Table]


Block = Heading | Paragraph | Bullets | Table | Gallery | Folded


def gallery(*plots: Plot | None) -> list[Block]:
    drawn = [plot for plot in plots if plot]
    return [Gallery(drawn)] if drawn else []


def bullets(sentences: list[str], alarming: bool = False) -> list[Block]:
    return [Bullets(sentences, alarming)] if sentences else []


class PlotNames:
    """File names that are safe and distinct, whatever a workload is called."""

    def __init__(self) -> None:
        self.prefix = ""
        self._uses: Counter[str] = Counter()

    def new(self, *parts: str) -> str:
        name = re.sub(r"[^a-z0-9]+", "-", "-".join([self.prefix, *parts]).lower())[:80].strip("-")
        self._uses[name] += 1
        return name if self._uses[name] == 1 else f"{name}_{self._uses[name]}"
