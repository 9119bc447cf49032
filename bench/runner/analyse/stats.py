"""These medians and paired ratios have intervals that hold whatever the shape of the noise."""

import functools
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from runner.model import MIN_ROUNDS, Sample, Word

CONFIDENCE = 0.95
TIE_MARGIN = 0.05
SHORTEST_SECONDS = 1e-12  # a sample below this is a clock's failure, not a time


class Verdict(Word):
    """A verdict says what a ratio's interval shows of the first of its two rows."""

    FASTER = "faster"
    SLOWER = "slower"
    TIE = "tie"
    UNDECIDED = "undecided"
    TOO_FEW_ROUNDS = "too few rounds"


@dataclass(frozen=True)
class Estimate:
    """An estimate is a median with its 95% interval, which is None with too few rounds."""

    median: float
    low: float | None
    high: float | None
    rounds: int

    @property
    def has_interval(self) -> bool:
        return self.low is not None


@dataclass(frozen=True)
class Ratio(Estimate):
    """A ratio is one contender's time over another's."""

    @property
    def verdict(self) -> Verdict:
        if self.low is None or self.high is None:
            return Verdict.TOO_FEW_ROUNDS
        if max(1 / self.low, self.high) <= 1 + TIE_MARGIN:  # so it holds from either side
            return Verdict.TIE
        if self.low <= 1 <= self.high:
            return Verdict.UNDECIDED
        return Verdict.FASTER if self.high < 1 else Verdict.SLOWER


def estimate(values: Sequence[float]) -> Estimate:
    """Gives the median of one or more values, and the two values that enclose it."""
    low, high = _ends(values, _interval_rank(len(values)))
    return Estimate(statistics.median(values), low, high, len(values))


def ratio_of(ratios: Sequence[float]) -> Ratio:
    """Gives their median, with an interval that holds wherever the rounds were stopped."""
    count = len(ratios)
    next_power_of_two = 1 << count.bit_length()  # so that few tables are worked out
    low, high = _ends(ratios, _sequential_ranks(next_power_of_two)[count])
    return Ratio(statistics.median(ratios), low, high, count)


def _ends(values: Sequence[float], rank: int) -> tuple[float | None, float | None]:
    """Gives the values that stand at that rank from each end. Rank 0 means no interval."""
    if rank == 0:
        return None, None
    ordered = sorted(values)
    return ordered[rank - 1], ordered[-rank]


def _interval_rank(count: int) -> int:
    """Finds the largest k such that the k-th values from each end enclose the median often enough.

    Each value falls below the true median as a coin falls heads, so the misses are binomial.
    """
    rank = 0
    misses = 1  # of the 2^count ways to fall, those that the next rank would miss at one end
    while 2 * misses / (1 << count) <= 1 - CONFIDENCE:
        rank += 1
        misses += math.comb(count, rank)
    return rank


@functools.cache
def _sequential_ranks(most: int) -> list[int]:
    """Gives _interval_rank for each count up to `most`, made safe for looking after every round.

    A run stops when it likes what it sees, so the chance that the interval has *ever* missed must
    stay within 5%. The first interval spends most of that chance, and the rest is spread over all
    later rounds. This is called alpha spending.
    """
    first_chance = 2 / 2**MIN_ROUNDS
    later_chance = 1 - CONFIDENCE - first_chance
    ranks = [0]
    rank = 0
    spent = 0.0
    # unmissed[k] is the chance that k values have fallen below the median, with no miss so far.
    unmissed = [1.0]
    for count in range(1, most + 1):
        if_above = [*unmissed, 0]
        if_below = [0, *unmissed]
        unmissed = [(above + below) / 2 for above, below in zip(if_above, if_below, strict=True)]
        allowed = first_chance + later_chance * (1 - MIN_ROUNDS / count)
        # Raising the rank adds the same chance of a miss at each of the two ends.
        while count >= MIN_ROUNDS and spent + 2 * unmissed[rank] <= allowed:
            spent += 2 * unmissed[rank]
            unmissed[rank] = 0
            rank += 1
        ranks.append(rank)
    return ranks


def seconds_by_round(samples: Sequence[Sample]) -> dict[int, float]:
    return {each.round: each.seconds for each in samples if each.seconds >= SHORTEST_SECONDS}


def paired_ratios(a: Sequence[Sample], b: Sequence[Sample]) -> list[float]:
    """Gives a's time over b's in each round that both ran. Within a round, drift cancels."""
    above = seconds_by_round(a)
    below = seconds_by_round(b)
    return [above[number] / below[number] for number in above if number in below]


def rounds_to_decide(ratios: Sequence[float], boundary: float, most: int) -> int | None:
    """Finds the fewest rounds in all whose interval could leave the boundary out, up to `most`.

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
    """Puts the values' range in place of an interval that is still to come. It is for planning.

    The first interval is the whole range, so it will be no narrower.
    """
    if not known.has_interval and len(values) > 1:
        return Ratio(known.median, min(values), max(values), known.rounds)
    return Ratio(known.median, known.low, known.high, known.rounds)


def spread(values: Sequence[float]) -> float | None:
    """Gives the median distance from the median, as a share of it. That takes three values."""
    if len(values) < 3:
        return None
    median = statistics.median(values)
    return statistics.median(abs(value - median) for value in values) / median
