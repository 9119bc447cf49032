"""One shape of input at growing sizes, and the sizes at which the lead changes hands."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import takewhile

from runner.analyse import stats
from runner.analyse.standings import Standing
from runner.report import text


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

    @property
    def title(self) -> str:
        first = self.steps[0]
        puzzle, harness = first.workload.puzzle, text.HARNESS_NAMES[first.harness]
        return f"{text.PUZZLE_NAMES[puzzle]}, {first.workload.shape}, {harness}"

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

    def story(self) -> list[str]:
        """Who leads where, a sentence for each change."""
        first, last = self.steps[0], self.steps[-1]
        unit = text.SIZE_UNITS[first.workload.puzzle]
        changes = [
            f"{c.leader} overtakes {c.overtaken} between {c.after:,} and {c.by:,} {unit}"
            + ("." if c.sure else " (too few rounds to be sure).")
            for c in self.crossovers()
        ]
        if changes:
            return changes
        span = f"from {first.workload.size:,} to {last.workload.size:,} {unit}"
        leader = last.ranked[0].row.backend
        clear = list(takewhile(lambda step: _leads_clearly(step, leader), reversed(self.steps)))
        if len(clear) == len(self.steps):
            return [f"{leader} is fastest at every size {span}."]
        leaders = list(dict.fromkeys(step.ranked[0].row.backend for step in self.steps))
        if len(leaders) == 1:
            opening = f"{leader} has the lowest time at every size {span}"
        else:
            opening = f"{text.listed(leaders)} trade the lead {span}"
        if clear:
            return [f"{opening}; {leader} is clearly ahead from {clear[-1].workload.size:,} on."]
        return [f"{opening}, with no clear lead at the largest."]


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
