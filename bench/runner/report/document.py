"""The report as blocks of plain text. Each output format escapes them in its own way."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Cell:
    text: str
    order: float | None = None  # what a numeric column sorts by
    colour: str = ""  # of a swatch before the text


@dataclass(frozen=True)
class Column:
    name: str
    numeric: bool = True


@dataclass
class Line:
    cells: list[Cell]  # if they are fewer than the columns, the last one spans the rest
    kind: str = ""  # "best", "aside" or "failed"


@dataclass
class Table:
    caption: str
    columns: list[Column]
    lines: list[Line]

    def only(self, names: list[str]) -> Table:
        """The same table with fewer columns. A spanning cell stays."""
        kept = [i for i, column in enumerate(self.columns) if column.name in names]
        lines = [
            Line([line.cells[i] for i in kept], line.kind) if self.is_full(line) else line
            for line in self.lines
        ]
        return Table(self.caption, [self.columns[i] for i in kept], lines)

    def is_full(self, line: Line) -> bool:
        return len(line.cells) == len(self.columns)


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
