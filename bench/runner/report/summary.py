"""summary.md: the verdict and a small table for each puzzle, with no link, ready to paste."""

from runner.analyse import Analysis
from runner.analyse.standings import by_puzzle, headlines
from runner.report import baseline, tabular, text, verdict
from runner.report.document import Block, Heading, Paragraph, bullets

COLUMNS = ["#", "contender", "time", "CPU time", "against best", "peak memory"]


def blocks(analyses: list[Analysis]) -> list[Block]:
    found: list[Block] = []
    for analysis in analyses:
        found.append(Heading(2, "layoutbench" + f": {analysis.name}" * (len(analyses) > 1)))
        found += bullets(verdict.warnings(analysis), alarming=True)
        found += bullets(baseline.findings(analysis))
        found += [baseline.table(analysis)] if analysis.changes else []
        for puzzle, group in by_puzzle(analysis.standings).items():
            found.append(Heading(3, text.heading(group[0].problem)))
            league = analysis.leagues[puzzle]
            with_yours = [s for s in group if s.workload.is_featured and s.with_role("outside")]
            for standing in dict.fromkeys(headlines(group) + ([league] if league else with_yours)):
                table = tabular.ranking(standing).only(COLUMNS)
                table.lines = [line for line in table.lines if line.kind != "aside"]
                found += [Paragraph(verdict.winner(standing)), table] if standing.ranked else []
            found += bullets(verdict.notes(with_yours))
        found.append(Paragraph(f"{text.describe(analysis.run)} ≈ marks too few rounds to be sure."))
    return found
