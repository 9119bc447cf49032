"""Ratios, ranks and the gate, from a run alone. No input or output."""

from dataclasses import dataclass

from runner.analyse import gate
from runner.analyse.standings import Standing, by_puzzle, headlines, league, standings_of
from runner.analyse.steps import Lesson, lesson
from runner.model import Run


@dataclass(frozen=True)
class Analysis:
    """Every verdict on a run. Tables, sentences and plots all read it, and compute none."""

    run: Run
    standings: list[Standing]
    changes: list[gate.Change]
    leagues: dict[str, Standing | None]  # by puzzle
    lessons: dict[str, Lesson]
    name: str = ""  # of its folder


def analyse(run: Run, name: str = "") -> Analysis:
    every = standings_of(run)
    leagues = {puzzle: league(group) for puzzle, group in by_puzzle(every).items()}
    main = headlines(standing for standing in every if standing.harness == "in-process")
    counted = [s for s in every if any(result.row.counts for result in s.ranked)]
    lessons = {s.workload.puzzle: lesson(run, s) for s in main + counted}
    return Analysis(run, every, gate.changes(run), leagues, lessons, name)
