"""The report on a puzzle also ranks its outside solvers against each other."""

import functools

from runner.analyse import trust
from runner.analyse.rankings import Ranking
from runner.model import Row, Topic
from runner.races.lesson.section import LessonSection
from runner.races.solvers.across_inputs import across_inputs
from runner.report import warnings
from runner.report.document import Table


class SolversSection(LessonSection):
    @functools.cached_property
    def across_inputs(self) -> dict[Topic, list[Ranking]]:
        analysis = self.analysis
        return {topic: across_inputs(analysis.rankings_of(topic)) for topic in analysis.topics}

    def warnings_on(self, row: Row) -> list[str]:
        found = super().warnings_on(row)
        if trust.has_slow_first_run(row):
            meaning = "It may keep a cache on disk, so that is no gain."
            found.append(f"{warnings.slow_first_run(row)} {meaning}")
        return found

    def main_rankings(self, topic: Topic) -> list[Ranking]:
        return self.headline(topic) + [each for each in self.across_inputs[topic] if each.ranked]

    def summary_rankings(self, topic: Topic) -> list[Ranking]:
        if self.across_inputs[topic]:
            return self.headline(topic) + self.across_inputs[topic]
        return super().summary_rankings(topic)

    def also_drawn(self, topic: Topic) -> list[Ranking]:
        together = [each for each in self.across_inputs[topic] if each.ranked]
        return super().also_drawn(topic) + [r for r in together if not r.workload.is_for_outside]

    def ranking_tables(self, topic: Topic, rankings: list[Ranking]) -> list[Table]:
        """A solver's own workload gets no table if the one across inputs says it all."""
        together = self.across_inputs[topic]
        shown_there = [row for ranking in together for row in ranking.rows]

        def says_more(ranking: Ranking) -> bool:
            if not ranking.workload.is_for_outside or ranking.without_a_time:
                return True
            return any(timed.row not in shown_there for timed in ranking.solvers)

        return super().ranking_tables(topic, [*filter(says_more, rankings), *together])
