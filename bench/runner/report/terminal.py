"""The tables and the verdict as plain text, fitted to the terminal's width and encoding."""

import shutil
import sys
import textwrap
import unicodedata

from runner.analyse import Analysis
from runner.analyse.standings import by_puzzle
from runner.report import baseline, steps, tabular, text, verdict
from runner.report.document import LEADING, Table

PROSE_WIDTH, WIDTH_IN_A_FILE = 100, 120

# A ranking's columns. Where a table is too wide, the last of these goes first.
COLUMNS = [
    *("#", "contender", "time", "against best", "peak memory", "CPU time", "speed-up"),
    *("spread", "answers", "threads"),
]
KEY = (
    "time: the median. speed-up: over the slowest ranked row. against best: time over the best's, "
    "with its 95% interval. ≈: too few rounds for an interval. #: one more than the number of rows "
    "shown to be faster; rows with none are not ranked."
)


def tables(analysis: Analysis) -> str:
    """A table per puzzle, then the verdict, which so stays on the screen."""
    run, every, lines = analysis.run, analysis.standings, []
    for puzzle, group in by_puzzle(every).items():
        title = _paragraphs([text.heading(group[0].problem)])[:-1]
        lines += [*title, "=" * len(title[0]), ""]
        for table in tabular.rankings(analysis, group):
            lines += _fitted(table.only(COLUMNS))
        lines += _paragraphs(verdict.notes(group))
        if (lesson := analysis.lessons.get(puzzle)) and run.simulations:
            lines += [line for table in steps.tables(lesson) for line in _fitted(table)]
            lines += _paragraphs(steps.sentences(run, lesson), "  - ")
            lines += _paragraphs([steps.method(run, lesson)])
    lines += _paragraphs([f"No simulated counts: {run.counts_missing}."] * bool(run.counts_missing))
    lines += _paragraphs([KEY] * bool(every))
    lines += _fitted(baseline.table(analysis)) if analysis.changes else []
    topics = {**verdict.findings(analysis), "Warnings": verdict.warnings(analysis)}
    for topic, sentences in topics.items():
        lines += [_shown(topic), *_paragraphs(sentences, "  - ")] if sentences else []
    return "\n".join(lines)


def _room() -> int:
    return max(20, shutil.get_terminal_size((WIDTH_IN_A_FILE, 0)).columns)


def _shown(words: str) -> str:
    """As the terminal will show them, so that they can be measured."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.plain(words).encode(encoding, "in-ascii").decode(encoding)


def _paragraphs(sentences: list[str], bullet: str = "") -> list[str]:
    width = min(PROSE_WIDTH, _room())
    wrapper = textwrap.TextWrapper(width, bullet, " " * len(bullet), break_on_hyphens=False)
    lines = [line for sentence in sentences for line in wrapper.wrap(_shown(sentence))]
    return [*lines, ""] if lines else []


def _width(cell: str) -> int:
    spacing = (letter for letter in cell if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)


def _fitted(table: Table) -> list[str]:
    """Drops the least telling columns until it fits. Whatever still doesn't fit is wrapped."""
    names = [column.name for column in table.columns]
    names = [name for name in COLUMNS if name in names] if names[0] == "#" else names
    while len(names) > LEADING and _width(_aligned(table.only(names))[0]) > _room():
        names.pop()
    wrapper = textwrap.TextWrapper(_room(), subsequent_indent="    ", break_on_hyphens=False)
    lines = [_shown(table.caption), *_aligned(table.only(names))]
    return [*(part for line in lines for part in wrapper.wrap(line.rstrip())), ""]


def _aligned(table: Table) -> list[str]:
    """The header and each line. A cell that spans the rest does not widen its column."""
    rows = [([_shown(column.name) for column in table.columns], False)]
    rows += [([_shown(cell.text) for cell in line.cells], line.spans) for line in table.lines]
    widths = [
        max(_width(cells[i]) for cells, spans in rows if i < len(cells) - spans)
        for i in range(len(table.columns))
    ]

    def padded(cell: str, width: int, numeric: bool) -> str:
        gap = " " * (width - _width(cell))
        return gap + cell if numeric else cell + gap

    numeric = [column.numeric for column in table.columns]
    return ["  ".join(map(padded, cells, widths, numeric)) for cells, _ in rows]
