"""One shape of input at growing sizes, and the sizes at which the lead changes hands."""

from collections import defaultdict
from collections.abc import Iterator

from runner.analyse.standings import Standing

Sweep = list[Standing]  # smallest first, each with a ranked row


def sweeps(every: list[Standing]) -> list[Sweep]:
    groups: dict[tuple[str, str, str], dict[int, Standing]] = defaultdict(dict)
    for standing in sorted(every, key=lambda standing: standing.workload.size):
        workload = standing.workload
        if standing.ranked and workload.size and workload.work and not workload.is_for_outside:
            groups[workload.puzzle, workload.shape, standing.harness][workload.size] = standing
    return [list(steps.values()) for steps in groups.values() if len(steps) > 1]


def crossovers(sweep: Sweep) -> Iterator[tuple[str, str, int, int]]:
    """The new leader and the old, the last size at which the old was clearly ahead, and the first
    at which the new is. Two variants of one back end move no lead."""
    since = 0  # where the last change of lead was seen
    for place, step in enumerate(sweep):
        for earlier in reversed(sweep[since:place]):
            new, old = step.ranked[0].name, earlier.ranked[0].name
            if _decides(earlier, old, new) and _decides(step, new, old):
                yield new, old, earlier.workload.size, step.workload.size
                since = place
                break


def _decides(step: Standing, winner: str, loser: str) -> bool:
    a, b = step.named(winner), step.named(loser)
    return bool(a and b and a.row.backend != b.row.backend and b.over(a).verdict == "slower")
