"""The lesson's part of the report adds the steps, the sweeps and the glossary."""

from collections.abc import Iterator

from runner.analyse import sweeps
from runner.analyse.rankings import Ranking
from runner.model import Role, Row, Topic
from runner.races.lesson import findings, glossary, memory, plots, winners
from runner.races.lesson.step_by_step import StepByStep
from runner.report import sentences, tables, text
from runner.report.document import Block, Group
from runner.report.plots import dots
from runner.report.section import Section


class LessonSection(Section):
    def findings(self, topic: Topic) -> list[str]:
        """After the winners comes each shape and size on which another layout wins."""
        found = super().findings(topic)
        by_shape: dict[str, list[str]] = {}
        for main in self.headline(topic):
            for upset in findings.upsets(main, self.analysis.rankings_of(topic)):
                by_shape.setdefault(upset.ranking.workload.shape, []).append(_win(upset))
        for shape, wins in by_shape.items():
            found.append(f"Elsewhere, on the {shape} input: {'; '.join(wins)}.")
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
        by_workload: dict[str, list[str]] = {}
        for each in findings.disagreements(self.analysis.rankings):
            win = f"{each.winner_in_process} beats {each.loser_in_process}"
            by_workload.setdefault(each.workload, []).append(win)
        return [
            f"The two harnesses disagree on {workload}. In process, {text.listed(wins)}. "
            "It is the other way round for a whole process, which must also start up."
            for workload, wins in by_workload.items()
        ]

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
        return StepByStep(self.analysis.rankings_of(topic), self.run, self.palette).in_report()

    def explanation_in_terminal(self, topic: Topic) -> Iterator[Block]:
        return StepByStep(self.analysis.rankings_of(topic), self.run, self.palette).in_terminal()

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


def _win(upset: findings.Upset) -> str:
    ranking = upset.ranking
    size = text.counted(ranking.workload.size, ranking.topic.unit)
    names = text.listed([winner.name for winner in upset.winners])
    wins = f"at {size}, {names} {'wins' if len(upset.winners) == 1 else 'lead'}"
    if not upset.beaten:
        return f"{wins}, and {upset.usual_winner} has no time"
    subject = "" if len(upset.winners) == 1 else f"with {upset.winners[0].name} "
    return f"{wins}, {subject}{sentences.comparison(upset.winners[0], upset.beaten)}"
