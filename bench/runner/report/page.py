"""The report as one HTML file that needs no network and no other file."""

import base64
import hashlib
import html
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from runner.report import text
from runner.report.document import Block, Bullets, Cell, Code, Group, Heading, Plot, Table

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
    style, script = (Path(__file__).with_suffix(end).read_text("utf-8") for end in (".css", ".js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"{POLICY}; script-src 'sha256-{digest}'"
    titles = [block.text for block in blocks if isinstance(block, Heading) and block.level == 2]
    links = " ".join(f'<a href="#{_anchor(title)}">{_escape(title)}</a>' for title in titles)
    return PAGE.format(policy=policy, style=style, links=links, body=_all(blocks), script=script)


def _escape(words: str) -> str:
    return html.escape(text.plain(words))


def _anchor(title: str) -> str:
    return quote(text.plain(title))


def _all(blocks: Sequence[Block]) -> str:
    return "\n".join(filter(None, map(_block, blocks)))


def _block(block: Block) -> str:
    match block:
        case Heading(level, words):
            anchor = f' id="{_anchor(words)}"' if level == 2 else ""
            return f"<h{level}{anchor}>{_escape(words)}</h{level}>"
        case Bullets([_, *_] as items, alarming):
            opening = '<ul class="alarm">' if alarming else "<ul>"
            return opening + "".join(f"<li>{_escape(item)}</li>" for item in items) + "</ul>"
        case Table(_, [_, *_], notes):
            return _table(block) + _block(Bullets(notes))
        case Code(code):
            return '<pre class="scroll">' + "\n".join(map(_escape, code.splitlines())) + "</pre>"
        case Plot(_, description, svg):  # an image, so that one plot's styles can't reach another
            source = quote(svg, safe=' !$()*+,-./:;=?@[]{}<>"')
            return f"<img alt=\"{_escape(description)}\" src='data:image/svg+xml,{source}'>"
        case Group(blocks, summary) if inner := _all(blocks):
            folded = f"<details><summary>{_escape(summary)}</summary>\n{inner}\n</details>"
            return folded if summary else f"<section>\n{inner}\n</section>"
    return f"<p>{_escape(block)}</p>" if block and isinstance(block, str) else ""


def _table(table: Table) -> str:
    kinds, caption = table.columns, _escape(table.caption)
    heads = (f'<th class="{kinds[name]}"><button>{_escape(name)}</button></th>' for name in kinds)
    lines = "".join(
        f'<tr class="{line.kind}">{"".join(map(_cell, cells, kinds.values()))}</tr>\n'
        for line, cells in zip(table.lines, table.filled(), strict=True)
    )
    return (
        f'<h4>{caption}</h4><div class="scroll" tabindex="0"><table aria-label="{caption}">'
        f"<thead><tr>{''.join(heads)}</tr></thead><tbody>\n{lines}</tbody></table></div>"
    )


def _cell(cell: Cell, kind: str) -> str:
    swatch = f'<i style="background:{cell.colour}"></i>' if cell.colour else ""
    order = "" if cell.order is None else f' data-n="{cell.order:.6g}"'
    return f'<td class="{kind}"{order}>{swatch}{_escape(cell.text)}</td>'
