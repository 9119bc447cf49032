"""The gate judges each row against its earlier version, which was raced beside it."""

import math
from dataclasses import dataclass

from runner.analyse import mean_change, trust
from runner.analyse.mean_change import Component, Pairs
from runner.analyse.stats import CONFIDENCE, SHORTEST_SECONDS, Ratio
from runner.measure.needs import Sampling
from runner.model import DEFAULT_THRESHOLD, MIN_ROUNDS, Role, Row, Run, Status, Word

# A slowdown may show only in one run of several, so a pass takes this many runs of each version
# wherever they fit the tier's time.
WANTED_RUNS = 30
# Whatever the time, it takes this many runs in rounds, and as many in duets if it has any. Long
# runs are let off with a few pairs, once those have taken some seconds.
LEAST_RUNS = 12
LEAST_PAIRS = 3
LONG_SECONDS = 4
# A change of this much, which doubles the time, needs no more rounds than it takes to show it.
GROSS = 1.0
ONE_CORE = 1.02  # the most CPU time over wall time that a program on one core seems to take


class Outcome(Word):
    SLOWDOWN = "slowdown"
    UNDECIDED = "undecided"  # its interval reaches both sides of the threshold
    NOT_TRUSTED = "not trusted"  # a side seems to skip its work in the runs that were timed
    NOT_COMPARED = "not compared"  # a side has no time
    NO_SLOWDOWN = "no slowdown"
    SPEED_UP = "speed-up"
    NO_BASELINE_TIME = "no baseline time"  # the old side was over a budget, so nothing is lost

    @property
    def passes(self) -> bool:
        return self in (Outcome.NO_SLOWDOWN, Outcome.SPEED_UP, Outcome.NO_BASELINE_TIME)


@dataclass
class Change:
    """A change is what the gate found of one row."""

    row: Row
    old: Row
    outcome: Outcome
    ratio: Ratio | None = None  # of the mean times, now over then
    seconds_now: float = 0.0  # the new version's mean time
    seconds_then: float = 0.0  # and the old one's
    duets: int = 0  # that it rests on, besides its rounds
    runs: int = 0  # of each version, whose whole time was seen

    @property
    def passed_on_few_runs(self) -> bool:
        return self.outcome.passes and 0 < self.runs < WANTED_RUNS

    @property
    def rarest_seen(self) -> int:
        """A slow run that comes once in this many, or more often, would hardly have been missed."""
        chance = 1 - math.pow(1 - CONFIDENCE, 1 / self.runs)
        return math.floor(1 / chance)

    @property
    def side_without_a_time(self) -> Row:
        """Gives the version that is the reason why the two were not compared."""
        now = self.row.result
        if not now.samples:
            return self.row
        if now.status == Status.OK or self.old.result.status.is_fault:
            return self.old
        return self.row


def changes(run: Run) -> list[Change]:
    """Gives one for each row that has a baseline, whatever became of it. The worst comes first."""
    workloads = {(workload.topic, workload.name): workload for workload in run.workloads}
    rows = [trust.held_to_answers(row, workloads[row.topic, row.workload]) for row in run.rows]
    by_name = {(row.topic, row.workload, row.harness, row.contender): row for row in rows}
    found = []
    for old in rows:
        new = by_name.get((old.topic, old.workload, old.harness, old.of))
        if old.role == Role.BASELINE and new:
            found.append(judge(new, old, run.threshold))
    return sorted(found, key=lambda change: -change.ratio.median if change.ratio else 0)


def not_gated(run: Run, found: list[Change]) -> list[Row]:
    """Gives the rows that have a time, but no earlier version anywhere in their topic."""
    gated = {(change.row.topic, change.row.contender) for change in found}
    timed = [row for row in run.rows if row.result.status == Status.OK]
    return [row for row in timed if (row.topic, row.contender) not in gated]


def judge(new: Row, old: Row, threshold: float) -> Change:
    rounds = mean_change.paired(new.result.samples, old.result.samples)
    duets = mean_change.paired(new.result.duets, old.result.duets)
    if new.result.status != Status.OK or old.result.status != Status.OK or not rounds:
        return Change(new, old, _outcome_without_times(new.result.status, old.result.status))

    total = mean_change.total(rounds, duets)
    ratio = _as_ratio(total, len(rounds))
    then = mean_change.old_mean(rounds)
    now = then * ratio.median
    if new.result.keeps_answers or trust.has_slow_first_run(new) or trust.has_slow_first_run(old):
        return Change(new, old, Outcome.NOT_TRUSTED, seconds_now=now, seconds_then=then)
    return Change(
        row=new,
        old=old,
        outcome=_outcome(total, rounds, duets, threshold),
        ratio=ratio,
        seconds_now=now,
        seconds_then=then,
        duets=len(duets),
        runs=_runs_in(rounds + mean_change.with_known_waiting(duets)),
    )


def next_sampling(
    new: Row, old: Row, threshold: float, *, can_duet: bool, has_time: bool
) -> Sampling | None:
    """Says what to sample next until the outcome is clear. `has_time` is of the tier's time."""
    rounds = mean_change.paired(new.result.samples, old.result.samples)
    duets = mean_change.paired(new.result.duets, old.result.duets)
    change = judge(new, old, threshold)
    if not _is_enough(rounds) and not _is_gross(change.ratio):
        return Sampling.ROUND
    if change.outcome == Outcome.SLOWDOWN or not change.ratio:
        return None

    can_duet = can_duet and _use_one_core(rounds)
    if can_duet and not _is_enough(duets):
        return Sampling.DUET
    if change.runs < WANTED_RUNS and has_time:
        duets_count_as_runs = mean_change.with_known_waiting(duets) == duets
        return Sampling.DUET if can_duet and duets_count_as_runs else Sampling.ROUND

    # What looks like a gain is sampled until it is shown, and not only until it is no loss.
    is_gain_shown = change.ratio.high is not None and change.ratio.high < 1
    may_gain = _is_gain(change.ratio.median, threshold) and not is_gain_shown
    if change.outcome != Outcome.UNDECIDED and not may_gain:
        return None
    if can_duet and mean_change.would_a_duet_help(rounds, duets):
        return Sampling.DUET
    return Sampling.ROUND


def _outcome_without_times(new: Status, old: Status) -> Outcome:
    was_over_budget = old in (Status.OVER_TIME, Status.OVER_MEMORY)
    is_no_worse = new in (Status.OK, Status.OVER_TIME, Status.OVER_MEMORY)
    if was_over_budget and is_no_worse:
        return Outcome.NO_BASELINE_TIME
    return Outcome.NOT_COMPARED


def _outcome(total: Component, rounds: Pairs, duets: Pairs, threshold: float) -> Outcome:
    low = total.change - total.margin
    high = total.change + total.margin
    if low > threshold and (len(rounds) >= LEAST_PAIRS or low > GROSS):
        return Outcome.SLOWDOWN
    has_enough_runs = _is_enough(rounds) and _is_enough(duets or rounds)
    if high >= threshold or not has_enough_runs:
        return Outcome.UNDECIDED
    if high < 0 and _is_gain(1 + total.change, threshold):
        return Outcome.SPEED_UP
    return Outcome.NO_SLOWDOWN


def _as_ratio(total: Component, rounds: int) -> Ratio:
    middle = max(SHORTEST_SECONDS, 1 + total.change)
    if total.margin == math.inf:
        return Ratio(middle, None, None, rounds)
    low = max(SHORTEST_SECONDS, middle - total.margin)
    return Ratio(middle, low, middle + total.margin, rounds)


def _is_gross(ratio: Ratio | None) -> bool:
    return ratio is not None and ratio.low is not None and ratio.low > 1 + GROSS


def _is_gain(ratio: float, threshold: float) -> bool:
    """A lenient threshold does not make a gain any smaller."""
    return ratio < 1 / (1 + min(threshold, DEFAULT_THRESHOLD))


def _use_one_core(rounds: Pairs) -> bool:
    """In a duet, a program that uses several cores would seem no faster than one that doesn't."""
    samples = [sample for pair in rounds for sample in pair]
    return all(0 < mean_change.cpu_time(each) < ONE_CORE * each.seconds for each in samples)


def _runs_in(pairs: Pairs) -> int:
    return sum(min(new.iterations, old.iterations) for new, old in pairs)


def _is_enough(pairs: Pairs) -> bool:
    if len(pairs) >= MIN_ROUNDS and _runs_in(pairs) >= LEAST_RUNS:
        return True
    seconds = sum(new.seconds for new, _ in pairs)
    return len(pairs) >= LEAST_PAIRS and seconds >= LONG_SECONDS
