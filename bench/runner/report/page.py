"""The report as one HTML file that needs no network and no other file."""

import base64
import hashlib
import html
from pathlib import Path
from urllib.parse import quote

from runner.report import text
from runner.report.document import (
    Block,
    Bullets,
    Cell,
    Folded,
    Gallery,
    Heading,
    Line,
    Paragraph,
    Plot,
    Table,
)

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


def render(blocks: list[Block]) -> str:
    style, script = (
        Path(__file__).with_name(name).read_text(encoding="utf-8")
        for name in ("page.css", "page.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"{POLICY}; script-src 'sha256-{digest}'"
    links = " ".join(
        f'<a href="#section-{i}">{_escape(block.text)}</a>'
        for i, block in enumerate(blocks)
        if isinstance(block, Heading) and block.level == 2
    )
    body = "\n".join(_block(block, i) for i, block in enumerate(blocks))
    return PAGE.format(policy=policy, style=style, links=links, body=body, script=script)


def _escape(words: str) -> str:
    return html.escape(text.plain(words))


def _block(block: Block, place: int) -> str:
    match block:
        case Heading():
            return f'<h{block.level} id="section-{place}">{_escape(block.text)}</h{block.level}>'
        case Paragraph():
            return f"<p>{_escape(block.text)}</p>"
        case Bullets():
            items = "".join(f"<li>{_escape(item)}</li>" for item in block.items)
            return f'<ul class="alarm">{items}</ul>' if block.alarming else f"<ul>{items}</ul>"
        case Table():
            return _table(block)
        case Gallery():
            return '<div class="gallery">\n' + "\n".join(map(_image, block.plots)) + "\n</div>"
        case Folded():
            tables = "\n".join(map(_table, block.tables))
            return f"<details><summary>{_escape(block.summary)}</summary>\n{tables}\n</details>"


def _image(plot: Plot) -> str:
    """An image, not inline SVG, so that one plot's styles and ids can't reach another."""
    source = quote(plot.svg, safe=' !$()*+,-./:;=?@[]{}<>"')
    return f"<img alt=\"{_escape(plot.description)}\" src='data:image/svg+xml,{source}'>"


def _table(table: Table) -> str:
    heads = "".join(
        f'<th scope="col" class="{kind}"><button type="button">{_escape(column.name)}</button></th>'
        for column, kind in zip(table.columns, _classes(table), strict=True)
    )
    lines = "\n".join(_line(table, line) for line in table.lines)
    caption = _escape(table.caption)
    layout = "figures" if any(column.numeric for column in table.columns) else "prose"
    return (
        f'<p class="caption">{caption}</p><div class="scroll" tabindex="0">'
        f'<table class="{layout}" aria-label="{caption}"><thead><tr>{heads}</tr></thead>'
        f"<tbody>\n{lines}\n</tbody></table></div>"
    )


def _line(table: Table, line: Line) -> str:
    spans = [1] * (len(line.cells) - 1) + [len(table.columns) - len(line.cells) + 1]
    cells = "".join(map(_cell, line.cells, _classes(table), spans))
    return f'<tr class="{line.kind}">{cells}</tr>' if line.kind else f"<tr>{cells}</tr>"


def _classes(table: Table) -> list[str]:
    """The first column of words names the row, and stays in view when the table scrolls."""
    classes = ["number" if column.numeric else "words" for column in table.columns]
    classes[classes.index("words")] = "name"
    return classes


def _cell(cell: Cell, kind: str, span: int) -> str:
    swatch = f'<i style="background:{cell.colour}"></i>' if cell.colour else ""
    attributes = f' colspan="{span}"' if span > 1 else f' class="{kind}"'
    if cell.order is not None:
        attributes += f' data-n="{cell.order:.6g}"'
    return f"<td{attributes}>{swatch}{_escape(cell.text)}</td>"
