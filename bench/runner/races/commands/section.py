"""The report on commands is short, and warns wherever a command's runs are not all alike."""

from collections.abc import Iterator

from runner.analyse import trust
from runner.analyse.rankings import Ranking
from runner.model import Role, Row
from runner.report import gate, sentences, tables, text, warnings
from runner.report.document import Block, Bullets, Group
from runner.report.section import Section

PREPARE = "If a run leaves files that spare the next one work, remove them with --prepare."


class CommandsSection(Section):
    advice_if_not_trusted = (
        "If that work is what you want to time, as with a build, undo it with --prepare; "
        "otherwise the next gate will time no work at all. "
        "If the first run only fills a cache, run the gate again."
    )

    def is_the_same_in_any_run(self, row: Row) -> bool:
        return row.is_named_by_user

    def terminal(self) -> Iterator[Block]:
        """A gate's outcome comes first. Nothing is said twice."""
        yield Group(gate.findings(self.analysis))
        lines = self.run.command_lines
        yield Group([f"{name}: {line}" for name, line in lines.items() if line != name])
        if len(self.analysis.changes) > 1:
            yield gate.table(self.analysis, self.palette)
        for ranking in self.analysis.rankings:
            yield from self._race_in_terminal(ranking)
            yield Group(sentences.notes([ranking]))
            yield from self.explanation_in_terminal(ranking.topic)
        yield self.run.counts_missing
        yield Bullets(self.warnings())

    def _race_in_terminal(self, ranking: Ranking) -> Iterator[Block]:
        commands = [row for row in ranking.rows if row.role == Role.OUTSIDE]
        is_only_a_gate = len(commands) == 1 and self.analysis.changes
        if is_only_a_gate and not ranking.without_a_time:
            return
        table = tables.short_ranking(ranking, self.palette)
        table.caption = ""
        yield table
        if len(ranking.ranked) > 1:
            yield sentences.winner(ranking)

    def warnings_on_conditions(self) -> list[str]:
        return warnings.on_a_busy_machine(self.run)  # how we were built does not matter here

    def warnings_on(self, row: Row) -> list[str]:
        """A command that failed needs none, as its table says why."""
        found = []
        if trust.has_slow_first_run(row):
            found.append(f"{warnings.slow_first_run(row)} The first run is not counted. {PREPARE}")
        if slow := trust.slow_runs(row):
            runs = len(row.result.samples) + len(row.result.duets)
            share = f"{len(slow)} of its {runs} runs"
            sign = f"far slower than usual in {share}, at up to {text.duration(max(slow))}"
            found.append(f"{row.contender} was {sign}. {PREPARE}")
        return found
