"""Medians and paired ratios, with intervals that assume nothing about the shape of the noise."""

import functools
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from runner.model import Sample
from runner.plan.tiers import MIN_ROUNDS

CONFIDENCE = 0.95
TIE_MARGIN = 0.05
SHORTEST_SECONDS = 1e-12  # a sample below this is a clock's failure, not a time

Verdict = Literal["faster", "slower", "tie", "undecided", "too few rounds"]


@dataclass(frozen=True)
class Estimate:
    """A median and its 95% interval. `low` and `high` are None with too few rounds."""

    median: float
    low: float | None
    high: float | None
    rounds: int


@dataclass(frozen=True)
class Ratio(Estimate):
    """One contender's time over another's. The verdict speaks of the first."""

    @property
    def verdict(self) -> Verdict:
        if self.low is None or self.high is None:
            return "too few rounds"
        if self.low >= 1 - TIE_MARGIN and self.high <= 1 + TIE_MARGIN:
            return "tie"
        if self.low <= 1 <= self.high:
            return "undecided"
        return "faster" if self.high < 1 else "slower"


def estimate(values: Sequence[float]) -> Estimate:
    """The median of one or more values, and the order statistics that enclose it."""
    ordered, count = sorted(values), len(values)
    return Estimate(statistics.median(ordered), *_ends(ordered, _interval_rank(count)), count)


def _ends(ordered: Sequence[float], rank: int) -> tuple[float | None, float | None]:
    return (ordered[rank - 1], ordered[-rank]) if rank else (None, None)


def _interval_rank(count: int) -> int:
    """The largest k such that the k-th values from each end enclose the median often enough.

    Each value falls below the true median as a coin falls heads, so the misses are binomial.
    """
    rank, misses = 0, 1
    while 2 * misses / (1 << count) <= 1 - CONFIDENCE:
        rank += 1
        misses += math.comb(count, rank)
    return rank


@functools.cache
def _sequential_ranks(most: int) -> list[int]:
    """_interval_rank for each count up to `most`, made safe for looking after every round.

    A run stops when it likes what it sees, so the chance that the interval has *ever* missed must
    stay within 5%. The first interval spends most of that, and the rest is spread over all later
    rounds (alpha spending). `unmissed[k]` is the chance of k values below the median, and no miss.
    """
    ranks, unmissed, rank, spent = [0], [1.0], 0, 0.0
    first = 2 / 2**MIN_ROUNDS
    for count in range(1, most + 1):
        unmissed = [(a + b) / 2 for a, b in zip([*unmissed, 0], [0, *unmissed], strict=True)]
        allowed = first + (1 - CONFIDENCE - first) * (1 - MIN_ROUNDS / count)
        while count >= MIN_ROUNDS and spent + 2 * unmissed[rank] <= allowed:  # 2, for both ends
            spent, unmissed[rank], rank = spent + 2 * unmissed[rank], 0, rank + 1
        ranks.append(rank)
    return ranks


def seconds_by_round(samples: Sequence[Sample]) -> dict[int, float]:
    return {s.round: s.seconds for s in samples if s.seconds >= SHORTEST_SECONDS}


def paired_ratios(a: Sequence[Sample], b: Sequence[Sample]) -> list[float]:
    """a's time over b's in each round that both ran. Within a round, drift cancels."""
    above = seconds_by_round(a)
    below = seconds_by_round(b)
    return [above[number] / below[number] for number in above if number in below]


def ratio_of(ratios: Sequence[float]) -> Ratio:
    """Their median, with an interval that holds wherever the rounds were stopped."""
    ordered, count = sorted(ratios), len(ratios)
    rank = _sequential_ranks(1 << count.bit_length())[count]
    return Ratio(statistics.median(ordered), *_ends(ordered, rank), count)


def rounds_to_decide(ratios: Sequence[float], boundary: float, most: int) -> int | None:
    """The fewest rounds in all whose interval could leave the boundary out, or None if over `most`.

    That is so if every round to come falls on the side that most have fallen on so far.
    """
    below = sum(ratio < boundary for ratio in ratios)
    dissenting = min(below, len(ratios) - below)
    ranks = _sequential_ranks(most)
    for count in range(len(ratios), most + 1):
        if ranks[count] > dissenting:
            return count
    return None


def so_far(values: Sequence[float], known: Estimate) -> Ratio:
    """What is known, with the values' range in place of an interval that is still to come.

    The first interval is the whole range, so it will be no narrower. This is only for planning.
    """
    if known.low is None and len(values) > 1:
        return Ratio(known.median, min(values), max(values), known.rounds)
    return Ratio(known.median, known.low, known.high, known.rounds)


def spread(values: Sequence[float]) -> float | None:
    """The median distance from the median, as a share of it; None for fewer than three values."""
    if len(values) < 3:
        return None
    median = statistics.median(values)
    return statistics.median(abs(value - median) for value in values) / median
