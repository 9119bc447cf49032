"""The terminal gets the tables and the verdict as plain text, fitted to its width and encoding."""

import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence

from runner.report import side_by_side, text
from runner.report.document import RANK, Block, Bullets, Code, ColumnKind, Group, Heading, Table
from runner.report.section import Section

PROSE_WIDTH = 100
WIDTH_IN_A_FILE = 120
LEAST_WIDTH = 20
LEAST_COLUMNS = 3

# These are a ranking's columns. Where a table is too wide, the last of them goes first.
COLUMNS = [
    RANK,
    "contender",
    "time",
    "against best",
    "peak memory",
    "CPU time",
    "speed-up",
    "spread",
    "answers",
    "threads",
]


def render(*sections: Section) -> str:
    blocks = sections[0].terminal() if len(sections) == 1 else _several(sections)
    paragraphs = ["\n".join(_lines(block)) for block in blocks]
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


def _several(sections: Sequence[Section]) -> Iterator[Block]:
    """The comparison comes last, so that it stays on the screen."""
    by_name = side_by_side.by_name(sections)
    for name, section in by_name.items():
        yield Heading(1, f"The run {name}")
        yield from section.terminal()
    yield from side_by_side.in_brief(by_name)


def _lines(block: Block) -> list[str]:
    match block:
        case str():
            return _wrapped(block)
        case Heading():
            lines = _wrapped(block.text)
            return [*lines, "=" * len(lines[0])]
        case Bullets():
            return [line for item in block.items for line in _wrapped(item, bullet="  - ")]
        case Code():
            return [f"    {_shown(line)}" for line in block.text.splitlines()]
        case Group():  # with no empty line in between
            return [line for inner in block.blocks for line in _lines(inner)]
        case Table() if block.lines:
            return _wrapped(block.caption) + _fitted(block) + _lines(Bullets(block.notes))
    return []


def _room() -> int:
    return max(LEAST_WIDTH, shutil.get_terminal_size((WIDTH_IN_A_FILE, 0)).columns)


def _shown(words: str) -> str:
    """Gives them as the terminal will show them, so that they can be measured."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.plain(words).encode(encoding, "in-ascii").decode(encoding)


def _wrapped(words: str, bullet: str = "", most: int = PROSE_WIDTH) -> list[str]:
    return textwrap.wrap(
        _shown(words),
        width=min(most, _room()),
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_on_hyphens=False,
    )


def _width(cell: str) -> int:
    """Counts a terminal's columns. An accent takes none, and a Chinese character takes two."""
    width = 0
    for letter in cell:
        if not unicodedata.combining(letter):
            width += 2 if unicodedata.east_asian_width(letter) in "WF" else 1
    return width


def _fitted(table: Table) -> list[str]:
    """Drops the last columns until the table fits. Whatever still doesn't fit is wrapped."""
    names = list(COLUMNS if RANK in table.columns else table.columns)
    lines = _aligned(table.only(names))
    while len(names) > LEAST_COLUMNS and _width(lines[0]) > _room():
        names.pop()
        lines = _aligned(table.only(names))
    return [part for line in lines for part in _wrapped(line, most=_room())]


def _aligned(table: Table) -> list[str]:
    """Gives the header and each line, with numbers to the right of their column."""
    lines = table.filled()
    columns = []
    for place, (name, kind) in enumerate(table.columns.items()):
        cells = [_shown(name)] + [_shown(line[place].text) for line in lines]
        width = max(_width(cell) for cell in cells)
        columns.append([_padded(cell, width, kind) for cell in cells])
    return ["  ".join(cells) for cells in zip(*columns, strict=True)]


def _padded(cell: str, width: int, kind: ColumnKind) -> str:
    gap = " " * (width - _width(cell))
    return gap + cell if kind == ColumnKind.NUMBER else cell + gap
