"""The lesson's part of the report adds the steps, the sweeps and the glossary."""

from collections.abc import Iterator

from runner.analyse import sweeps
from runner.analyse.rankings import Ranking
from runner.model import Harness, Role, Row, Topic
from runner.races.lesson import findings, glossary, memory, plots, step_by_step, winners
from runner.report import sentences, tables
from runner.report.document import Block, Group
from runner.report.plots import dots
from runner.report.section import Section


class LessonSection(Section):
    def findings(self, topic: Topic) -> list[str]:
        """After the winners comes the last change of lead in each sweep."""
        found = super().findings(topic)
        rankings = self.analysis.rankings_of(topic)
        in_process = [ranking for ranking in rankings if ranking.harness == Harness.IN_PROCESS]
        for sweep in sweeps.sweeps_in(in_process):
            if crossovers := sentences.crossovers(sweep):
                found.append(f"On {sweep[0].workload.shape}, {crossovers[-1]}")
        return found

    def warnings_on(self, row: Row) -> list[str]:
        found = super().warnings_on(row)
        if row.result.keeps_answers:
            sign = "solving an input again takes it almost no time"
            found.append(
                f"{row.backend} keeps its answers between solves: {sign}. "
                "It is not ranked in process."
            )
        if row.result.own_memory:
            found.append(
                f"{row.backend} takes memory from malloc or elsewhere, not from the allocator. "
                "Its peak memory in process is unknown, and is not ranked."
            )
        return found

    def warnings_on_rankings(self) -> list[str]:
        found = []
        for each in findings.disagreements(self.analysis.rankings):
            in_process = f"{each.winner_in_process} beats {each.loser_in_process} in process"
            how = f"{in_process}, but loses to it as a whole process"
            found.append(f"The two harnesses disagree on {each.workload}: {how}.")
        return found

    def notes(self, topic: Topic) -> list[str]:
        found = super().notes(topic)
        for ranking in self.headline(topic):
            found += memory.huge_pages(self.run, ranking)
        return found

    def details(self, topic: Topic) -> Iterator[Block]:
        yield from super().details(topic)
        rankings = self.analysis.rankings_of(topic)
        in_order = sorted(rankings, key=lambda each: (each.workload.shape, each.workload.size))
        featured = self.featured(topic)
        others = [tables.ranking(each, self.palette) for each in in_order if each not in featured]
        if others:
            yield winners.table(in_order, self.palette)
            yield Group(others, "The other workloads in full")
        yield glossary.table(self.run, rankings)

    def explanation(self, topic: Topic) -> Iterator[Block]:
        return step_by_step.in_report(self.analysis.rankings_of(topic), self.run, self.palette)

    def explanation_in_terminal(self, topic: Topic) -> Iterator[Block]:
        return step_by_step.in_terminal(self.analysis.rankings_of(topic), self.run, self.palette)

    def plots(self, topic: Topic) -> list[Block]:
        rankings = self.analysis.rankings_of(topic)
        found: list[Block] = [dots.ranking(each, self.palette) for each in self.also_drawn(topic)]
        for sweep in sweeps.sweeps_in(rankings):
            found.append(plots.over_size(sweep, self.run.machine.caches, self.palette))
        found += super().plots(topic)
        found.append(plots.shapes(findings.by_shape(rankings), self.palette))
        found.append(plots.threads(rankings, self.palette))
        if any(ranking.with_role(Role.LIMIT) for ranking in rankings):
            found.append(plots.reads(self.run, topic))
        return found

    def also_drawn(self, topic: Topic) -> list[Ranking]:
        """Gives the rankings that get a plot besides the one in the verdict."""
        others = [each for each in self.featured(topic) if each not in self.headline(topic)]
        return [each for each in others if each.ranked and not each.workload.is_for_outside]
