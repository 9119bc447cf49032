"""The report as GitHub-flavoured Markdown."""

import html
import re

from runner.report import text
from runner.report.document import Block, Bullets, Folded, Gallery, Heading, Paragraph, Table

INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#]|@(?! )|:(?=[a-z/+-])|(?<=www)\.", re.IGNORECASE)
LIST_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")


def escape(words: str) -> str:
    """Text that starts no markup, formula, emoji, link or list."""
    inline = INLINE_MARKUP.sub(r"\\\g<0>", text.plain(words).strip())
    return LIST_MARKER.sub(r"\1\\", inline)


def render(blocks: list[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {escape(block.text)}"
        case Paragraph():
            return escape(block.text)
        case Bullets():
            opening, bullet = ("> [!WARNING]\n", "> - ") if block.alarming else ("", "- ")
            return opening + "\n".join(bullet + escape(item) for item in block.items)
        case Table():
            return f"**{escape(block.caption)}**\n\n{grid(block)}"
        case Gallery():
            return "\n\n".join(
                f"![{escape(p.description)}](plots/{p.name}.svg)" for p in block.plots
            )
        case Folded():
            summary = f"<summary>{html.escape(text.plain(block.summary))}</summary>"
            return "\n\n".join([f"<details>{summary}", *map(_block, block.tables), "</details>"])


def grid(table: Table) -> str:
    rows = [
        [escape(column.name) for column in table.columns],
        ["--:" if column.numeric else ":--" for column in table.columns],
    ]
    for line in table.lines:
        cells = [escape(cell.text) for cell in line.cells]
        if line.spans:  # cells can't span here, and a long one would stretch a figure's
            status, _, detail = line.cells[-1].text.partition(": ")
            if gap := [""] * (len(table.columns) - len(cells)):
                cells = [*cells[:-1], escape(status), *gap[1:], escape(detail)]
        bold = line.kind in ("best", "failed")
        rows.append([f"**{c}**" if bold and c and i < 3 else c for i, c in enumerate(cells)])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
