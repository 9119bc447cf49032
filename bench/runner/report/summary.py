"""summary.md: the verdict and a small table for each puzzle, with no link, ready to paste."""

from __future__ import annotations

from runner.analyse import Analysis
from runner.analyse.standings import by_puzzle, headlines
from runner.report import baseline, outside, tabular, text, verdict
from runner.report.document import Block, Heading, Paragraph, bullets

COLUMNS = ["#", "contender", "time", "against best", "peak memory"]
OUTSIDE_COLUMNS = [
    "#",
    "program",
    "against the back end",
    "time",
    "CPU time",
    "peak memory",
    "input",
]


def blocks(analyses: list[Analysis]) -> list[Block]:
    found: list[Block] = []
    for analysis in analyses:
        found.append(Heading(2, "layoutbench" + f": {analysis.name}" * (len(analyses) > 1)))
        found += bullets(verdict.warnings(analysis), alarming=True)
        found += bullets(baseline.findings(analysis))
        for puzzle, group in by_puzzle(analysis.standings).items():
            found.append(Heading(3, text.PUZZLE_TITLES[puzzle]))
            league = [table.only(OUTSIDE_COLUMNS) for table in outside.tables(analysis, puzzle)]
            for standing in headlines(group):
                found.append(Paragraph(f"On {text.title(standing)}, {verdict.winner(standing)}"))
                table = tabular.ranking(standing)
                table.lines = table.lines[: len(standing.ranked)]
                found += league or [table.only(COLUMNS)]
            found += bullets(outside.notes(analysis.run, group) if league else [])
        found.append(Paragraph(f"{text.describe(analysis.run)} ≈ marks too few rounds to be sure."))
    return found
