"""summary.md: the verdict and a small table for each puzzle, with no link, ready to paste."""

from collections.abc import Iterator

from runner.analyse import Analysis
from runner.analyse.standings import Standing, headlines
from runner.report import baseline, structs, tabular, text, verdict
from runner.report.document import RANK, Block, Bullets, Group, Heading, Table

COLUMNS = [RANK, "contender", "time", "CPU time", "against best", "peak memory"]


def table(standing: Standing) -> Table:
    small = tabular.ranking(standing).only(COLUMNS)
    small.lines = [line for line in small.lines if line.kind != "aside"]
    return small


def blocks(analyses: list[Analysis]) -> Iterator[Block]:
    for analysis in analyses:
        yield Heading(2, "layoutbench" + f": {analysis.name}" * (len(analyses) > 1))
        yield Bullets(verdict.warnings(analysis), alarming=True)
        yield from (Bullets(baseline.findings(analysis)), baseline.table(analysis))
        for group in analysis.puzzles:
            yield Heading(3, text.heading(group[0].problem))
            if analysis.run.struct:
                yield from verdict.findings(analysis, group)
                yield from (
                    structs.declarations(analysis.run.struct, group),
                    structs.by_count(group),
                )
            leagues = analysis.leagues[group[0].problem.name]
            with_yours = [s for s in group if s.workload.is_featured and s.with_role("outside")]
            shown = dict.fromkeys(headlines(group) + (leagues or with_yours))
            yield from (Group([verdict.winner(each), table(each)]) for each in shown if each.ranked)
            yield Bullets(verdict.notes(with_yours))
        yield f"{text.describe(analysis.run)} {text.MARKS}"
