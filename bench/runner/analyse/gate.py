"""Judges each row against its earlier version, which was raced beside it.

Three measures can fail a row. CPU time in duets is sharp, but blind to sleeping and to threads.
The wall time spent for each second of CPU time shows exactly those two, and hardly varies. Plain
wall time is noisy, and misses nothing.
"""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from runner.analyse import stats
from runner.analyse.significance import holm, slower_p_value
from runner.analyse.standings import held_to_answers
from runner.model import DEFAULT_THRESHOLD, FAULTS, Row, Run, Sample
from runner.plan.schedule import Doubt
from runner.plan.tiers import MIN_DUETS, MIN_ROUNDS

# For the whole run, however many rows it has. The trimmed test is too eager in its far tail, and
# is looked at more than once, so it is held well under the 5% of false alarms that is promised.
SIGNIFICANCE = 0.02
SURE = 0.002  # while there is time, a row is measured until it is this sure
# A solve that is this many times slower, by this many seconds, needs no second opinion.
GROSS_RATIO, GROSS_SECONDS = 3, 2

Outcome = Literal[
    "slowdown",
    "not compared",  # a side has no time, or there were too few rounds
    "suspect",  # over the threshold, but not significant
    "no slowdown",
    "speed-up",
    "no baseline time",  # the earlier version was over a budget, so nothing can have been lost
]
FAILING: tuple[Outcome, ...] = ("slowdown", "not compared")
Kind = Literal["CPU time", "waiting", "wall time"]


@dataclass
class Measure:
    kind: Kind
    ratios: list[float]  # now over then
    slower: float = 1.0  # p-values, corrected for the number of rows
    faster: float = 1.0

    @property
    def median(self) -> float:
        return statistics.median(self.ratios)

    @property
    def is_testable(self) -> bool:
        return len(self.ratios) >= (MIN_ROUNDS if self.kind == "wall time" else MIN_DUETS)


@dataclass
class Change:
    row: Row
    old: Row
    measures: list[Measure] = field(default_factory=list)  # the sharpest first
    outcome: Outcome = "not compared"
    shown: Measure | None = None  # the one that decided

    @property
    def name(self) -> str:
        return f"{self.row.puzzle}/{self.row.workload}/{self.row.contender} ({self.row.harness})"

    @property
    def ratio(self) -> stats.Ratio | None:
        return stats.ratio_of(self.shown.ratios) if self.shown else None


def threshold(run: Run) -> float:
    return run.baseline.threshold if run.baseline else DEFAULT_THRESHOLD


def changes(run: Run) -> list[Change]:
    """One for each row that has a baseline, whatever became of the two."""
    workloads = {(workload.puzzle, workload.name): workload for workload in run.workloads}
    rows = [held_to_answers(row, workloads[row.puzzle, row.workload]) for row in run.rows]
    current = {(row.puzzle, row.workload, row.harness, row.contender): row for row in rows}
    found = [
        Change(new, old, _measures(new, old))
        for old in rows
        if old.role == "baseline"
        if (new := current.get((old.puzzle, old.workload, old.harness, old.of)))
    ]
    tested = [measure for change in found for measure in change.measures if measure.is_testable]
    p_values = [slower_p_value(measure.ratios) for measure in tested]
    corrected = zip(holm(p_values), holm([1 - p for p in p_values]), strict=True)
    for measure, (slower, faster) in zip(tested, corrected, strict=True):
        measure.slower, measure.faster = slower, faster
    for change in found:
        change.outcome, change.shown = _judge(change, 1 + threshold(run))
    return found


def doubts(run: Run) -> list[Doubt]:
    """The rows that are neither surely over the threshold nor surely under it."""
    found, limit = [], 1 + threshold(run)
    for change in (change for change in changes(run) if change.shown):
        assert change.shown
        if change.outcome == "slowdown":
            sure = change.shown.slower <= SURE or _is_gross(change)
        else:
            headroom = [limit / ratio for ratio in change.shown.ratios]
            sure = change.shown.is_testable and slower_p_value(headroom) <= SIGNIFICANCE
        if not sure:
            suspect = change.outcome in ("suspect", "not compared")
            found.append(Doubt(change.row, change.shown.kind == "CPU time", suspect))
    return found


def _measures(new: Row, old: Row) -> list[Measure]:
    wall = stats.round_ratios(new.samples, old.samples)
    if new.status != "ok" or old.status != "ok" or not wall:
        return []
    duets = stats.round_ratios(new.duets, old.duets)
    cpu = duets or stats.round_ratios(_cpu(new.samples), _cpu(old.samples))
    # Waiting as long as before, with less to compute, is no slowdown.
    saved = min(1, statistics.median(cpu)) if cpu else 1
    waiting = stats.round_ratios(_wall_per_cpu(new.samples), _wall_per_cpu(old.samples))
    measures = [
        Measure("CPU time", duets),
        Measure("wall time", wall),
        Measure("waiting", [ratio * saved for ratio in waiting]),
    ]
    return [measure for measure in measures if measure.ratios]


def _cpu(samples: Sequence[Sample]) -> list[Sample]:
    return [Sample(s.round, s.cpu_seconds) for s in samples if s.cpu_seconds]


def _wall_per_cpu(samples: Sequence[Sample]) -> list[Sample]:
    return [Sample(s.round, s.seconds / s.cpu_seconds) for s in samples if s.cpu_seconds]


def _is_gross(change: Change) -> bool:
    now = min(sample.seconds for sample in change.row.samples)
    then = max(sample.seconds for sample in change.old.samples)
    return now >= max(GROSS_RATIO * then, then + GROSS_SECONDS)


def _judge(change: Change, limit: float) -> tuple[Outcome, Measure | None]:
    if not change.measures:
        excused = change.old.status in ("over-time", "over-memory")
        excused &= change.row.status not in (*FAULTS, "skipped", "missing")
        return "no baseline time" if excused else "not compared", None
    sharpest = change.measures[0]
    wall = next(measure for measure in change.measures if measure.kind == "wall time")
    if _is_gross(change):
        return "slowdown", wall
    over = [measure for measure in change.measures if measure.median > limit]
    if sure := [measure for measure in over if measure.slower <= SIGNIFICANCE]:
        return "slowdown", sure[0]
    if not sharpest.is_testable:
        return "not compared", sharpest
    # Where duets and waiting both clear a row, a high wall time is noise.
    if suspects := [measure for measure in over if measure is not wall or wall is sharpest]:
        return "suspect", suspects[0]
    gained = sharpest.median < 1 / limit and sharpest.faster <= SIGNIFICANCE and wall.median < 1
    return "speed-up" if gained else "no slowdown", sharpest
