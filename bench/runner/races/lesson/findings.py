"""These verdicts are the lesson's own. Its section only puts them into words."""

import itertools
from dataclasses import dataclass

from runner.analyse.rankings import Ranking, main_ranking
from runner.analyse.timed import TimedRow
from runner.model import Role


@dataclass(frozen=True)
class Disagreement:
    """One layout beats another in process, and loses to it as a whole process."""

    workload: str
    winner_in_process: str
    loser_in_process: str


def disagreements(rankings: list[Ranking]) -> list[Disagreement]:
    found = []
    for in_process, whole in itertools.pairwise(rankings):
        if in_process.workload is not whole.workload:
            continue
        for a, b in itertools.combinations(in_process.ranked, 2):
            a_whole = whole.named(a.name)
            b_whole = whole.named(b.name)
            if a_whole and b_whole and _surely_beats(a, b) and _surely_beats(b_whole, a_whole):
                found.append(Disagreement(in_process.workload.name, a.name, b.name))
    return found


def _surely_beats(winner: TimedRow, loser: TimedRow) -> bool:
    """Without an interval, one disturbed sample would look like a disagreement."""
    return winner.beats(loser) and winner.over(loser).has_interval


@dataclass(frozen=True)
class Upset:
    """On this workload, other layouts are shown to beat all those that win the puzzle itself."""

    ranking: Ranking
    winners: list[TimedRow]
    usual_winner: str
    beaten: TimedRow | None  # the fastest of the usual winners here, if any has a time


def upsets(main: Ranking, rankings: list[Ranking]) -> list[Upset]:
    """Gives them by shape, and then by size."""
    usual = {leader.row.backend for leader in main.leaders}
    found = []
    for ranking in sorted(rankings, key=lambda each: (each.workload.shape, each.workload.size)):
        has_them = any(row.backend in usual for row in ranking.rows)
        if ranking.harness != main.harness or ranking.workload.is_for_outside or not has_them:
            continue
        usual_here = [timed for timed in ranking.ranked if timed.row.backend in usual]
        winners = []
        for leader in ranking.leaders:
            if all(leader.beats(timed) for timed in usual_here):
                winners.append(leader)
        if winners:
            beaten = usual_here[0] if usual_here else None
            found.append(Upset(ranking, winners, main.best.name, beaten))
    return found


def by_shape(rankings: list[Ranking]) -> list[Ranking]:
    """Gives the main ranking of each shape of a puzzle's input."""
    groups: dict[str, list[Ranking]] = {}
    for ranking in rankings:
        if not ranking.workload.is_for_outside:
            groups.setdefault(ranking.workload.shape, []).append(ranking)
    mains = [main_ranking(group) for group in groups.values()]
    return [main for main in mains if main]


def auto_on_one_thread(ranking: Ranking) -> TimedRow | None:
    for auto in ranking.with_role(Role.AUTO):
        if auto.row.threads <= 1:
            return auto
    return None


def choice_and_best(auto: TimedRow, ranking: Ranking) -> tuple[TimedRow, TimedRow] | None:
    """Gives the row of what `auto` chose, and the fastest back end on no more threads.

    So `auto` is not blamed for the noise in its own row.
    """
    layouts = [timed for timed in ranking.solvers if timed.row.role == Role.BACKEND]
    rivals = [timed for timed in layouts if timed.row.threads <= auto.row.threads]
    if not rivals:
        return None
    for rival in rivals:
        if rival.row.backend == auto.row.backend:
            return rival, rivals[0]
    return auto, rivals[0]
