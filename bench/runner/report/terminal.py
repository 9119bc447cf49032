"""The tables and the verdict as plain text."""

from __future__ import annotations

import textwrap
import unicodedata
from itertools import groupby

from runner.analyse import Analysis
from runner.analyse.standings import by_puzzle
from runner.report import outside, steps, tabular, text, verdict
from runner.report.document import Table

WIDTH = 100
COLUMNS = [
    *("#", "contender", "time", "CPU time", "spread", "speed-up", "against best"),
    *("peak memory", "threads", "answers"),
]
KEY = (
    "time: the median. speed-up: over the slowest ranked row. against best: time over the best's, "
    "with its 95% interval. ≈: too few rounds for an interval. Rows that can't be told apart share "
    "a #, as do two that a third can't be told from. Those with none are not ranked."
)


def tables(analysis: Analysis) -> str:
    """A table per puzzle, then the verdict, which so stays on the screen."""
    run, every = analysis.run, analysis.standings
    lines = []
    for puzzle, group in by_puzzle(every).items():
        title = text.PUZZLE_TITLES[puzzle]
        lines += [title, "=" * len(title)]
        usual = [standing for standing in group if not standing.workload.is_for_outside]
        failed = [s for s in group if s.workload.is_for_outside and s.unranked_rows]
        parts = [tabular.ranking(standing).only(COLUMNS) for standing in usual + failed]
        for _, alike in groupby(parts + outside.tables(analysis, puzzle), lambda t: t.columns):
            lines += _aligned(list(alike))
        lines += ["", *_paragraphs(verdict.skipped(group) + outside.notes(run, group))]
        if (lesson := analysis.lessons.get(puzzle)) and run.simulations:
            lines += [
                line for table in steps.tables(lesson) for line in _aligned([table])[1:] + [""]
            ]
            lines += _paragraphs(steps.sentences(run, lesson), "  - ")
            lines += _paragraphs([steps.method(run, lesson)])
    lines += _paragraphs(
        [f"No simulated counts: {run.counts_missing}."] if run.counts_missing else []
    )
    lines += _paragraphs([KEY, *verdict.counters(run)] if every else [])
    topics = {**verdict.findings(analysis), "Warnings": verdict.warnings(analysis)}
    for topic, sentences in topics.items():
        if sentences:
            lines += [topic, *_paragraphs(sentences, "  - ")]
    return "\n".join(lines)


def _paragraphs(sentences: list[str], bullet: str = "") -> list[str]:
    wrapper = textwrap.TextWrapper(WIDTH, bullet, " " * len(bullet), break_on_hyphens=False)
    lines = [line for sentence in sentences for line in wrapper.wrap(text.plain(sentence))]
    return [*lines, ""] if lines else []


def _width(cell: str) -> int:
    spacing = (letter for letter in cell if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)


def _aligned(parts: list[Table]) -> list[str]:
    """Tables with the same columns, as one."""
    columns = parts[0].columns
    header = [column.name for column in columns]
    bodies = [[[text.plain(c.text) for c in line.cells] for line in part.lines] for part in parts]
    widths = [len(name) for name in header]
    for cells in (cells for body in bodies for cells in body):
        for i, cell in enumerate(cells[:-1]):
            widths[i] = max(widths[i], _width(cell))

    def joined(cells: list[str]) -> str:
        padded = []
        for cell, width, column in zip(cells[:-1], widths, columns, strict=False):
            gap = " " * (width - _width(cell))
            padded.append(gap + cell if column.numeric else cell + gap)
        return "  ".join([*padded, cells[-1]]).rstrip()

    lines = []
    for part, body in zip(parts, bodies, strict=True):
        lines += ["", text.plain(part.caption), *map(joined, [header, *body])]
    return lines
