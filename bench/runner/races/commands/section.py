"""The report on commands adds a warning wherever a command's runs are not all alike."""

from runner.analyse import trust
from runner.model import Row
from runner.report import text, warnings
from runner.report.section import Section

PREPARE = "If a run leaves files that spare the next one work, remove them with --prepare."


class CommandsSection(Section):
    advice_if_not_trusted = (
        "If every run should do that work, undo it with --prepare. "
        "If it only fills a cache, run the gate again."
    )

    def warnings_on(self, row: Row) -> list[str]:
        found = super().warnings_on(row)
        if trust.has_slow_first_run(row):
            found.append(f"{warnings.slow_first_run(row)} The first run is not counted. {PREPARE}")
        if slow := trust.slow_runs(row):
            runs = len(row.result.samples) + len(row.result.duets)
            share = f"{len(slow)} of its {runs} runs"
            sign = f"far slower than usual in {share}, at up to {text.duration(max(slow))}"
            found.append(f"{row.contender} was {sign}. {PREPARE}")
        return found
