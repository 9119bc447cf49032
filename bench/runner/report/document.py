"""The report as blocks of plain text. Each output format escapes them in its own way."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

RANK = "#"


@dataclass(frozen=True)
class Cell:
    text: str
    order: float | None = None  # what its column sorts by, in place of the text
    colour: str = ""  # of a swatch before the text


def measured(value: float | None, show: Callable[[float], str]) -> Cell | None:
    return None if value is None else Cell(show(value), value)


@dataclass
class Line:
    cells: Mapping[str, Cell | None]  # by the name of their column
    kind: str = ""  # "best", "aside" or "failed"


@dataclass
class Table:
    caption: str
    lines: list[Line]
    notes: list[str] = field(default_factory=list)  # what is too long for a cell

    @property
    def columns(self) -> dict[str, str]:
        """Those with anything in them. One is the `name`; the rest are `number` or `words`."""
        kinds: dict[str, str] = {}
        for name in dict.fromkeys(name for line in self.lines for name in line.cells):
            if cells := [cell for line in self.lines if (cell := line.cells.get(name))]:
                kind = "words" if all(cell.order is None for cell in cells) else "number"
                kinds[name] = kind if name == RANK or "name" in kinds.values() else "name"
        return kinds

    def filled(self) -> list[list[Cell]]:
        names = self.columns
        return [[line.cells.get(name) or Cell("–") for name in names] for line in self.lines]

    def only(self, names: Collection[str]) -> Table:
        kept = ({n: cell for n, cell in line.cells.items() if n in names} for line in self.lines)
        return replace(self, lines=list(map(Line, kept, (line.kind for line in self.lines))))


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
    """Blocks that stand side by side where there is room. With a summary, it opens on demand."""

    blocks: Sequence[Block]
    summary: str = ""


# A string is a paragraph. None, and a block with nothing in it, are left out.
Block = str | Heading | Bullets | Code | Table | Plot | Group | None


def plots_in(blocks: Sequence[Block]) -> Iterator[Plot]:
    for block in blocks:
        yield from [block] if isinstance(block, Plot) else plots_in(getattr(block, "blocks", []))
