"""The report on a struct gives advice, in place of naming a winner."""

from collections.abc import Iterator

from runner.analyse import Analysis
from runner.model import Topic
from runner.races.lesson import step_by_step
from runner.races.structs import plots, words
from runner.report import sentences
from runner.report.document import Block, Bullets, Group, Heading
from runner.report.section import Section


class StructSection(Section):
    def __init__(self, analysis: Analysis, name: str = "") -> None:
        super().__init__(analysis, name)
        assert analysis.run.struct
        self.struct = analysis.run.struct
        self.sweep = analysis.rankings

    def findings(self, topic: Topic) -> list[str]:
        return [words.sentence(self.sweep), words.usage(self.struct), *self.struct.notes]

    def verdict(self) -> Iterator[Block]:
        for topic in self.analysis.topics:
            yield Heading(3, topic.title)
            yield words.sentence(self.sweep)
            yield Bullets(self.struct.notes)
            by_count = plots.by_count(
                self.sweep, self.struct, self.run.machine.caches, self.palette
            )
            picture = plots.picture(topic.title, self.struct)
            yield Group([by_count, picture, words.declarations(self.struct, self.sweep)])
            yield words.by_count(self.sweep)

    def explanation(self, topic: Topic) -> Iterator[Block]:
        return step_by_step.in_report(self.sweep, self.run, self.palette)

    def plots(self, topic: Topic) -> list[Block]:
        return []  # the verdict has them

    def in_terminal(self, topic: Topic) -> Iterator[Block]:
        yield words.by_count(self.sweep)
        yield from self.ranking_tables(topic, self.sweep[-1:])
        yield from sentences.notes(self.sweep)
        yield from step_by_step.in_terminal(self.sweep, self.run, self.palette)

    def last_in_terminal(self) -> Block:
        return words.declarations(self.struct, self.sweep)

    def in_summary(self, topic: Topic) -> Iterator[Block]:
        yield from self.findings(topic)
        yield words.declarations(self.struct, self.sweep)
        yield words.by_count(self.sweep)
        yield from super().in_summary(topic)
