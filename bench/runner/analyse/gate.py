"""Judges each row against its earlier version, which was raced beside it.

One figure decides: the change in mean time. A time is CPU time plus waiting. Duets show the change
in CPU time sharply, and all runs show the change in waiting.
"""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from runner.analyse.standings import has_slow_first_run, held_to_answers
from runner.analyse.stats import SHORTEST_SECONDS, Ratio
from runner.model import DEFAULT_THRESHOLD, FAULTS, Row, Run, Sample
from runner.plan.schedule import Sampling
from runner.plan.tiers import MIN_ROUNDS

# A slowdown may show only in one run of several, so a pass takes this many runs of each version.
# Long runs are let off with a few, once those have taken some seconds.
LEAST_RUNS, LEAST_PAIRS, LONG_SECONDS = 12, 3, 4

Outcome = Literal[
    "slowdown",
    "undecided",  # its interval reaches both sides of the threshold
    "not compared",  # a side has no time
    "no slowdown",
    "speed-up",
    "no baseline time",  # the earlier version was over a budget, so nothing can have been lost
]
FAILING: tuple[Outcome, ...] = ("slowdown", "undecided", "not compared")

Pairs = list[tuple[Sample, Sample]]


@dataclass(frozen=True)
class Part:
    """A change, as a share of the earlier version's mean time."""

    change: float
    margin: float  # half its interval


@dataclass
class Change:
    row: Row
    old: Row
    outcome: Outcome
    ratio: Ratio | None = None  # of the mean times, now over then
    duets: int = 0  # that it rests on, besides its rounds


def changes(run: Run) -> list[Change]:
    """One for each row that has a baseline, whatever became of the two. The worst comes first."""
    workloads = {(workload.puzzle, workload.name): workload for workload in run.workloads}
    rows = [held_to_answers(row, workloads[row.puzzle, row.workload]) for row in run.rows]
    current = {(row.puzzle, row.workload, row.harness, row.contender): row for row in rows}
    olds = [row for row in rows if row.role == "baseline"]
    pairs = ((current.get((old.puzzle, old.workload, old.harness, old.of)), old) for old in olds)
    found = [judge(new, old, run.threshold) for new, old in pairs if new]
    return sorted(found, key=lambda change: -change.ratio.median if change.ratio else 0)


def judge(new: Row, old: Row, limit: float) -> Change:
    rounds, duets = _paired(new.samples, old.samples), _paired(new.duets, old.duets)
    if new.status != "ok" or old.status != "ok" or not rounds:
        excused = old.status in ("over-time", "over-memory")
        excused &= new.status not in (*FAULTS, "skipped", "missing")
        return Change(new, old, "no baseline time" if excused else "not compared")

    parts = _parts(rounds, duets)
    change, margin = sum(p.change for p in parts), math.hypot(*(p.margin for p in parts))
    is_sure = _is_enough(rounds) and _is_enough(duets or rounds)
    outcome: Outcome = "undecided"
    if change - margin > limit and (len(rounds) >= LEAST_PAIRS or change - margin > 1):
        outcome = "slowdown"
    elif change + margin < limit and is_sure:
        gains = change + margin < 0 and _is_gain(1 + change, limit)
        outcome = "speed-up" if gains and not has_slow_first_run(new) else "no slowdown"
    middle, low, high = (max(SHORTEST_SECONDS, 1 + change + d) for d in (0, -margin, margin))
    has_interval = margin < math.inf
    ratio = Ratio(middle, low, high, len(rounds)) if has_interval else Ratio(middle, None, None, 1)
    return Change(new, old, outcome, ratio, len(duets) * (len(parts) > 1))


def need(limit: float, new: Row, old: Row, can_duet: bool) -> Sampling | None:
    """What to sample next, until the outcome is clear: whichever part is less sure."""
    rounds, duets = _paired(new.samples, old.samples), _paired(new.duets, old.duets)
    change = judge(new, old, limit)
    is_gross = change.ratio and (change.ratio.low or 0) > 2
    if not is_gross and not _is_enough(rounds):
        return "round"
    if change.outcome == "slowdown":
        return None

    # On one core, a program that uses several would seem no faster than one that doesn't.
    can_duet &= all(0 < (s.cpu_seconds or 0) < 1.02 * s.seconds for pair in rounds for s in pair)
    if can_duet and not _is_enough(duets):
        return "duet"
    # What looks like a gain is sampled until it is shown, and not only until it is no loss.
    ratio = change.ratio
    may_gain = ratio and _is_gain(ratio.median, limit) and (ratio.high or 1) >= 1
    if change.outcome != "undecided" and not may_gain:
        return None
    first, *rest = _parts(rounds, duets)
    return "duet" if can_duet and any(first.margin > p.margin for p in rest) else "round"


def _is_gain(ratio: float, limit: float) -> bool:
    """A lenient threshold does not make a gain any smaller."""
    return ratio < 1 / (1 + min(limit, DEFAULT_THRESHOLD))


def _paired(new: Sequence[Sample], old: Sequence[Sample]) -> Pairs:
    then = {sample.round: sample for sample in old if sample.seconds >= SHORTEST_SECONDS}
    return [(sample, then[sample.round]) for sample in new if sample.round in then]


def _is_enough(pairs: Pairs) -> bool:
    runs, seconds = sum(s.iterations for s, _ in pairs), sum(s.seconds for s, _ in pairs)
    is_many = len(pairs) >= MIN_ROUNDS and runs >= LEAST_RUNS
    return is_many or (len(pairs) >= LEAST_PAIRS and seconds >= LONG_SECONDS)


def _waiting(sample: Sample) -> float:
    if sample.waiting_seconds is None:
        return sample.seconds - (sample.cpu_seconds or 0)
    return sample.waiting_seconds


def _time(sample: Sample) -> float:
    """Without what it spent queued behind other programs."""
    return max(SHORTEST_SECONDS, (sample.cpu_seconds or 0) + _waiting(sample))


def _parts(rounds: Pairs, duets: Pairs) -> list[Part]:
    """CPU time and then waiting; or, from the rounds alone, both in one.

    The two sides of a duet share caches, so duets are set aside if the rounds contradict them.
    """
    whole = _relative(rounds, _time)
    if len(duets) < 2:
        return [whole]
    then = statistics.fmean(_time(old) for _, old in rounds)
    share = statistics.fmean(old.cpu_seconds or 0 for _, old in rounds) / then
    cpu = _relative(duets, lambda sample: sample.seconds)
    known = [pair for pair in duets if all(each.waiting_seconds is not None for each in pair)]
    waits = [(_waiting(new) - _waiting(old)) / then for new, old in rounds + known]
    waiting = Part(statistics.fmean(waits), _margin(waits))
    parts = [Part(share * cpu.change, share * cpu.margin), waiting]
    gap = abs(whole.change - sum(part.change for part in parts))
    return parts if gap <= whole.margin + sum(part.margin for part in parts) else [whole]


def _relative(pairs: Pairs, value: Callable[[Sample], float]) -> Part:
    """The ratio of two means, less 1. Drift slows both sides of a pair alike, and cancels."""
    now, then = (statistics.fmean(map(value, side)) for side in zip(*pairs, strict=True))
    errors = [(value(new) - now / then * value(old)) / then for new, old in pairs]
    return Part(now / then - 1, _margin(errors))


def _margin(values: list[float]) -> float:
    """Student's interval at 99.8%, which leaves 95% after looking at it again with every sample."""
    if len(values) < 2:
        return math.inf
    return t_quantile(len(values) - 1) * statistics.stdev(values) / math.sqrt(len(values))


def t_quantile(freedom: int) -> float:
    """Of 0.999: from the tables, and then a fit to them that is good to 1%."""
    if freedom <= 5:
        return (318.3, 22.33, 10.21, 7.173, 5.893)[freedom - 1]
    return 3.09 + 8.2 / freedom + 26 / freedom**2
