"""A sweep is one shape of input at growing sizes. The lead may change hands along it."""

from collections import defaultdict
from dataclasses import dataclass

from runner.analyse.rankings import Ranking
from runner.analyse.stats import Verdict

Sweep = list[Ranking]  # smallest first, each with a ranked row


@dataclass(frozen=True)
class Crossover:
    new_leader: str
    old_leader: str
    after: int  # the last size at which the old one was clearly ahead
    by: int  # the first size at which the new one is


def sweeps_in(rankings: list[Ranking]) -> list[Sweep]:
    by_size: dict[tuple[str, str, str], dict[int, Ranking]] = defaultdict(dict)
    for ranking in sorted(rankings, key=lambda ranking: ranking.workload.size):
        workload = ranking.workload
        if ranking.ranked and workload.size and workload.work and not workload.is_for_outside:
            by_size[workload.topic, workload.shape, ranking.harness][workload.size] = ranking
    return [list(sizes.values()) for sizes in by_size.values() if len(sizes) > 1]


def crossovers(sweep: Sweep) -> list[Crossover]:
    found = []
    since = 0  # where the last change of lead was seen
    for place, later in enumerate(sweep):
        for earlier in reversed(sweep[since:place]):
            new = later.best.name
            old = earlier.best.name
            if _clearly_beats(earlier, old, new) and _clearly_beats(later, new, old):
                found.append(Crossover(new, old, earlier.workload.size, later.workload.size))
                since = place
                break
    return found


def _clearly_beats(ranking: Ranking, winner_name: str, loser_name: str) -> bool:
    winner = ranking.named(winner_name)
    loser = ranking.named(loser_name)
    if not winner or not loser:
        return False
    if winner.row.backend == loser.row.backend:  # two variants of one back end move no lead
        return False
    return loser.over(winner).verdict == Verdict.SLOWER
