"""A document is a list of blocks of plain text. Each output escapes them in its own way."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from runner.model import Word

RANK = "#"  # the name of the column of ranks
EMPTY = "–"


class ColumnKind(Word):
    """A column's kind says how it is aligned. The values are classes in page.css."""

    NAME = "name"  # the one that says what each line is about
    NUMBER = "number"
    WORDS = "words"


class Emphasis(Word):
    """A line's emphasis says how much it stands out. The values are classes in page.css."""

    NONE = ""
    BEST = "best"
    ASIDE = "aside"
    FAILED = "failed"


@dataclass(frozen=True)
class Cell:
    text: str
    order: float | None = None  # what its column sorts by, in place of the text
    colour: str = ""  # of a swatch before the text


def measured(value: float | None, show: Callable[[float], str]) -> Cell | None:
    """Makes the cell for a figure, if there is one."""
    return None if value is None else Cell(show(value), value)


@dataclass
class Line:
    cells: Mapping[str, Cell | None]  # by the name of their column
    emphasis: Emphasis = Emphasis.NONE


@dataclass
class Table:
    caption: str
    lines: list[Line]
    notes: list[str] = field(default_factory=list)  # what is too long for a cell

    @property
    def columns(self) -> dict[str, ColumnKind]:
        """Gives the columns that have anything in them. The first after the rank is the name."""
        cells_by_column: dict[str, list[Cell]] = {}
        for line in self.lines:
            for name, cell in line.cells.items():
                cells = cells_by_column.setdefault(name, [])
                if cell:
                    cells.append(cell)

        kinds: dict[str, ColumnKind] = {}
        for name, cells in cells_by_column.items():
            if not cells:
                continue
            if name != RANK and ColumnKind.NAME not in kinds.values():
                kinds[name] = ColumnKind.NAME
            elif any(cell.order is not None for cell in cells):
                kinds[name] = ColumnKind.NUMBER
            else:
                kinds[name] = ColumnKind.WORDS
        return kinds

    def filled(self) -> list[list[Cell]]:
        """Gives the cells of each line, with a dash wherever it has none."""
        names = self.columns
        grid = []
        for line in self.lines:
            grid.append([line.cells.get(name) or Cell(EMPTY) for name in names])
        return grid

    def only(self, names: Collection[str]) -> Table:
        """Gives the same table with only those columns."""
        lines = []
        for line in self.lines:
            cells = {name: cell for name, cell in line.cells.items() if name in names}
            lines.append(Line(cells, line.emphasis))
        return Table(self.caption, lines, self.notes)

    def without(self, column: str) -> Table:
        return self.only([name for name in self.columns if name != column])


@dataclass
class Heading:
    level: int
    text: str


@dataclass
class Bullets:
    items: list[str]
    alarming: bool = False


@dataclass
class Code:
    text: str  # in C


@dataclass
class Plot:
    name: str  # the file's, without ".svg"
    description: str
    svg: str


@dataclass
class Group:
    """These blocks stand side by side where there is room. With a summary, they are folded away."""

    blocks: Sequence[Block]
    summary: str = ""


# A string is a paragraph. None, and a block with nothing in it, are left out.
Block = str | Heading | Bullets | Code | Table | Plot | Group | None


def plots_in(blocks: Sequence[Block]) -> list[Plot]:
    plots = []
    for block in blocks:
        if isinstance(block, Plot):
            plots.append(block)
        elif isinstance(block, Group):
            plots += plots_in(block.blocks)
    return plots
