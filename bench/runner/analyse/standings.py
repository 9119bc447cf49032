"""Who is ranked against whom. Every table, plot and sentence takes its order from here."""

from __future__ import annotations

import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from runner.analyse import stats
from runner.model import FAULTS, Harness, Row, Run, Workload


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

    def over(self, other: Result) -> stats.Ratio:
        """This time over the other's. Too few pairs say less than the two medians do."""
        paired = stats.paired_ratio(self.row.samples, other.row.samples)
        if paired and paired.rounds >= stats.MIN_ROUNDS:
            return paired
        rounds = paired.rounds if paired else 0
        return stats.Ratio(self.time.median / other.time.median, None, None, rounds)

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
        return self.with_role(*roles)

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
    def is_featured(self) -> bool:
        return self.workload.headline or self.workload.shape == "yours"

    def with_role(self, *roles: str) -> list[Result]:
        return [result for result in self.timed if result.row.role in roles]

    def named(self, contender: str) -> Result | None:
        return next((result for result in self.timed if result.name == contender), None)

    def per_unit(self, result: Result, value: float | None) -> float | None:
        """`value` per turn or tile, of which the parser has none."""
        if value is None or result.row.role == "parser" or not self.workload.work:
            return None
        return value / self.workload.work

    def auto_against_best(self) -> list[tuple[Result, Result]]:
        """Each `auto` row, with the fastest back end that used no more threads than it did."""
        pairs = []
        for auto in self.with_role("auto"):
            rivals = [e for e in self.with_role("backend") if e.row.threads <= auto.row.threads]
            pairs += [(auto, best) for best in rivals[:1]]
        return pairs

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
            peak = result.row.peak_bytes
            if peak and all(peak < (faster.row.peak_bytes or 0) for faster in front):
                front.append(result)
        return front


def standings_of(run: Run) -> list[Standing]:
    """In the run's order of workloads, in process first."""
    groups: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    for row in run.rows:
        groups[row.puzzle, row.workload, row.harness].append(row)
    harnesses: tuple[Harness, ...] = ("in-process", "whole-process")
    return [
        _standing(workload, harness, rows)
        for workload in run.workloads
        for harness in harnesses
        if (rows := groups[workload.puzzle, workload.name, harness])
    ]


def _standing(workload: Workload, harness: Harness, rows: list[Row]) -> Standing:
    timed, untimed = [], []
    for row in rows:
        seconds = list(stats.seconds_by_round(row.samples).values())
        if row.status == "ok" and seconds:
            timed.append(Result(row, seconds))
        else:
            untimed.append(row)
    by_median = Standing(workload, harness, sorted(timed, key=lambda e: e.time.median), untimed)
    # Twice, because the first pass may find another best to compare with.
    standing = _by_paired_ratio(_by_paired_ratio(by_median))
    ranked = standing.ranked
    for rank, result in enumerate(ranked, 1):
        result.rank = rank
    for result in standing.solvers + standing.with_role("auto", "limit") if ranked else []:
        result.against_best, result.speed_up = result.over(ranked[0]), ranked[-1].over(result)
    return standing


def _by_paired_ratio(standing: Standing) -> Standing:
    """Under drift, two medians can stand in the opposite order to the ratios of their rounds."""
    if not standing.ranked:
        return standing
    best = standing.ranked[0]
    timed = sorted(standing.timed, key=lambda result: result.over(best).median)
    return Standing(standing.workload, standing.harness, timed, standing.untimed)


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
            s.workload.headline,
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
    shapes = dict.fromkeys(standing.workload.shape for standing in every)
    chosen = (most_telling(s for s in every if s.workload.shape == shape) for shape in shapes)
    return [standing for standing in chosen if standing]
