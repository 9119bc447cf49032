"""One shape of input at growing sizes, and the sizes at which the lead changes hands."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import takewhile

from runner.analyse import stats
from runner.analyse.standings import Standing


@dataclass(frozen=True)
class Crossover:
    leader: str
    overtaken: str
    after: int  # the last size at which `overtaken` was fastest
    by: int  # the first size at which `leader` is clearly ahead of it
    sure: bool  # False if there were too few rounds for an interval


@dataclass
class Sweep:
    steps: list[Standing]  # smallest first, each with a ranked row

    def crossovers(self) -> list[Crossover]:
        """A tie or an undecided race moves no lead, and nor do two variants of one back end."""
        found = []
        leader, led_at = self.steps[0].ranked[0], self.steps[0].workload.size
        for step in self.steps[1:]:
            best, size = step.ranked[0], step.workload.size
            holder = next((e for e in step.ranked if e.row.backend == leader.row.backend), best)
            if holder is not best:
                ratio = holder.over(best)
                unsure = ratio.low is None and ratio.median > 1 + stats.TIE_MARGIN
                if ratio.verdict != "slower" and not unsure:
                    continue
                found.append(Crossover(best.name, holder.name, led_at, size, not unsure))
            leader, led_at = best, size
        return found

    def clear_lead(self) -> list[Standing]:
        """The largest sizes at which the last leader is clearly ahead, largest first."""
        leader = self.steps[-1].ranked[0].row.backend
        return list(takewhile(lambda step: _leads_clearly(step, leader), reversed(self.steps)))


def _leads_clearly(step: Standing, backend: str) -> bool:
    best = step.ranked[0]
    rivals = [entry for entry in step.ranked if entry.row.backend != backend]
    return best.row.backend == backend and all(best.over(r).verdict == "faster" for r in rivals[:1])


def sweeps(every: list[Standing]) -> list[Sweep]:
    groups: dict[tuple[str, str, str], dict[int, Standing]] = defaultdict(dict)
    for standing in every:
        workload = standing.workload
        if standing.ranked and workload.size and workload.work:
            groups[workload.puzzle, workload.shape, standing.harness][workload.size] = standing
    return [
        Sweep([steps[size] for size in sorted(steps)])
        for steps in groups.values()
        if len(steps) > 1
    ]
