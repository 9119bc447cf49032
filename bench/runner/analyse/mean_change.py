"""The gate decides by one figure: the change in mean time from one version to the next.

Without duets it comes straight from the rounds. With duets, a run's time is split into three parts,
and their changes are added:

- Ordinary CPU time comes from the duets, which show it most sharply.
- The further CPU time of slow runs comes from every run, so that no slow run goes uncounted.
- Waiting comes from every run too.
"""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from runner.analyse.stats import SHORTEST_SECONDS
from runner.model import Sample

ORDINARY = 1.5  # CPU time is ordinary up to this many times the earlier version's median

Pairs = list[tuple[Sample, Sample]]  # the new version's sample, and the old one's
Figures = list[tuple[float, float]]  # likewise


@dataclass(frozen=True)
class Component:
    """A component is part of a change, as a share of the earlier version's mean time."""

    change: float
    margin: float  # half its interval

    def __add__(self, other: "Component") -> "Component":
        """The margins add in full, since one slow run can move both parts."""
        return Component(self.change + other.change, self.margin + other.margin)

    def contradicts(self, other: "Component") -> bool:
        return abs(self.change - other.change) > self.margin + other.margin


@dataclass(frozen=True)
class _Split:
    cpu: Component  # the ordinary CPU time and that of slow runs, added
    waiting: Component
    is_contradicted: bool  # the rounds contradict the duets, and so gave the ordinary CPU time


def paired(new: Sequence[Sample], old: Sequence[Sample]) -> Pairs:
    then = {sample.round: sample for sample in old if sample.seconds >= SHORTEST_SECONDS}
    return [(sample, then[sample.round]) for sample in new if sample.round in then]


def with_known_waiting(duets: Pairs) -> Pairs:
    return [pair for pair in duets if all(each.waiting_seconds is not None for each in pair)]


def cpu_time(sample: Sample) -> float:
    return sample.cpu_seconds or 0


def old_mean(rounds: Pairs) -> float:
    return statistics.fmean(_time(old) for _, old in rounds)


def total(rounds: Pairs, duets: Pairs) -> Component:
    has_cpu_times = all(cpu_time(old) for _, old in rounds)
    if len(duets) < 2 or not has_cpu_times:
        return _relative(_figures(rounds, _time))
    split = _split(rounds, duets)
    change = split.cpu.change + split.waiting.change
    return Component(change, math.hypot(split.cpu.margin, split.waiting.margin))


def would_a_duet_help(rounds: Pairs, duets: Pairs) -> bool:
    """Tells whether the part that is least sure is one that another duet would sharpen."""
    split = _split(rounds, duets)
    return not split.is_contradicted and split.cpu.margin > split.waiting.margin


def _waiting(sample: Sample) -> float:
    if sample.waiting_seconds is None:
        return sample.seconds - cpu_time(sample)
    return sample.waiting_seconds


def _time(sample: Sample) -> float:
    """Leaves out what it spent queued behind other programs."""
    return max(SHORTEST_SECONDS, cpu_time(sample) + _waiting(sample))


def _split(rounds: Pairs, duets: Pairs) -> _Split:
    old_time = old_mean(rounds)
    usual = statistics.median(cpu_time(old) for _, old in rounds)
    ceiling = ORDINARY * usual
    # The two sides of a duet share caches, which slows both. So scale them to the rounds.
    scale = usual / statistics.median(old.seconds for _, old in duets)
    in_rounds = _figures(rounds, cpu_time)
    in_duets = _figures(duets, lambda sample: scale * sample.seconds)
    ordinary_share = statistics.fmean(min(old, ceiling) for _, old in in_rounds) / old_time

    def ordinary_part(figures: Figures) -> Component:
        part = _relative([(min(new, ceiling), min(old, ceiling)) for new, old in figures])
        return Component(ordinary_share * part.change, ordinary_share * part.margin)

    # Sharing caches can hurt one version more than the other. The rounds then decide.
    by_rounds = ordinary_part(in_rounds)
    by_duets = ordinary_part(in_duets)
    is_contradicted = by_duets.contradicts(by_rounds)
    ordinary = by_rounds if is_contradicted else by_duets

    excesses = [max(new, ceiling) - max(old, ceiling) for new, old in in_rounds + in_duets]
    waits = [_waiting(new) - _waiting(old) for new, old in rounds + with_known_waiting(duets)]
    return _Split(
        cpu=ordinary + _mean_part(excesses, old_time),
        waiting=_mean_part(waits, old_time),
        is_contradicted=is_contradicted,
    )


def _figures(pairs: Pairs, figure: Callable[[Sample], float]) -> Figures:
    return [(figure(new), figure(old)) for new, old in pairs]


def _mean_part(differences: list[float], old_time: float) -> Component:
    return Component(statistics.fmean(differences) / old_time, _margin(differences) / old_time)


def _relative(figures: Figures) -> Component:
    """Gives the ratio of two means, less 1. Drift slows both sides of a pair alike, and cancels."""
    old_mean = statistics.fmean(old for _, old in figures)
    ratio = statistics.fmean(new for new, _ in figures) / old_mean
    errors = [(new - ratio * old) / old_mean for new, old in figures]
    return Component(ratio - 1, _margin(errors))


def _margin(values: list[float]) -> float:
    """Uses Student's t at 99.8%, which leaves 95% after looking again with every sample."""
    count = len(values)
    if count < 2:
        return math.inf
    # statistics.stdev works in exact fractions, which is too slow to do after every sample.
    mean = statistics.fmean(values)
    variance = math.fsum((value - mean) ** 2 for value in values) / (count - 1)
    return t_quantile(count - 1) * math.sqrt(variance / count)


def t_quantile(freedom: int) -> float:
    """Gives the quantile of 0.999: from the tables, and then by a fit that is good to 1%."""
    if freedom <= 5:
        return (318.3, 22.33, 10.21, 7.173, 5.893)[freedom - 1]
    return 3.09 + 8.2 / freedom + 26 / freedom**2
