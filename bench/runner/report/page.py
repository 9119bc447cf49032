"""A document becomes one HTML file here, which needs no network and no other file."""

import base64
import hashlib
import html
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from runner.report import text
from runner.report.document import (
    Block,
    Bullets,
    Cell,
    Code,
    ColumnKind,
    Group,
    Heading,
    Plot,
    Table,
)

SECTION_LEVEL = 2  # a heading of this level gets a link at the top of the page
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>layoutbench report</title>
<style>{style}</style>
</head>
<body>
<nav aria-label="Sections">{links}</nav>
<main>
{body}
</main>
<script>{script}</script>
</body>
</html>
"""


def render(blocks: Sequence[Block]) -> str:
    style = Path(__file__).with_suffix(".css").read_text("utf-8")
    script = Path(__file__).with_suffix(".js").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return PAGE.format(
        policy=f"{POLICY}; script-src 'sha256-{digest}'",
        style=style,
        links=_links(blocks),
        body=_all(blocks),
        script=script,
    )


def _escape(words: str) -> str:
    return html.escape(text.plain(words))


def _anchor(title: str) -> str:
    return quote(text.plain(title))


def _links(blocks: Sequence[Block]) -> str:
    links = []
    for block in blocks:
        if isinstance(block, Heading) and block.level == SECTION_LEVEL:
            links.append(f'<a href="#{_anchor(block.text)}">{_escape(block.text)}</a>')
    return " ".join(links)


def _all(blocks: Sequence[Block]) -> str:
    parts = [_block(block) for block in blocks]
    return "\n".join(part for part in parts if part)


def _block(block: Block) -> str:
    match block:
        case str() if block:
            return f"<p>{_escape(block)}</p>"
        case Heading():
            anchor = f' id="{_anchor(block.text)}"' if block.level == SECTION_LEVEL else ""
            return f"<h{block.level}{anchor}>{_escape(block.text)}</h{block.level}>"
        case Bullets() if block.items:
            opening = '<ul class="alarm">' if block.alarming else "<ul>"
            items = "".join(f"<li>{_escape(item)}</li>" for item in block.items)
            return f"{opening}{items}</ul>"
        case Table() if block.lines:
            return _table(block) + _block(Bullets(block.notes))
        case Code():
            lines = "\n".join(_escape(line) for line in block.text.splitlines())
            return f'<pre class="scroll">{lines}</pre>'
        case Plot():
            return _image(block)
        case Group():
            return _group(block)
    return ""


def _image(plot: Plot) -> str:
    """A plot is an image, so that its styles can't reach another plot."""
    source = quote(plot.svg, safe=' !$()*+,-./:;=?@[]{}<>"')
    return f"<img alt=\"{_escape(plot.description)}\" src='data:image/svg+xml,{source}'>"


def _group(group: Group) -> str:
    inner = _all(group.blocks)
    if not inner:
        return ""
    if group.summary:
        return f"<details><summary>{_escape(group.summary)}</summary>\n{inner}\n</details>"
    return f"<section>\n{inner}\n</section>"


def _table(table: Table) -> str:
    kinds = table.columns
    header = ""
    for name, kind in kinds.items():
        header += f'<th class="{kind}"><button>{_escape(name)}</button></th>'
    body = ""
    for line, cells in zip(table.lines, table.filled(), strict=True):
        row = "".join(_cell(cell, kind) for cell, kind in zip(cells, kinds.values(), strict=True))
        body += f'<tr class="{line.emphasis}">{row}</tr>\n'
    caption = _escape(table.caption)
    return (
        f'<h4>{caption}</h4><div class="scroll" tabindex="0"><table aria-label="{caption}">'
        f"<thead><tr>{header}</tr></thead><tbody>\n{body}</tbody></table></div>"
    )


def _cell(cell: Cell, kind: ColumnKind) -> str:
    swatch = f'<i style="background:{cell.colour}"></i>' if cell.colour else ""
    order = "" if cell.order is None else f' data-n="{cell.order:.6g}"'
    return f'<td class="{kind}"{order}>{swatch}{_escape(cell.text)}</td>'
