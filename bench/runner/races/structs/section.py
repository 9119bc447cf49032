"""The report on a struct gives advice, in place of naming a winner."""

from collections.abc import Iterator

from runner.analyse import Analysis
from runner.analyse.rankings import Ranking
from runner.model import Topic
from runner.races.lesson.step_by_step import StepByStep
from runner.races.structs import plots, verdict, words
from runner.report import sentences
from runner.report.document import Block, Bullets, Code, Group, Heading, Table
from runner.report.plots import dots
from runner.report.section import Section


class StructSection(Section):
    key = (
        "speed-up: with its 95% interval, where there is room. ≈: too few rounds for an interval. "
        f"A layout is worth it if it is {words.RULE} than both aos and the control."
    )

    def __init__(self, analysis: Analysis, name: str = "") -> None:
        super().__init__(analysis, name)
        assert analysis.run.struct
        self.struct = analysis.run.struct
        self.sweep = analysis.rankings
        self.is_whole_program = any(ranking.workload.is_the_only_one for ranking in self.sweep)
        self.has_verdict = verdict.obstacle(self.struct, self.sweep) is None
        self.advice = verdict.advise(self.sweep) if self.has_verdict else None

    def findings(self, topic: Topic) -> list[str]:
        """The answer comes first."""
        found = [words.answer(self.struct, self.sweep)]
        if self.advice:
            found += words.lines_to_change(self.struct, self.advice.winner.name)
        found += words.on_the_control(self.advice.ranking if self.advice else self.sweep[-1])
        found += sentences.notes(self.sweep)
        found.append(words.usage(self.struct, self.is_whole_program))
        return found + words.accesses(self.struct) + self.struct.notes

    def verdict(self) -> Iterator[Block]:
        for topic in self.analysis.topics:
            answer, *rest = self.findings(topic)
            yield Heading(3, topic.title)
            yield answer
            yield Group([Bullets(words.names(self.sweep)), Bullets(rest)])
            yield Group([self._plot_of_times(), self._picture(topic)])
            yield self._table_of_times()
            yield words.loops(self.struct, self.run)
            yield self._declarations()

    def ranking_tables(self, topic: Topic, rankings: list[Ranking]) -> list[Table]:
        """Here a speed-up is always over the struct as written, and never over the slowest."""
        tables = super().ranking_tables(topic, rankings)
        return [table.without("speed-up") for table in tables]

    def notes(self, topic: Topic) -> list[str]:
        return []  # the verdict has them

    def explanation(self, topic: Topic) -> Iterator[Block]:
        return StepByStep(self.sweep, self.run, self.palette).in_report()

    def plots(self, topic: Topic) -> list[Block]:
        return []  # the verdict has them

    def in_terminal(self, topic: Topic) -> Iterator[Block]:
        yield Bullets(words.names(self.sweep))
        yield words.fields(self.struct)
        yield words.loops(self.struct, self.run)
        yield self._declarations()
        if self.run.simulations:
            yield from StepByStep(self.sweep, self.run, self.palette).in_terminal()
        yield self._table_of_times()

    def in_summary(self, topic: Topic) -> Iterator[Block]:
        answer, *rest = self.findings(topic)
        yield answer
        yield self._table_of_times()
        yield Bullets(words.names(self.sweep) + rest)
        yield words.fields(self.struct)
        yield words.loops(self.struct, self.run)
        yield self._declarations()

    def _table_of_times(self) -> Table:
        if not self.is_whole_program:
            return words.by_count(self.sweep)
        table = words.gains(self.sweep[0])
        return table if self.has_verdict else table.without("worth it")

    def _plot_of_times(self) -> Block:
        if not self.is_whole_program:
            return plots.by_count(self.sweep, self.struct, self.run.machine.caches, self.palette)
        return dots.ranking(self.sweep[0], self.palette) if self.sweep[0].ranked else None

    def _picture(self, topic: Topic) -> Block:
        finding = words.usage(self.struct, self.is_whole_program)
        return plots.picture(topic.title, self.struct, finding)

    def _declarations(self) -> Block:
        if not self.advice:
            return None
        return Code(self.struct.declarations.get(self.advice.winner.name, ""))
