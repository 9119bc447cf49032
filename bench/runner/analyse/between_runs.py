"""Two runs can be compared wherever they have a workload in common."""

from runner.analyse.rankings import Ranking
from runner.analyse.stats import TIE_MARGIN

Shared = dict[str, Ranking]  # one workload, by the name of each run that has it


def shared_workloads(runs: dict[str, list[Ranking]]) -> list[Shared]:
    """Two workloads are the same only if their input and size are."""
    matched: dict[tuple[object, ...], Shared] = {}
    for name, rankings in runs.items():
        for ranking in rankings:
            workload = ranking.workload
            identity = (workload.topic, workload.name, workload.size, workload.input_sha256)
            matched.setdefault((*identity, ranking.harness), {})[name] = ranking
    return [shared for shared in matched.values() if len(shared) > 1]


def is_about_the_same(ratio: float) -> bool:
    return abs(ratio - 1) <= TIE_MARGIN


def first_of(shared: Shared) -> Ranking:
    return next(iter(shared.values()))


def ratios_to_first(shared: Shared, run_name: str) -> dict[str, float]:
    """Gives each solver's time in that run, over its time in the first. There is no interval."""
    ratios = {}
    for now in shared[run_name].solvers:
        if then := first_of(shared).named(now.name):
            ratios[now.name] = now.time.median / then.time.median
    return ratios
