"""A document becomes GitHub-flavoured Markdown here."""

import html
import re
from collections.abc import Iterable

from runner.report import text
from runner.report.document import (
    Block,
    Bullets,
    Code,
    ColumnKind,
    Emphasis,
    Group,
    Heading,
    Plot,
    Table,
)

INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#]|@(?! )|:(?=[a-z/+-])|(?<=www)\.", re.IGNORECASE)
LIST_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")
BOLD_CELLS = 3  # at the start of a line that stands out


def escape(words: str) -> str:
    """Gives text that starts no markup, formula, emoji, link or list."""
    inline = INLINE_MARKUP.sub(r"\\\g<0>", text.plain(words).strip())
    return LIST_MARKER.sub(r"\1\\", inline)


def render(blocks: Iterable[Block]) -> str:
    parts = [_block(block).rstrip() for block in blocks]
    return "\n\n".join(part for part in parts if part) + "\n"


def _block(block: Block) -> str:
    match block:
        case str():
            return escape(block)
        case Heading():
            return f"{'#' * block.level} {escape(block.text)}"
        case Bullets() if block.items and block.alarming:
            return "> [!WARNING]\n" + "\n".join(f"> - {escape(item)}" for item in block.items)
        case Bullets():
            return "\n".join(f"- {escape(item)}" for item in block.items)
        case Table() if block.lines:
            notes = _block(Bullets(block.notes))
            return f"**{escape(block.caption)}**\n\n{_grid(block)}\n\n{notes}"
        case Code():  # indented, since a fence could be closed from within
            return "\n".join(f"    {text.plain(line)}" for line in block.text.splitlines())
        case Plot():
            return f"![{escape(block.description)}](plots/{block.name}.svg)"
        case Group() if block.summary:
            summary = html.escape(text.plain(block.summary))
            return f"<details><summary>{summary}</summary>\n\n{render(block.blocks)}\n</details>"
        case Group():
            return render(block.blocks)
    return ""


def _grid(table: Table) -> str:
    header = [escape(name) for name in table.columns]
    rule = ["--:" if kind == ColumnKind.NUMBER else ":--" for kind in table.columns.values()]
    rows = [header, rule]
    for line, cells in zip(table.lines, table.filled(), strict=True):
        words = [escape(cell.text) for cell in cells]
        if line.emphasis in (Emphasis.BEST, Emphasis.FAILED):
            words[:BOLD_CELLS] = [_bold(each) for each in words[:BOLD_CELLS]]
        rows.append(words)
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _bold(words: str) -> str:
    return f"**{words}**" if words else ""
