"""Analysis turns a run into ratios, ranks and the gate's outcomes. It reads and writes nothing."""

from runner.analyse import gate, rankings
from runner.analyse.rankings import Ranking
from runner.model import Run, Topic


class Analysis:
    """An analysis holds the verdicts on a run. The report only puts them into words."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.rankings = rankings.rankings_of(run)
        self.topics = rankings.topics_in(self.rankings)
        self.changes = gate.changes(run)

    def rankings_of(self, topic: Topic) -> list[Ranking]:
        return [ranking for ranking in self.rankings if ranking.topic == topic]

    @property
    def is_empty(self) -> bool:
        return not any(ranking.solvers for ranking in self.rankings)
