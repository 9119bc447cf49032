"""A row that has a time can be compared with another. This is how."""

from __future__ import annotations

import statistics
from enum import Enum, auto
from functools import cached_property

from runner.analyse import stats
from runner.analyse.stats import Ratio, Verdict
from runner.model import Row

PLAIN_GAP = 2  # with too few rounds for an interval, a smaller gap could be noise
SEVERAL_CORES = 1.2  # CPU time over wall time


class Relation(Enum):
    """A relation is what has been shown of one row against another."""

    FASTER = auto()
    SLOWER = auto()
    LEVEL = auto()
    UNDECIDED = auto()


class TimedRow:
    """A timed row gave the right answers, and has at least one sample."""

    def __init__(self, row: Row) -> None:
        self.row = row
        self.seconds = list(stats.seconds_by_round(row.result.samples).values())
        self._ratios: dict[TimedRow, Ratio] = {}

    @property
    def name(self) -> str:
        return self.row.contender

    @cached_property
    def time(self) -> stats.Estimate:
        return stats.estimate(self.seconds)

    @property
    def peak_bytes(self) -> int | None:
        result = self.row.result
        return None if result.own_memory else result.peak_bytes

    @property
    def uses_several_cores(self) -> bool:
        cpu_seconds = self.counter("cpu_seconds") or 0
        return cpu_seconds > SEVERAL_CORES * self.time.median

    def counter(self, name: str) -> float | None:
        """Gives the median of that field of its samples, if any of them has it."""
        values = [getattr(sample, name) for sample in self.row.result.samples]
        known: list[float] = [value for value in values if value is not None]
        return statistics.median(known) if known else None

    def ratios_over(self, other: TimedRow) -> list[float]:
        return stats.paired_ratios(self.row.result.samples, other.row.result.samples)

    def over(self, other: TimedRow) -> Ratio:
        """Gives the median of this time over the other's in each round, with its interval."""
        if other not in self._ratios:
            if ratios := self.ratios_over(other):
                self._ratios[other] = stats.ratio_of(ratios)
            else:
                self._ratios[other] = Ratio(self.time.median / other.time.median, None, None, 0)
        return self._ratios[other]

    def is_level_with(self, other: TimedRow) -> bool:
        return self.over(other).verdict == Verdict.TIE

    def beats(self, other: TimedRow) -> bool:
        if self.is_level_with(other):
            return False
        ratio = other.over(self)
        if ratio.has_interval:
            return ratio.verdict == Verdict.SLOWER
        others_quickest = other.time.low or min(other.seconds)
        return ratio.median >= PLAIN_GAP and others_quickest >= PLAIN_GAP * self.time.median

    def relation_to(self, other: TimedRow) -> Relation:
        if other is self or self.is_level_with(other):
            return Relation.LEVEL
        if self.beats(other):
            return Relation.FASTER
        if other.beats(self):
            return Relation.SLOWER
        return Relation.UNDECIDED
