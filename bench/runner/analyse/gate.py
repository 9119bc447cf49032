"""Judges each row against its earlier version, which was raced beside it.

One figure decides: the change in mean time. Without duets it comes straight from the rounds. With
duets, a run's time is split into three parts, and their changes are added:

- Ordinary CPU time comes from the duets, which show it most sharply.
- The further CPU time of slow runs comes from every run, so that no slow run goes uncounted.
- Waiting comes from every run too.
"""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from runner.analyse.standings import has_slow_first_run, held_to_answers
from runner.analyse.stats import CONFIDENCE, SHORTEST_SECONDS, Ratio
from runner.model import DEFAULT_THRESHOLD, FAULTS, Row, Run, Sample
from runner.plan.schedule import Sampling
from runner.plan.tiers import MIN_ROUNDS

# A slowdown may show only in one run of several, so a pass takes this many runs of each version
# wherever they fit the tier's time.
WANTED_RUNS = 30
# Whatever the time, it takes this many rounds, and as many duets if it has any. Long runs are let
# off with a few pairs, once those have taken some seconds.
LEAST_RUNS = 12
LEAST_PAIRS = 3
LONG_SECONDS = 4
# CPU time is ordinary up to this many times the earlier version's median.
ORDINARY = 1.5
# A change of this much, which doubles the time, needs no more rounds than it takes to show it.
GROSS = 1.0

Outcome = Literal[
    "slowdown",
    "undecided",  # its interval reaches both sides of the threshold
    "not trusted",  # a side seems to skip its work in the runs that were timed
    "not compared",  # a side has no time
    "no slowdown",
    "speed-up",
    "no baseline time",  # the earlier version was over a budget, so nothing can have been lost
]
FAILING: tuple[Outcome, ...] = ("slowdown", "undecided", "not trusted", "not compared")

Pairs = list[tuple[Sample, Sample]]


@dataclass(frozen=True)
class Part:
    """A change, as a share of the earlier version's mean time."""

    change: float
    margin: float  # half its interval

    def __add__(self, other: "Part") -> "Part":
        """The margins add in full, since one slow run can move both parts."""
        return Part(self.change + other.change, self.margin + other.margin)

    def contradicts(self, other: "Part") -> bool:
        return abs(self.change - other.change) > self.margin + other.margin


@dataclass
class Change:
    row: Row
    old: Row
    outcome: Outcome
    ratio: Ratio | None = None  # of the mean times, now over then
    duets: int = 0  # that it rests on, besides its rounds
    runs: int = 0  # of each version, whose whole time was seen

    @property
    def passed_on_few_runs(self) -> bool:
        return self.outcome not in FAILING and 0 < self.runs < WANTED_RUNS

    @property
    def rarest_seen(self) -> int:
        """A slow run that comes once in this many, or more often, would hardly have been missed."""
        chance = 1 - math.pow(1 - CONFIDENCE, 1 / self.runs)
        return math.floor(1 / chance)


def changes(run: Run) -> list[Change]:
    """One for each row that has a baseline, whatever became of the two. The worst comes first."""
    workloads = {(workload.puzzle, workload.name): workload for workload in run.workloads}
    rows = [held_to_answers(row, workloads[row.puzzle, row.workload]) for row in run.rows]
    current = {(row.puzzle, row.workload, row.harness, row.contender): row for row in rows}
    found = []
    for old in rows:
        new = current.get((old.puzzle, old.workload, old.harness, old.of))
        if old.role == "baseline" and new:
            found.append(judge(new, old, run.threshold))
    return sorted(found, key=lambda change: -change.ratio.median if change.ratio else 0)


def judge(new: Row, old: Row, limit: float) -> Change:
    rounds = _paired(new.samples, old.samples)
    duets = _paired(new.duets, old.duets)
    if new.status != "ok" or old.status != "ok" or not rounds:
        was_over_budget = old.status in ("over-time", "over-memory")
        is_excused = was_over_budget and new.status not in (*FAULTS, "skipped", "missing")
        return Change(new, old, "no baseline time" if is_excused else "not compared")
    if new.keeps_answers or has_slow_first_run(new) or has_slow_first_run(old):
        return Change(new, old, "not trusted")

    total = _change_in_time(rounds, duets)
    low = total.change - total.margin
    high = total.change + total.margin
    is_sure = _is_enough(rounds) and _is_enough(duets or rounds)
    outcome: Outcome
    if low > limit and (len(rounds) >= LEAST_PAIRS or low > GROSS):
        outcome = "slowdown"
    elif high >= limit or not is_sure:
        outcome = "undecided"
    elif high < 0 and _is_gain(1 + total.change, limit):
        outcome = "speed-up"
    else:
        outcome = "no slowdown"
    runs = _runs_in(rounds + _with_waiting(duets))
    return Change(new, old, outcome, _as_ratio(total, len(rounds)), len(duets), runs)


def need(limit: float, new: Row, old: Row, can_duet: bool, has_time: bool) -> Sampling | None:
    """What to sample next, until the outcome is clear. `has_time` is false past the tier's time."""
    rounds = _paired(new.samples, old.samples)
    duets = _paired(new.duets, old.duets)
    change = judge(new, old, limit)
    ratio = change.ratio
    is_gross = ratio and ratio.low and ratio.low > 1 + GROSS
    if not is_gross and not _is_enough(rounds):
        return "round"
    if change.outcome == "slowdown" or not ratio:
        return None

    can_duet = can_duet and _use_one_core(rounds)
    if can_duet and not _is_enough(duets):
        return "duet"
    if change.runs < WANTED_RUNS and has_time:
        return "duet" if can_duet and _with_waiting(duets) == duets else "round"
    # What looks like a gain is sampled until it is shown, and not only until it is no loss.
    may_gain = _is_gain(ratio.median, limit) and (ratio.high or 1) >= 1
    if change.outcome != "undecided" and not may_gain:
        return None
    return "duet" if can_duet and _duets_help(rounds, duets) else "round"


def _as_ratio(total: Part, rounds: int) -> Ratio:
    middle = max(SHORTEST_SECONDS, 1 + total.change)
    if total.margin == math.inf:
        return Ratio(middle, None, None, rounds)
    low = max(SHORTEST_SECONDS, middle - total.margin)
    return Ratio(middle, low, middle + total.margin, rounds)


def _is_gain(ratio: float, limit: float) -> bool:
    """A lenient threshold does not make a gain any smaller."""
    return ratio < 1 / (1 + min(limit, DEFAULT_THRESHOLD))


def _use_one_core(rounds: Pairs) -> bool:
    """In a duet, a program that uses several cores would seem no faster than one that doesn't."""
    return all(0 < _cpu(sample) < 1.02 * sample.seconds for pair in rounds for sample in pair)


def _paired(new: Sequence[Sample], old: Sequence[Sample]) -> Pairs:
    then = {sample.round: sample for sample in old if sample.seconds >= SHORTEST_SECONDS}
    return [(sample, then[sample.round]) for sample in new if sample.round in then]


def _with_waiting(duets: Pairs) -> Pairs:
    """The duets in which the waiting of both versions could be told."""
    return [pair for pair in duets if all(each.waiting_seconds is not None for each in pair)]


def _runs_in(pairs: Pairs) -> int:
    return sum(min(new.iterations, old.iterations) for new, old in pairs)


def _is_enough(pairs: Pairs) -> bool:
    if len(pairs) >= MIN_ROUNDS and _runs_in(pairs) >= LEAST_RUNS:
        return True
    seconds = sum(new.seconds for new, _ in pairs)
    return len(pairs) >= LEAST_PAIRS and seconds >= LONG_SECONDS


def _cpu(sample: Sample) -> float:
    return sample.cpu_seconds or 0


def _waiting(sample: Sample) -> float:
    if sample.waiting_seconds is None:
        return sample.seconds - _cpu(sample)
    return sample.waiting_seconds


def _time(sample: Sample) -> float:
    """Without what it spent queued behind other programs."""
    return max(SHORTEST_SECONDS, _cpu(sample) + _waiting(sample))


@dataclass(frozen=True)
class _Split:
    """The change in time, in the three parts that the top of this file describes."""

    ordinary: Part
    slow: Part
    waiting: Part
    is_contradicted: bool  # then `ordinary` comes from the rounds


def _change_in_time(rounds: Pairs, duets: Pairs) -> Part:
    if len(duets) < 2 or not all(_cpu(old) for _, old in rounds):
        return _relative(_values(rounds, _time))
    split = _split(rounds, duets)
    cpu = split.ordinary + split.slow
    return Part(cpu.change + split.waiting.change, math.hypot(cpu.margin, split.waiting.margin))


def _duets_help(rounds: Pairs, duets: Pairs) -> bool:
    """Whether the part that is least sure is one that another duet would sharpen."""
    split = _split(rounds, duets)
    cpu = split.ordinary + split.slow
    return not split.is_contradicted and cpu.margin > split.waiting.margin


def _split(rounds: Pairs, duets: Pairs) -> _Split:
    old_time = statistics.fmean(_time(old) for _, old in rounds)
    usual = statistics.median(_cpu(old) for _, old in rounds)
    ceiling = ORDINARY * usual
    # The two sides of a duet share caches, which slows both. So scale them to the rounds.
    scale = usual / statistics.median(old.seconds for _, old in duets)
    in_rounds = _values(rounds, _cpu)
    in_duets = _values(duets, lambda sample: scale * sample.seconds)

    def ordinary_part(pairs: list[tuple[float, float]]) -> Part:
        capped = [(min(new, ceiling), min(old, ceiling)) for new, old in pairs]
        share = statistics.fmean(min(old, ceiling) for _, old in in_rounds) / old_time
        part = _relative(capped)
        return Part(share * part.change, share * part.margin)

    # Sharing caches can hurt one version more than the other. The rounds then have the last word.
    by_rounds = ordinary_part(in_rounds)
    by_duets = ordinary_part(in_duets)
    is_contradicted = by_duets.contradicts(by_rounds)
    excesses = [max(new, ceiling) - max(old, ceiling) for new, old in in_rounds + in_duets]
    waits = [_waiting(new) - _waiting(old) for new, old in rounds + _with_waiting(duets)]
    return _Split(
        ordinary=by_rounds if is_contradicted else by_duets,
        slow=_mean_part(excesses, old_time),
        waiting=_mean_part(waits, old_time),
        is_contradicted=is_contradicted,
    )


def _values(pairs: Pairs, value: Callable[[Sample], float]) -> list[tuple[float, float]]:
    return [(value(new), value(old)) for new, old in pairs]


def _mean_part(differences: list[float], old_time: float) -> Part:
    return Part(statistics.fmean(differences) / old_time, _margin(differences) / old_time)


def _relative(pairs: list[tuple[float, float]]) -> Part:
    """The ratio of two means, less 1. Drift slows both sides of a pair alike, and cancels."""
    then = statistics.fmean(old for _, old in pairs)
    ratio = statistics.fmean(new for new, _ in pairs) / then
    errors = [(new - ratio * old) / then for new, old in pairs]
    return Part(ratio - 1, _margin(errors))


def _margin(values: list[float]) -> float:
    """Student's interval at 99.8%, which leaves 95% after looking at it again with every sample."""
    if len(values) < 2:
        return math.inf
    count = len(values)
    # statistics.stdev works in exact fractions, which is too slow to do after every sample.
    mean = statistics.fmean(values)
    variance = math.fsum((value - mean) ** 2 for value in values) / (count - 1)
    return t_quantile(count - 1) * math.sqrt(variance / count)


def t_quantile(freedom: int) -> float:
    """Of 0.999: from the tables, and then a fit to them that is good to 1%."""
    if freedom <= 5:
        return (318.3, 22.33, 10.21, 7.173, 5.893)[freedom - 1]
    return 3.09 + 8.2 / freedom + 26 / freedom**2
