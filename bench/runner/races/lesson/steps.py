"""A step leads from one layout to the next. The time of each is split in two, to show the cause.

Where a puzzle outgrows the caches, the same layout at a size that fits shows what is work, and the
rest is waiting. Otherwise the time is the number of instructions, times the time that each takes.
"""

import math
from dataclasses import dataclass
from enum import Enum, auto

from runner.analyse.rankings import Ranking
from runner.analyse.timed import Relation, TimedRow
from runner.model import Backend, Harness, Role, Run

DOMINANT = 2  # a part that changes this many times as much as the other is called the cause


class Cause(Enum):
    WORK = auto()
    WAITING = auto()
    INSTRUCTIONS = auto()
    TIME_AN_INSTRUCTION = auto()
    BOTH = auto()


@dataclass(frozen=True)
class WorkAndWaiting:
    """These are the seconds for each unit of work. They add up to a layout's time."""

    work: float
    waiting: float

    def cause_of_change_to(self, after: "WorkAndWaiting") -> Cause:
        in_work = after.work - self.work
        in_waiting = after.waiting - self.waiting
        return _main_part(Cause.WORK, in_work, Cause.WAITING, in_waiting)


@dataclass(frozen=True)
class Instructions:
    """These two multiply to a layout's time for each unit of work."""

    count: float
    seconds_each: float

    def cause_of_change_to(self, after: "Instructions") -> Cause:
        in_count = math.log(after.count / self.count)
        in_time = math.log(after.seconds_each / self.seconds_each)
        return _main_part(Cause.INSTRUCTIONS, in_count, Cause.TIME_AN_INSTRUCTION, in_time)


@dataclass(frozen=True)
class Step:
    before: TimedRow
    after: TimedRow
    backend: Backend  # what `after` says of itself

    def is_shown_by(self, ratio_of_medians: float) -> bool:
        """A change has a cause only if it is itself shown, and the two medians agree with it."""
        relation = self.after.relation_to(self.before)
        return relation is (Relation.FASTER if ratio_of_medians < 1 else Relation.SLOWER)


@dataclass(frozen=True)
class Explained:
    """This is a step with both its times split, in one of the two ways."""

    before: WorkAndWaiting | Instructions
    after: WorkAndWaiting | Instructions
    cause: Cause | None  # None unless the step is shown to be a gain or a loss


def explain(step: Step, ranking: Ranking, in_cache: Ranking | None) -> Explained | None:
    is_shown = step.is_shown_by(step.after.time.median / step.before.time.median)
    if in_cache:
        before = work_and_waiting(step.before, ranking, in_cache)
        after = work_and_waiting(step.after, ranking, in_cache)
        if before and after:
            return Explained(before, after, before.cause_of_change_to(after) if is_shown else None)
    counted = instructions(step.before, ranking)
    recounted = instructions(step.after, ranking)
    if counted and recounted:
        cause = counted.cause_of_change_to(recounted) if is_shown else None
        return Explained(counted, recounted, cause)
    return None


def in_cache_for(ranking: Ranking, rankings: list[Ranking]) -> Ranking | None:
    """Finds the same puzzle at a smaller size that fits in cache."""
    for other in rankings:
        is_smaller = other.workload.fits_in_cache and other.workload.size < ranking.workload.size
        if is_smaller and other.harness == Harness.IN_PROCESS:
            return other
    return None


def work_and_waiting(timed: TimedRow, ranking: Ranking, in_cache: Ranking) -> WorkAndWaiting | None:
    small = in_cache.named(timed.name)
    total = ranking.per_unit(timed, timed.time.median)
    work = in_cache.per_unit(small, small.time.median) if small else None
    if not total or not work:
        return None
    work = min(work, total)
    return WorkAndWaiting(work, total - work)


def instructions(timed: TimedRow, ranking: Ranking) -> Instructions | None:
    result = timed.row.result
    count = result.counts.instructions if result.counts else result.stepped_instructions
    seconds = ranking.per_unit(timed, timed.time.median)
    if not count or not seconds:
        return None
    return Instructions(count, seconds / count)


def _main_part(first: Cause, in_first: float, second: Cause, in_second: float) -> Cause:
    """Each figure is how much that part changed. One may undo some of the other."""
    if abs(in_first) > DOMINANT * abs(in_second):
        return first
    if abs(in_second) > DOMINANT * abs(in_first):
        return second
    return Cause.BOTH


def steps_in(ranking: Ranking, run: Run) -> list[Step]:
    """Gives each step after the one that it builds on."""
    backends = {each.name: each for each in run.backends if each.topic == ranking.topic.name}
    layouts = {}
    for timed in ranking.ranked:
        if timed.name in backends and timed.row.role == Role.BACKEND:
            layouts[timed.name] = timed

    def depth(name: str) -> float:
        return len(_ancestors(name, backends)) or math.inf

    steps = []
    for name in sorted(layouts, key=depth):
        if before := _layout_before(name, layouts, backends):
            steps.append(Step(before, layouts[name], backends[name]))
    return steps


def _layout_before(
    name: str, layouts: dict[str, TimedRow], backends: dict[str, Backend]
) -> TimedRow | None:
    """A back end meets the nearest of those that it builds on.

    If there is none, and nothing builds on it, it meets the built-in one that is nearest in memory.
    """
    for ancestor in _ancestors(name, backends):
        if ancestor in layouts:
            return layouts[ancestor]
    if any(backend.builds_on == name for backend in backends.values()):
        return None
    built_in = [layouts[other] for other in layouts if other != name and not backends[other].plugin]
    return min(built_in, key=lambda other: _distance(layouts[name], other), default=None)


def _ancestors(name: str, backends: dict[str, Backend]) -> list[str]:
    """Gives those that it builds on, nearest first. A plug-in may claim a circle, which ends it."""
    ancestors: list[str] = []
    parent = backends[name].builds_on
    while parent in backends and parent != name and parent not in ancestors:
        ancestors.append(parent)
        parent = backends[parent].builds_on
    return ancestors


def _distance(a: TimedRow, b: TimedRow) -> float:
    return abs(math.log((a.peak_bytes or 1) / (b.peak_bytes or 1)))
