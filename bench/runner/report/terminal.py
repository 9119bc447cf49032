"""The tables and the verdict as plain text, fitted to the terminal's width and encoding."""

import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Iterator

from runner.analyse import Analysis
from runner.report import baseline, steps, structs, tabular, text, verdict
from runner.report.document import RANK, Block, Bullets, Code, Heading, Table

PROSE_WIDTH, WIDTH_IN_A_FILE, LEAST_COLUMNS = 100, 120, 3

# A ranking's columns. Where a table is too wide, the last of these goes first.
COLUMNS = [RANK, "contender", "time", "against best", "peak memory", "CPU time", "speed-up"]
COLUMNS += ["spread", "answers", "threads"]
KEY = (
    "time: the median. speed-up: over the slowest ranked row. against best: time over the best's, "
    "with its 95% interval. ≈: too few rounds for an interval. ?: undecided. #: one more than the "
    "number of rows shown to be faster; rows with none are not ranked."
)


def tables(analysis: Analysis) -> str:
    return "\n\n".join(filter(None, ("\n".join(_lines(block)) for block in _blocks(analysis))))


def _blocks(analysis: Analysis) -> Iterator[Block]:
    """The tables of each puzzle, and then the verdict, which so stays on the screen."""
    run, topics = analysis.run, {}
    for group in analysis.puzzles:
        title = text.heading(group[0].problem)
        topics[title] = verdict.findings(analysis, group)
        yield Heading(2, title)
        yield structs.by_count(group) if run.struct else None
        yield from tabular.rankings(analysis, group[-1:] if run.struct else group)
        yield from verdict.notes(group)
        if (lesson := analysis.lessons.get(group[0].problem.name)) and run.simulations:
            sentences = Bullets(list(map(steps.sentence, lesson.steps)))
            yield from (steps.table(lesson), sentences, steps.method(run, lesson))
    yield run.counts_missing
    yield from (KEY if topics else None, baseline.table(analysis))
    topics["Against the baseline"] = baseline.findings(analysis)
    for topic, found in (topics | {"Warnings": verdict.warnings(analysis)}).items():
        if found:
            yield from (topic, Bullets(found))
    yield structs.declarations(run.struct, analysis.standings)


def _lines(block: Block) -> list[str]:
    match block:
        case Heading(_, words):
            return [*_wrapped(words), "=" * len(_wrapped(words)[0])]
        case Bullets(items):
            return [line for item in items for line in _wrapped(item, "  - ")]
        case Code(code):
            return [f"    {_shown(line)}" for line in code.splitlines()]
        case Table(caption, [_, *_], notes):
            return _wrapped(caption) + _fitted(block) + _lines(Bullets(notes))
    return _wrapped(block) if isinstance(block, str) else []


def _room() -> int:
    return max(20, shutil.get_terminal_size((WIDTH_IN_A_FILE, 0)).columns)


def _shown(words: str) -> str:
    """As the terminal will show them, so that they can be measured."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.plain(words).encode(encoding, "in-ascii").decode(encoding)


def _wrapped(words: str, bullet: str = "", most: int = PROSE_WIDTH) -> list[str]:
    indent = " " * len(bullet)
    wrapper = textwrap.TextWrapper(min(most, _room()), bullet, indent, break_on_hyphens=False)
    return wrapper.wrap(_shown(words))


def _width(cell: str) -> int:
    spacing = (letter for letter in cell if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)


def _fitted(table: Table) -> list[str]:
    """Drops the least telling columns until it fits. Whatever still doesn't fit is wrapped."""
    names = list(COLUMNS if RANK in table.columns else table.columns)
    while len(names) > LEAST_COLUMNS and _width(_aligned(table.only(names))[0]) > _room():
        names.pop()
    return [part for line in _aligned(table.only(names)) for part in _wrapped(line, most=_room())]


def _aligned(table: Table) -> list[str]:
    """The header and each line."""
    columns = []
    for place, (name, kind) in enumerate(table.columns.items()):
        cells = [_shown(name), *(_shown(line[place].text) for line in table.filled())]
        gaps = [" " * (max(map(_width, cells)) - _width(cell)) for cell in cells]
        columns.append(map(str.__add__, *((gaps, cells) if kind == "number" else (cells, gaps))))
    return list(map("  ".join, zip(*columns, strict=True)))
