"""A ranking says who is ranked against whom. Every table, plot and sentence follows its order."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from runner.analyse import trust
from runner.analyse.stats import Ratio
from runner.analyse.timed import Relation, TimedRow
from runner.model import Harness, Role, Row, Run, Status, Topic, Workload

FOR_COMPARISON = (Role.AUTO, Role.LIMIT, Role.CONTROL)


class Ranking:
    """A ranking holds the rows of one workload under one harness."""

    def __init__(self, topic: Topic, workload: Workload, harness: Harness, rows: list[Row]) -> None:
        self.topic = topic
        self.workload = workload
        self.harness = harness
        self.timed: list[TimedRow] = []  # fastest first
        self.untimed: list[Row] = []
        for row in rows:
            timed = TimedRow(row)
            if row.result.status == Status.OK and timed.seconds:
                self.timed.append(timed)
            else:
                self.untimed.append(row)
        self.timed.sort(key=lambda timed: timed.time.median)

    @property
    def rows(self) -> list[Row]:
        return [timed.row for timed in self.timed] + self.untimed

    def with_role(self, *roles: Role) -> list[TimedRow]:
        return [timed for timed in self.timed if timed.row.role in roles]

    def named(self, contender: str) -> TimedRow | None:
        for timed in self.timed:
            if timed.name == contender:
                return timed
        return None

    @cached_property
    def solvers(self) -> list[TimedRow]:
        """These are the rows that do the real work, on any number of threads."""
        roles = [Role.BACKEND]
        if self.harness == Harness.WHOLE_PROCESS:
            roles.append(Role.OUTSIDE)  # it pays for starting up, so it meets only others that do
        return [timed for timed in self.with_role(*roles) if not trust.remembers_answers(timed.row)]

    @cached_property
    def ranked(self) -> list[TimedRow]:
        """These are the solvers on one thread. The best comes first, and the rest go by time.

        The best is beaten by the fewest. The lowest time can still lose in the rounds it shared.
        """
        rivals = [timed for timed in self.solvers if timed.row.threads <= 1]
        if not rivals:
            return []
        best = min(rivals, key=lambda timed: _times_beaten(timed, rivals))
        return [best] + [timed for timed in rivals if timed is not best]

    @property
    def best(self) -> TimedRow:
        return self.ranked[0]

    @property
    def threaded(self) -> list[TimedRow]:
        return [timed for timed in self.solvers if timed.row.threads > 1]

    @cached_property
    def ranks(self) -> dict[TimedRow, int]:
        """A row's rank is one more than the number of rows shown to be faster."""
        ranks: dict[TimedRow, int] = {}
        for timed in self.ranked:
            rank = 1 + _times_beaten(timed, self.ranked)
            # Too few rounds show little, which must not lift a row above one that is faster.
            is_lifted = any(rank < earlier for earlier in ranks.values())
            if timed.time.has_interval or not is_lifted:
                ranks[timed] = rank
        return ranks

    @property
    def leaders(self) -> list[TimedRow]:
        return [timed for timed, rank in self.ranks.items() if rank == 1]

    def is_rank_open(self, timed: TimedRow) -> bool:
        """Tells whether more rounds could change a row's rank."""
        return any(timed.relation_to(other) is Relation.UNDECIDED for other in self.ranked)

    @property
    def without_a_time(self) -> list[Row]:
        """These rows should have a time and don't. One that this machine can't run is not here."""
        rows = []
        for row in self.untimed:
            status = row.result.status
            is_expected = status != Status.SKIPPED and row.role != Role.BASELINE
            if is_expected or status.is_fault:
                rows.append(row)
        return rows

    def against_best(self, timed: TimedRow) -> Ratio | None:
        return timed.over(self.best) if self._has_ratios(timed) else None

    def speed_up(self, timed: TimedRow) -> Ratio | None:
        """Gives a row's gain over the slowest ranked row."""
        return self.ranked[-1].over(timed) if self._has_ratios(timed) else None

    def _has_ratios(self, timed: TimedRow) -> bool:
        """A ratio means something only for a row that does the same work as the ranked ones."""
        is_comparable = timed in self.solvers or timed.row.role in FOR_COMPARISON
        return is_comparable and bool(self.ranked)

    def per_unit(self, timed: TimedRow, value: float | None) -> float | None:
        """Divides a row's figure by the workload's work, of which the parser does none."""
        if value is None or timed.row.role == Role.PARSER or not self.workload.work:
            return None
        return value / self.workload.work

    def pareto_front(self) -> list[TimedRow]:
        """Finds the ranked rows that no other beats in both time and memory, fastest first."""
        peaks = {timed: timed.peak_bytes for timed in self.ranked if timed.peak_bytes}
        front: list[TimedRow] = []
        for timed, peak in peaks.items():
            no_larger = [other for other in peaks if peaks[other] <= peak]
            is_beaten = any(other.beats(timed) for other in no_larger)
            is_matched = any(other.is_level_with(timed) for other in no_larger if other in front)
            if not is_beaten and not is_matched:
                front.append(timed)
        return front


def _times_beaten(timed: TimedRow, rivals: list[TimedRow]) -> int:
    return sum(rival.beats(timed) for rival in rivals)


def rankings_of(run: Run) -> list[Ranking]:
    """Gives them in the run's order of workloads, each in process first."""
    groups: dict[tuple[str, str, Harness], list[Row]] = defaultdict(list)
    for row in run.rows:
        groups[row.topic, row.workload, row.harness].append(row)

    rankings = []
    for workload, harness in itertools.product(run.workloads, Harness):
        group = groups[workload.topic, workload.name, harness]
        if group:
            rows = [trust.held_to_answers(row, workload) for row in group]
            rankings.append(Ranking(run.topic(workload.topic), workload, harness, rows))
    return rankings


def topics_in(rankings: Iterable[Ranking]) -> list[Topic]:
    return sorted({ranking.topic for ranking in rankings}, key=lambda topic: topic.name)


def main_ranking(rankings: Iterable[Ranking]) -> Ranking | None:
    """Chooses the one that says most: the real size if it was run, or else the largest race."""

    def merit(ranking: Ranking) -> tuple[int, ...]:
        return (
            not ranking.workload.is_for_outside,
            ranking.workload.is_featured,
            len(ranking.ranked) > 1,
            ranking.harness == Harness.IN_PROCESS,
            ranking.workload.size,
        )

    candidates = [ranking for ranking in rankings if ranking.ranked]
    return max(candidates, key=merit, default=None)


def headlines(rankings: list[Ranking]) -> list[Ranking]:
    """Gives the main ranking of each topic that has any ranked row."""
    found = []
    for topic in topics_in(rankings):
        if main := main_ranking(ranking for ranking in rankings if ranking.topic == topic):
            found.append(main)
    return found
