"""Ratios, ranks and the gate, from a run alone. No input or output."""

from runner.analyse import gate, standings, steps
from runner.model import Run


class Analysis:
    """Every verdict on a run. Tables, sentences and plots all read it, and compute none."""

    def __init__(self, run: Run, name: str = "") -> None:
        self.run, self.name = run, name  # that of its folder
        self.standings = standings.standings_of(run)
        self.puzzles = standings.by_puzzle(self.standings)
        self.leagues = {group[0].problem.name: standings.league(group) for group in self.puzzles}
        self.changes = gate.changes(run)
        main = standings.headlines(s for s in self.standings if s.harness == "in-process")
        counted = [s for s in self.standings if any(result.row.counts for result in s.ranked)]
        self.lessons = {s.problem.name: steps.lesson(run, s) for s in main + counted}
