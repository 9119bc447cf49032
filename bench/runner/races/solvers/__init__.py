"""This race asks how outside solvers compare with the back ends, and with each other.

It is the lesson, joined by each --vs solver and by any puzzle's peer that is installed. A solver
prints what it likes, so numbers.py and judge.py find its answers in that. check.py is for --check.
"""

from runner.measure import machine
from runner.measure.contender import Contender, Context
from runner.model import Role, Run
from runner.races.lesson import LessonRace
from runner.races.lesson.contenders import PuzzleContender
from runner.races.lesson.plan import Planner
from runner.races.lesson.puzzles import PuzzleWorkload
from runner.races.lesson.question import Question
from runner.races.solvers import plan
from runner.races.solvers.across_inputs import across_inputs
from runner.races.solvers.section import SolversSection


class SolversRace(LessonRace):
    section = SolversSection

    def plan(self, run: Run, context: Context) -> list[Contender]:
        contenders = super().plan(run, context)
        for puzzle in self.library.puzzles.values():
            if puzzle.peer and (version := machine.version_of(puzzle.peer.command.split()[:1])):
                run.machine.tools[puzzle.peer.name] = version
        return contenders

    def line_up(self, planner: Planner, workloads: list[PuzzleWorkload]) -> list[PuzzleContender]:
        return plan.line_up(planner, workloads)

    def question(self, run: Run) -> Question:
        """Each solver is also held against the fastest back end, and against the other solvers."""
        question = super().question(run)
        for ranking in question.rankings:
            backends = ranking.with_role(Role.BACKEND)
            if ranking.workload.headline and backends:
                for solver in ranking.with_role(Role.OUTSIDE):
                    question.comparisons.append((solver, backends[0]))
        for topic in run.topics:
            of_topic = [ranking for ranking in question.rankings if ranking.topic == topic]
            question.rankings += [each for each in across_inputs(of_topic) if each.ranked]
        return question
