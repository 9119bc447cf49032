"""A run is made to be shared, so what it quotes from programs must not give its owner away."""

from __future__ import annotations

import re
from pathlib import Path

from runner.measure.children import COLOUR

FOLDERS = re.compile(r"(?<![\w.<])/(?:[^\s/'\"]+/)+")
SHORTEST_SECRET = 5  # shorter lines turn up in any output by chance


def scrub(text: str, input_path: Path) -> str:
    """Removes folders, lines of the input, and anything that a terminal would act on."""
    text = COLOUR.sub("", text).encode(errors="replace").decode()
    for folder in (Path.cwd(), Path.home()):  # these may hold spaces, which FOLDERS stops at
        if len(folder.parts) > 1:
            text = re.sub(rf"(?<![\w/]){re.escape(str(folder))}(?![\w-])/?", "", text)
    text = FOLDERS.sub("", text)
    lines = {line.strip() for line in input_path.read_text("utf-8-sig", "replace").splitlines()}
    for line in sorted((line for line in lines if line in text), key=len, reverse=True):
        if len(line) >= SHORTEST_SECRET:
            text = text.replace(line, "<input>")
    return "".join(c if c == "\n" or c.isprintable() else " " for c in text)
