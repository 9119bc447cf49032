"""One shape of input at growing sizes, and the sizes at which the lead changes hands."""

from collections import defaultdict
from dataclasses import dataclass

from runner.analyse.standings import Standing


@dataclass(frozen=True)
class Crossover:
    leader: str
    overtaken: str
    after: int  # the last size at which `overtaken` was clearly ahead of `leader`
    by: int  # the first size at which `leader` is clearly ahead of it


@dataclass
class Sweep:
    steps: list[Standing]  # smallest first, each with a ranked row

    def crossovers(self) -> list[Crossover]:
        """Both ends must be decided. Two variants of one back end move no lead."""
        found = []
        since = 0  # where the last change of lead was seen
        for place, step in enumerate(self.steps):
            best = step.ranked[0]
            for earlier in reversed(self.steps[since:place]):
                led = earlier.ranked[0]
                if _decides(earlier, led.name, best.name) and _decides(step, best.name, led.name):
                    sizes = earlier.workload.size, step.workload.size
                    found.append(Crossover(best.name, led.name, *sizes))
                    since = place
                    break
        return found


def _decides(step: Standing, winner: str, loser: str) -> bool:
    a, b = step.named(winner), step.named(loser)
    return bool(a and b and a.row.backend != b.row.backend and b.over(a).verdict == "slower")


def sweeps(every: list[Standing]) -> list[Sweep]:
    groups: dict[tuple[str, str, str], dict[int, Standing]] = defaultdict(dict)
    for standing in every:
        workload = standing.workload
        if standing.ranked and workload.size and workload.work and not workload.is_for_outside:
            groups[workload.puzzle, workload.shape, standing.harness][workload.size] = standing
    return [
        Sweep([steps[size] for size in sorted(steps)])
        for steps in groups.values()
        if len(steps) > 1
    ]
