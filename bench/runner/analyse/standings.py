"""Who is ranked against whom. Every table, plot and sentence takes its order from here."""

from __future__ import annotations

import dataclasses
import itertools
import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from runner.analyse import stats
from runner.model import COMMANDS, FAULTS, Harness, Problem, Row, Run, Workload

PLAIN_GAP = 2  # with too few rounds for an interval, a smaller gap could be noise
# A run is far slower than another if it takes this many times as long, and this much more.
FAR_SLOWER_RATIO = 3
FAR_SLOWER_SECONDS = 0.05
LEAGUE = "outside programs"


@dataclass(eq=False)
class Result:
    """A row that gave the right answers and has a time."""

    row: Row
    seconds: list[float]
    rank: int | None = None
    against_best: stats.Ratio | None = None  # None where no ratio would mean anything
    speed_up: stats.Ratio | None = None  # over the slowest ranked row
    _over: dict[Result, stats.Ratio] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return self.row.contender

    @cached_property
    def time(self) -> stats.Estimate:
        return stats.estimate(self.seconds)

    @property
    def peak_bytes(self) -> int | None:
        return None if self.row.own_memory else self.row.peak_bytes

    def ratios_over(self, other: Result) -> list[float]:
        return stats.paired_ratios(self.row.samples, other.row.samples)

    def over(self, other: Result) -> stats.Ratio:
        """The median of this time over the other's in each round, with its interval."""
        if other not in self._over:
            ratios = self.ratios_over(other)
            unpaired = stats.Ratio(self.time.median / other.time.median, None, None, 0)
            self._over[other] = stats.ratio_of(ratios) if ratios else unpaired
        return self._over[other]

    def beats(self, other: Result) -> bool:
        if self.is_level_with(other):
            return False
        ratio = other.over(self)
        if ratio.verdict == "too few rounds":
            quickest = other.time.low or min(other.seconds)
            return ratio.median >= PLAIN_GAP and quickest >= PLAIN_GAP * self.time.median
        return ratio.verdict == "slower"

    def is_level_with(self, other: Result) -> bool:
        return "tie" in (self.over(other).verdict, other.over(self).verdict)

    def is_undecided_against(self, other: Result) -> bool:
        """Neither is shown to be faster, and they are not shown to be level."""
        if other is self:
            return False
        return not (self.beats(other) or other.beats(self) or self.is_level_with(other))

    def counter(self, name: str) -> float | None:
        values = [getattr(sample, name) for sample in self.row.samples]
        known: list[float] = [value for value in values if value is not None]
        return statistics.median(known) if known else None


@dataclass(eq=False)
class Standing:
    """One workload under one harness."""

    problem: Problem
    workload: Workload
    harness: Harness
    timed: list[Result]  # fastest first
    untimed: list[Row]

    @cached_property
    def solvers(self) -> list[Result]:
        """An outside program pays for starting up, so it meets only others that do."""
        roles = ("backend", "outside") if self.harness == "whole-process" else ("backend",)
        return [result for result in self.with_role(*roles) if not remembers(result.row)]

    @property
    def rows(self) -> list[Row]:
        return [result.row for result in self.timed] + self.untimed

    @cached_property
    def ranked(self) -> list[Result]:
        """The best comes first. The lowest time can still lose in the rounds that it shared."""
        rivals = [result for result in self.solvers if result.row.threads <= 1]
        best = min(rivals, key=lambda r: sum(other.beats(r) for other in rivals), default=None)
        return sorted(rivals, key=lambda result: result is not best)

    @property
    def threaded(self) -> list[Result]:
        return [result for result in self.solvers if result.row.threads > 1]

    @property
    def unranked_rows(self) -> list[Row]:
        """Contenders that have no time here, other than those this machine can't run at all."""
        shown = (row for row in self.untimed if row.status != "skipped")
        return [r for r in shown if r.role != "baseline" or r.status in FAULTS]

    @property
    def leaders(self) -> list[Result]:
        return [result for result in self.ranked if result.rank == 1]

    def with_role(self, *roles: str) -> list[Result]:
        return [result for result in self.timed if result.row.role in roles]

    def named(self, contender: str) -> Result | None:
        return next((result for result in self.timed if result.name == contender), None)

    def per_unit(self, result: Result, value: float | None) -> float | None:
        """`value` for each unit of work, of which the parser has none."""
        if value is None or result.row.role == "parser" or not self.workload.work:
            return None
        return value / self.workload.work

    def choice_against_best(self, auto: Result) -> tuple[Result, Result] | None:
        """The row of what `auto` chose, and the fastest back end on no more threads."""
        rivals = [r for r in self.solvers if r.row.role == "backend"]
        rivals = [rival for rival in rivals if rival.row.threads <= auto.row.threads]
        same = (rival for rival in rivals if rival.row.backend == auto.row.backend)
        return (next(same, auto), rivals[0]) if rivals else None

    def pareto_front(self) -> list[Result]:
        """The ranked rows that no other beats in both time and memory, fastest first."""
        measured = [result for result in self.ranked if result.peak_bytes]
        front: list[Result] = []
        for result in measured:
            no_larger = [r for r in measured if (r.peak_bytes or 0) <= (result.peak_bytes or 0)]
            is_beaten = any(other.beats(result) for other in no_larger)
            is_matched = any(other in front and other.is_level_with(result) for other in no_larger)
            if not is_beaten and not is_matched:
                front.append(result)
        return front


def standings_of(run: Run) -> list[Standing]:
    """In the run's order of workloads, in process first."""
    groups: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    for row in run.rows:
        groups[row.puzzle, row.workload, row.harness].append(row)
    found = []
    for workload, harness in itertools.product(run.workloads, ("in-process", "whole-process")):
        if rows := groups[workload.puzzle, workload.name, harness]:
            found.append(_standing(run.problem(workload.puzzle), workload, rows))
    return found


def _standing(problem: Problem, workload: Workload, rows: list[Row]) -> Standing:
    timed, untimed = [], []
    for row in (held_to_answers(row, workload) for row in rows):
        seconds = list(stats.seconds_by_round(row.samples).values())
        if row.status == "ok" and seconds:
            timed.append(Result(row, seconds))
        else:
            untimed.append(row)
    return _ranked(Standing(problem, workload, rows[0].harness, timed, untimed))


def _ranked(standing: Standing) -> Standing:
    """A row's rank is one more than the number of rows shown to be faster."""
    standing.timed.sort(key=lambda result: result.time.median)
    ranked = standing.ranked
    for place, result in enumerate(ranked):
        rank = 1 + sum(other.beats(result) for other in ranked)
        # Too few rounds show little, which must not lift a row above one that is faster.
        is_lifted = any(rank < (other.rank or 0) for other in ranked[:place])
        result.rank = None if is_lifted and result.time.low is None else rank
    for result in standing.solvers + standing.with_role("auto", "limit") if ranked else []:
        result.against_best, result.speed_up = result.over(ranked[0]), ranked[-1].over(result)
    return standing


def league(group: list[Standing]) -> list[Standing]:
    """A puzzle's outside programs against each other at the real size, whatever input each had.

    The list is empty unless there are two or more.
    """
    real = [s for s in group if len(s.workload.answers) == 2 and s.problem.name != COMMANDS]
    results = [Result(r.row, r.seconds) for s in real for r in s.with_role("outside")]
    if len(results) < 2:
        return []
    workload = dataclasses.replace(real[0].workload, name=LEAGUE, work=0, headline=True)
    return [_ranked(Standing(real[0].problem, workload, "whole-process", results, []))]


def _is_far_slower(seconds: float, usual: float) -> bool:
    return seconds > max(FAR_SLOWER_RATIO * usual, usual + FAR_SLOWER_SECONDS)


def has_slow_first_run(row: Row) -> bool:
    """Whether it was far slower than nine in ten of the rest, as when results are kept on disk."""
    later = sorted(sample.seconds for sample in row.samples)
    if not later or row.first_seconds is None:
        return False
    return _is_far_slower(row.first_seconds, later[(len(later) - 1) * 9 // 10])


def slow_runs(row: Row) -> list[float]:
    """The seconds of each timed run that was far slower than the row's median."""
    found = []
    for samples in row.samples, row.duets:
        seconds = [sample.seconds for sample in samples]
        if seconds:
            usual = statistics.median_low(seconds)
            found += [each for each in seconds if _is_far_slower(each, usual)]
    return found


def remembers(row: Row) -> bool:
    """Whether a solver seems to keep its answers. Its time is then not that of the work.

    A command has no answers to keep, and its first run is only a warm-up.
    """
    return row.keeps_answers or (row.puzzle != COMMANDS and has_slow_first_run(row))


def held_to_answers(row: Row, workload: Workload) -> Row:
    """A stored row is not taken at its word."""
    differs = any(answer not in workload.answers for answer in row.answers)
    return dataclasses.replace(row, status="wrong") if row.status == "ok" and differs else row


def by_puzzle(every: Iterable[Standing]) -> list[list[Standing]]:
    in_order = sorted(every, key=lambda standing: standing.problem.name)
    return [list(group) for _, group in itertools.groupby(in_order, lambda each: each.problem)]


def most_telling(candidates: Iterable[Standing]) -> Standing | None:
    """The real size if it was run, else the largest with a race; in process where possible."""

    def merit(standing: Standing) -> tuple[int, ...]:
        workload, is_race = standing.workload, len(standing.ranked) > 1
        in_process = standing.harness == "in-process"
        return not workload.is_for_outside, workload.is_featured, is_race, in_process, workload.size

    return max((each for each in candidates if each.ranked), key=merit, default=None)


def headlines(every: Iterable[Standing]) -> list[Standing]:
    """One standing for each puzzle that has any ranked row."""
    return [best for group in by_puzzle(every) if (best := most_telling(group))]


def by_shape(every: list[Standing]) -> list[Standing]:
    """One standing for each shape of a puzzle's input."""
    shapes = dict.fromkeys(s.workload.shape for s in every if not s.workload.is_for_outside)
    chosen = (most_telling(s for s in every if s.workload.shape == shape) for shape in shapes)
    return [standing for standing in chosen if standing]


def disagreements(every: list[Standing]) -> list[tuple[Workload, str, str]]:
    """Pairs that the two harnesses put in opposite orders, the winner in process first."""
    return [
        (inside.workload, a.name, b.name)
        for inside, whole in itertools.pairwise(every)
        if inside.workload is whole.workload
        for a, b in itertools.combinations(inside.ranked, 2)
        if (a_whole := whole.named(a.name)) and (b_whole := whole.named(b.name))
        if a.beats(b) and b_whole.beats(a_whole)
    ]
