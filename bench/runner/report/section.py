"""A section is one run's part of the report. Each kind of race has its own.

The class here gives what any race can show: its rankings, its winner and its counts. A race adds
what is particular to it, and the frame puts the parts together for each output.
"""

from collections.abc import Iterator

from runner.analyse import Analysis
from runner.analyse.rankings import Ranking, headlines
from runner.model import Role, Row, Topic
from runner.report import counts, gate, sentences, tables, text, warnings
from runner.report.colours import Palette
from runner.report.document import Block, Bullets, Group, Heading, Table
from runner.report.plots import curves, dots


class Section:
    # What a user can do if the gate does not trust a row.
    advice_if_not_trusted = ""
    # This stands below the tables in the terminal.
    key = (
        "time: the median. speed-up: over the slowest ranked row. against best: time over the "
        "best's, with its 95% interval. ≈: too few rounds for an interval. ?: undecided. #: one "
        "more than the number of rows shown to be faster; rows with none are not ranked."
    )

    def __init__(self, analysis: Analysis, name: str = "") -> None:
        self.analysis = analysis
        self.run = analysis.run
        self.name = name  # that of the run's folder
        self.palette = Palette(analysis.run)

    # Every output has these.

    def findings(self, topic: Topic) -> list[str]:
        """Gives the verdict on a topic, in sentences."""
        found = []
        for ranking in self.main_rankings(topic):
            title = "" if ranking.workload.is_the_only_one else f"{text.title(ranking)}. "
            found.append(title + sentences.winner(ranking))
        return found

    def warnings(self) -> list[str]:
        """Gives what a reader must know before trusting the rest."""
        found = warnings.on_an_early_end(self.run)
        for ranking in self.analysis.rankings:
            prefix = "" if ranking.workload.is_the_only_one else f"{ranking.topic.title}, "
            for row in ranking.rows:
                found += [prefix + each for each in self.warnings_on(row)]
        if self.analysis.is_empty:
            found.append("Nothing was timed, so there is nothing to rank.")
        found += self.warnings_on_rankings()
        return text.distinct(found) + self.warnings_on_conditions()

    def warnings_on(self, row: Row) -> list[str]:
        if row.result.status.is_fault:
            return [f"{row.contender}: {text.status_name(row)}, so it is not ranked there."]
        return []

    def warnings_on_rankings(self) -> list[str]:
        return []

    def warnings_on_conditions(self) -> list[str]:
        return warnings.on_the_build(self.run) + warnings.on_a_busy_machine(self.run)

    def gate_failures(self) -> list[str]:
        """The files have these among their warnings. A run prints them as its reasons to fail."""
        return gate.failures(self.analysis, self.advice_if_not_trusted)

    # These fill the full report, which is report.html and report.md.

    def verdict(self) -> Iterator[Block]:
        """Gives each topic's findings with their plot. A lone topic gets its table beside them."""
        cards: list[Block] = []
        for topic in self.analysis.topics:
            plots = [dots.ranking(ranking, self.palette) for ranking in self.headline(topic)]
            cards.append(Group([Heading(3, text.heading(topic)), *self.findings(topic), *plots]))
        if len(cards) == 1:
            for ranking in self.headline(self.analysis.topics[0]):
                cards.append(Group([tables.short_ranking(ranking, self.palette)]))
        yield Group(cards)

    def details(self, topic: Topic) -> Iterator[Block]:
        """Gives all that follows a topic's own heading."""
        yield from self.ranking_tables(topic, self.featured(topic))
        yield Bullets(self.notes(topic))
        yield from self.explanation(topic)
        plots = self.plots(topic)
        if any(plots):
            yield Heading(3, "Where and why")
            yield Group(plots)

    def explanation(self, topic: Topic) -> Iterator[Block]:
        if ranking := counts.counted_ranking(self.analysis.rankings_of(topic)):
            yield Heading(3, "Step by step")
            yield from counts.blocks(self.run, ranking, self.palette)

    def plots(self, topic: Topic) -> list[Block]:
        caches = self.run.machine.caches
        return [curves.time_and_memory(each, caches, self.palette) for each in self.headline(topic)]

    # These fill the terminal and summary.md.

    def terminal(self) -> Iterator[Block]:
        """The tables come first, so that the verdict stays on the screen."""
        topics = self.analysis.topics
        for topic in topics:
            yield Heading(2, text.heading(topic))
            yield from self.in_terminal(topic)
        yield self.run.counts_missing
        if topics:
            yield self.key
        yield gate.table(self.analysis, self.palette)

        for topic in topics:
            yield from _titled(text.heading(topic), self.findings(topic))
        yield from _titled("Against the baseline", gate.findings(self.analysis))
        yield from _titled("Warnings", self.warnings())

    def in_terminal(self, topic: Topic) -> Iterator[Block]:
        rankings = self.analysis.rankings_of(topic)
        yield from self.ranking_tables(topic, rankings)
        yield from sentences.notes(rankings)
        yield from self.explanation_in_terminal(topic)

    def explanation_in_terminal(self, topic: Topic) -> Iterator[Block]:
        if ranking := counts.counted_ranking(self.analysis.rankings_of(topic)):
            yield counts.table(ranking, self.palette)
            yield counts.method(self.run, ranking)

    def in_summary(self, topic: Topic) -> Iterator[Block]:
        for ranking in self.summary_rankings(topic):
            if ranking.ranked:
                table = tables.short_ranking(ranking, self.palette)
                yield Group([sentences.winner(ranking), table])
        yield Bullets(sentences.notes(self.with_outside_programs(topic)))

    # These choose what the parts above show.

    def is_the_same_in_any_run(self, row: Row) -> bool:
        """Tells whether a row of this name in another run is sure to be the same contender."""
        return True

    def headline(self, topic: Topic) -> list[Ranking]:
        """Gives the topic's main ranking, or none if it has no ranked row."""
        return headlines(self.analysis.rankings_of(topic))

    def main_rankings(self, topic: Topic) -> list[Ranking]:
        """Gives the rankings whose winners the verdict names."""
        return self.headline(topic)

    def summary_rankings(self, topic: Topic) -> list[Ranking]:
        return text.distinct(self.headline(topic) + self.with_outside_programs(topic))

    def featured(self, topic: Topic) -> list[Ranking]:
        """Gives the rankings whose tables are open in the report. The rest are folded away."""
        main = [ranking.workload for ranking in self.headline(topic)]
        rankings = self.analysis.rankings_of(topic)
        return [each for each in rankings if each.workload.is_featured or each.workload in main]

    def with_outside_programs(self, topic: Topic) -> list[Ranking]:
        featured = [each for each in self.analysis.rankings_of(topic) if each.workload.is_featured]
        return [ranking for ranking in featured if ranking.with_role(Role.OUTSIDE)]

    def ranking_tables(self, topic: Topic, rankings: list[Ranking]) -> list[Table]:
        return [tables.ranking(ranking, self.palette) for ranking in rankings]

    def notes(self, topic: Topic) -> list[str]:
        return sentences.notes(self.analysis.rankings_of(topic))


def _titled(title: str, items: list[str]) -> list[Block]:
    return [title, Bullets(items)] if items else []
