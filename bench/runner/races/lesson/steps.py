"""A step leads from one layout to the next. Its counts predict how the time should change."""

import math
from dataclasses import dataclass

from runner.analyse.rankings import Ranking
from runner.analyse.stats import Verdict
from runner.analyse.timed import TimedRow
from runner.model import Backend, Role, Run

# Each costs roughly this many cycles. A program does not wait for a write that misses.
CYCLES = {"instructions": 0.35, "read_misses": 200, "branch_misses": 15}
AGREEMENT = 1.3  # a prediction within this factor of the measurement explains it
FAIR_SHARE = 0.05  # of the cycles


@dataclass(frozen=True)
class Step:
    before: TimedRow
    after: TimedRow
    backend: Backend  # what `after` says of itself

    @property
    def predicted(self) -> float | None:
        """Gives the time after over the time before, if both were counted."""
        before = sum(_cycles(self.before).values())
        after = sum(_cycles(self.after).values())
        return after / before if before and after else None

    @property
    def main_counts(self) -> list[str]:
        """Gives the counts that make up a fair share of the cycles on either side."""
        main = set()
        for cycles in _cycles(self.before), _cycles(self.after):
            total = sum(cycles.values())
            main |= {name for name in cycles if cycles[name] > FAIR_SHARE * total}
        return [name for name in CYCLES if name in main]

    @property
    def is_unexplained(self) -> bool:
        """Tells whether the prediction is far off or points the other way, beyond the noise."""
        ratio = self.after.over(self.before)
        predicted = self.predicted or math.inf
        if ratio.low is None or ratio.high is None or ratio.low <= predicted <= ratio.high:
            return False
        is_near = 1 / AGREEMENT <= predicted / ratio.median <= AGREEMENT
        has_direction = ratio.verdict in (Verdict.FASTER, Verdict.SLOWER)
        is_opposite = has_direction and (predicted < 1) != (ratio.median < 1)
        return is_opposite or not is_near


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


def _cycles(timed: TimedRow) -> dict[str, float]:
    counts = timed.row.result.counts
    if not counts:
        return {}
    return {name: getattr(counts, name) * cost for name, cost in CYCLES.items()}
