"""Who is ranked against whom. Every table, plot and sentence takes its order from here."""

from __future__ import annotations

import dataclasses
import itertools
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from runner.analyse import stats
from runner.model import FAULTS, Harness, Row, Run, Workload
from runner.plan.tiers import MIN_ROUNDS

T = TypeVar("T")

PLAIN_GAP = 2  # with too few rounds for an interval, a smaller gap could be noise


@dataclass(eq=False)
class Result:
    """A row that gave the right answers and has a time."""

    row: Row
    seconds: list[float]
    rank: int | None = None
    against_best: stats.Ratio | None = None  # None where no ratio would mean anything
    speed_up: stats.Ratio | None = None  # over the slowest ranked row

    @property
    def name(self) -> str:
        return self.row.contender

    @cached_property
    def time(self) -> stats.Estimate:
        return stats.estimate(self.seconds)

    @property
    def peak_bytes(self) -> int | None:
        return None if self.row.own_memory else self.row.peak_bytes

    def over(self, other: Result) -> stats.Ratio:
        """This time over the other's, with the interval of their paired rounds.

        Where drift sets the two apart the interval widens, so no verdict contradicts the times.
        """
        quotient = self.time.median / other.time.median
        paired = stats.paired_ratio(self.row.samples, other.row.samples)
        if not paired or paired.low is None or paired.high is None:
            return stats.Ratio(quotient, None, None, paired.rounds if paired else 0)
        low, high = min(paired.low, quotient), max(paired.high, quotient)
        return stats.Ratio(quotient, low, high, paired.rounds)

    def beats(self, other: Result) -> bool:
        verdict = other.over(self).verdict
        if verdict == "too few rounds":
            return PLAIN_GAP * max(self.seconds) <= min(other.seconds)
        return verdict == "slower"

    def is_level_with(self, other: Result) -> bool:
        return not self.beats(other) and not other.beats(self)

    def counter(self, name: str) -> float | None:
        values = [getattr(sample, name) for sample in self.row.samples]
        known: list[float] = [value for value in values if value is not None]
        return statistics.median(known) if known else None


@dataclass(eq=False)
class Standing:
    """One workload under one harness."""

    workload: Workload
    harness: Harness
    timed: list[Result]  # fastest first
    untimed: list[Row]

    @cached_property
    def solvers(self) -> list[Result]:
        """An outside program pays for starting up, so it meets only others that do."""
        roles = ("backend", "outside") if self.harness == "whole-process" else ("backend",)
        return [result for result in self.with_role(*roles) if not result.row.keeps_answers]

    @property
    def ranked(self) -> list[Result]:
        return [result for result in self.solvers if result.row.threads <= 1]

    @property
    def threaded(self) -> list[Result]:
        return [result for result in self.solvers if result.row.threads > 1]

    @property
    def unranked_rows(self) -> list[Row]:
        """Contenders that have no time here, other than those this machine can't run at all."""
        shown = (row for row in self.untimed if row.status != "skipped")
        return [r for r in shown if r.role not in ("twin", "baseline") or r.status in FAULTS]

    @property
    def leaders(self) -> list[Result]:
        """The row with the lowest time, and those of its rank that can't be told from it."""
        return [r for r in self.ranked if r.rank == 1 and r.is_level_with(self.ranked[0])]

    def with_role(self, *roles: str) -> list[Result]:
        return [result for result in self.timed if result.row.role in roles]

    def named(self, contender: str) -> Result | None:
        return next((result for result in self.timed if result.name == contender), None)

    def per_unit(self, result: Result, value: float | None) -> float | None:
        """`value` per turn or tile, of which the parser has none."""
        if value is None or result.row.role == "parser" or not self.workload.work:
            return None
        return value / self.workload.work

    def choice_against_best(self, auto: Result) -> tuple[Result, Result] | None:
        """The row of what `auto` chose, and the fastest back end on no more threads."""
        rivals = [r for r in self.solvers if r.row.role == "backend"]
        rivals = [rival for rival in rivals if rival.row.threads <= auto.row.threads]
        same = (rival for rival in rivals if rival.row.backend == auto.row.backend)
        return (next(same, auto), rivals[0]) if rivals else None

    def twins(self) -> list[tuple[Result, Result]]:
        """Each row that repeats another, with that other."""
        pairs = ((twin, self.named(twin.row.of)) for twin in self.with_role("twin"))
        return [(twin, original) for twin, original in pairs if original]

    def threaded_against_single(self) -> list[tuple[Result, Result]]:
        """Each row on several threads, with its own back end on one."""
        singles = {(e.row.backend, e.row.pages): e for e in reversed(self.ranked)}
        pairs = ((e, singles.get((e.row.backend, e.row.pages))) for e in self.threaded)
        return [(result, single) for result, single in pairs if single]

    def pareto_front(self) -> list[Result]:
        """The ranked rows that no other beats in both time and memory, fastest first."""
        front: list[Result] = []
        for result in self.ranked:
            peak = result.peak_bytes
            if peak and all(peak < (faster.peak_bytes or 0) for faster in front):
                front.append(result)
        return front


def standings_of(run: Run) -> list[Standing]:
    """In the run's order of workloads, in process first."""
    groups: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    for row in run.rows:
        groups[row.puzzle, row.workload, row.harness].append(row)
    harnesses: tuple[Harness, ...] = ("in-process", "whole-process")
    return [
        _standing(workload, rows)
        for workload in run.workloads
        for harness in harnesses
        if (rows := groups[workload.puzzle, workload.name, harness])
    ]


def _standing(workload: Workload, rows: list[Row]) -> Standing:
    timed, untimed = [], []
    for row in (held_to_answers(row, workload) for row in rows):
        seconds = list(stats.seconds_by_round(row.samples).values())
        if row.status == "ok" and seconds:
            timed.append(Result(row, seconds))
        else:
            untimed.append(row)
    timed.sort(key=lambda result: result.time.median)
    standing = Standing(workload, rows[0].harness, timed, untimed)
    ranked = standing.ranked
    placed = _placeable(ranked)
    for result, rank in zip(placed, shared_ranks(placed, Result.beats), strict=True):
        result.rank = rank
    for result in standing.solvers + standing.with_role("auto", "limit") if ranked else []:
        result.against_best, result.speed_up = result.over(ranked[0]), ranked[-1].over(result)
    return standing


def _placeable(ordered: list[Result]) -> list[Result]:
    """Leaves out a row with too few rounds that is level with two ranks, as it would merge them."""
    measured = [result for result in ordered if result.time.rounds >= MIN_ROUNDS]
    ranks = dict(zip(measured, shared_ranks(measured, Result.beats), strict=True))

    def straddles(result: Result) -> bool:
        return len({rank for other, rank in ranks.items() if result.is_level_with(other)}) > 1

    return ordered[:1] + [r for r in ordered[1:] if r in ranks or not straddles(r)]


def held_to_answers(row: Row, workload: Workload) -> Row:
    """A stored row is not taken at its word."""
    differs = any(answer not in workload.answers for answer in row.answers)
    return dataclasses.replace(row, status="wrong") if row.status == "ok" and differs else row


def shared_ranks(ordered: Sequence[T], beats: Callable[[T, T], bool]) -> list[int]:
    """A new rank starts only where every row above is known to beat every row below."""
    ranks: list[int] = []
    for place in range(len(ordered)):
        apart = all(beats(a, b) for a in reversed(ordered[:place]) for b in ordered[place:])
        ranks.append(place + 1 if apart else ranks[-1])
    return ranks


def open_rows(workload: Workload, rows: list[Row]) -> list[Row]:
    """The ranked rows whose order against another is neither decided nor a tie."""
    pairs = itertools.combinations(_standing(workload, rows).ranked, 2)
    return [r.row for a, b in pairs if b.over(a).verdict == "undecided" for r in (a, b)]


def by_puzzle(every: Iterable[Standing]) -> dict[str, list[Standing]]:
    groups: dict[str, list[Standing]] = defaultdict(list)
    for standing in every:
        groups[standing.workload.puzzle].append(standing)
    return dict(sorted(groups.items()))


def most_telling(candidates: Iterable[Standing]) -> Standing | None:
    """The real size if it was run, else the largest with a race; in process where possible."""
    return max(
        (standing for standing in candidates if standing.ranked),
        key=lambda s: (
            not s.workload.is_for_outside,
            s.workload.is_featured,
            len(s.ranked) > 1,
            s.harness == "in-process",
            s.workload.size,
        ),
        default=None,
    )


def headlines(every: Iterable[Standing]) -> list[Standing]:
    """One standing for each puzzle that has any ranked row."""
    return [best for group in by_puzzle(every).values() if (best := most_telling(group))]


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
