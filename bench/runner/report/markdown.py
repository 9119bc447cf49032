"""The report as GitHub-flavoured Markdown."""

import html
import re
from collections.abc import Iterable

from runner.report import text
from runner.report.document import Block, Bullets, Code, Group, Heading, Plot, Table

INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#]|@(?! )|:(?=[a-z/+-])|(?<=www)\.", re.IGNORECASE)
LIST_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")


def escape(words: str) -> str:
    """Text that starts no markup, formula, emoji, link or list."""
    inline = INLINE_MARKUP.sub(r"\\\g<0>", text.plain(words).strip())
    return LIST_MARKER.sub(r"\1\\", inline)


def render(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, (_block(block).rstrip() for block in blocks))) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(level, words):
            return f"{'#' * level} {escape(words)}"
        case Bullets([_, *_] as items, alarming):
            opening, bullet = ("> [!WARNING]\n", "> - ") if alarming else ("", "- ")
            return opening + "\n".join(bullet + escape(item) for item in items)
        case Table(caption, [_, *_], notes):
            return f"**{escape(caption)}**\n\n{_grid(block)}\n\n{_block(Bullets(notes))}"
        case Code(code):  # indented, since a fence could be closed from within
            return "\n".join(f"    {text.plain(line)}" for line in code.splitlines())
        case Plot(name, description):
            return f"![{escape(description)}](plots/{name}.svg)"
        case Group(blocks, summary):
            opening = f"<details><summary>{html.escape(text.plain(summary))}</summary>"
            return f"{opening}\n\n{render(blocks)}\n</details>" if summary else render(blocks)
    return escape(block) if isinstance(block, str) else ""


def _grid(table: Table) -> str:
    rule = ["--:" if kind == "number" else ":--" for kind in table.columns.values()]
    rows = [list(map(escape, table.columns)), rule]
    for line, cells in zip(table.lines, table.filled(), strict=True):
        bold = 3 if line.kind in ("best", "failed") else 0
        words = [escape(cell.text) for cell in cells]
        rows.append([each and f"**{each}**" for each in words[:bold]] + words[bold:])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
