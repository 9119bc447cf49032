"""Times the rows in rounds: first all alike, then only those whose verdict is still open."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from runner.errors import Failure
from runner.measure import children, harness
from runner.measure.lanes import Lane, Track
from runner.model import Row, Sample, Workload
from runner.plan import schedule
from runner.plan.schedule import Doubt
from runner.plan.tiers import MIN_DUETS, MIN_ROUNDS
from runner.progress import duration

WARM_UP_UNDER_SECONDS = 0.01  # a longer solve warms itself
DUET_SECONDS = 0.12  # long enough for the scheduler to alternate the two many times
FEATURED_SHARE = 6  # of the time for open verdicts, against 1 for a step of a sweep
SUSPECT_ROUNDS = 10  # a suspect row gets this many whatever the time


@dataclass(eq=False)
class Heat:
    """The rows of one workload under one harness. Their samples pair up by round."""

    name: str
    lanes: list[Lane]
    next_round: int = 0
    spent: float = 0.0  # on open verdicts

    @property
    def workload(self) -> Workload:
        return self.lanes[0].entrant.job.workload


@dataclass
class Rounds:
    track: Track
    lanes: list[Lane]
    heats: list[Heat] = field(init=False)

    def __post_init__(self) -> None:
        by_name: dict[str, list[Lane]] = {}
        for lane in (lane for lane in self.lanes if lane.is_running):
            by_name.setdefault(f"{lane.entrant.job.name}/{lane.row.harness}", []).append(lane)
        self.heats = [Heat(name, lanes) for name, lanes in by_name.items()]

    def first(self, settled: Callable[[Row], bool]) -> None:
        """Each round visits every workload, so that a noisy minute is shared among all of them.

        `settled` tells a row whose first look has already failed the gate.
        """
        counts = self._first_counts(settled)
        last = max(counts.values(), default=0)
        for number, heat in itertools.product(range(last), self.heats):
            due = [x for x in heat.lanes if len(x.row.samples) <= number < counts.get(x, 0)]
            waiting = (lane for lane in counts if lane.is_running)
            left = sum(max(0, counts[x] - len(x.row.samples)) * x.round_seconds for x in waiting)
            self._round(heat, due, f"Round {number + 1}/{last}, about {duration(left)} left")
        for lane in self.lanes:
            if lane.first_look and lane.row.status == "missing":
                self.track.record(lane, lane.first_look)
        for heat in self.heats:
            heat.next_round = max(1, heat.next_round)

        paired = [lane for lane in self.lanes if _can_duet(lane) and not settled(lane.row)]
        for _, lane in itertools.product(range(self.track.tier.exact_rounds or MIN_DUETS), paired):
            self._duet(lane)

    def until_ordered(self, open_rows: Callable[[Workload, list[Row]], list[Row]]) -> None:
        """Shares the time that is left among the heats whose order is still open."""
        tier, heats = self.track.tier, list(self.heats)
        while heats and not tier.exact_rounds:
            heat = min(
                heats, key=lambda h: h.spent / (FEATURED_SHARE if h.workload.is_featured else 1)
            )
            wanted = open_rows(heat.workload, [lane.row for lane in heat.lanes])
            least = tier.headline_rounds if heat.workload.is_featured else 0
            due = [
                lane
                for lane in heat.lanes
                if lane.is_running
                and MIN_ROUNDS <= len(lane.row.samples) < tier.most_rounds
                and (lane.row in wanted or _is_ranked(lane) and len(lane.row.samples) < least)
            ]
            if len(due) < 2 or _cost(due) > self.track.seconds_left:
                heats.remove(heat)
                continue
            heat.spent += _cost(due)
            self._round(heat, due, f"Deciding, up to {duration(self.track.seconds_left)} left")

    def until_judged(self, doubts: Callable[[], list[Doubt]]) -> None:
        """Gives more to the rows that the gate can neither pass nor fail yet."""
        tier, progressed = self.track.tier, True
        places = {id(lane.row): (heat, lane) for heat in self.heats for lane in heat.lanes}
        while progressed and not tier.exact_rounds:
            progressed = False
            for doubt in doubts():
                heat, lane = places[id(doubt.row)]
                pair = lane.with_baseline
                done = len(lane.row.duets if doubt.needs_duets else lane.row.samples)
                in_time = done < tier.most_rounds and _cost(pair) < self.track.seconds_left
                if len(pair) == 2 and (in_time or doubt.suspect and done < SUSPECT_ROUNDS):
                    progressed = True
                    if doubt.needs_duets:
                        self._duet(lane)
                    else:
                        self._round(heat, pair, "Against the baseline")

    def _first_counts(self, settled: Callable[[Row], bool]) -> dict[Lane, int]:
        tier, claims, reserved = self.track.tier, {}, 0.0
        for lane in (x for x in self.lanes if x.is_running and x.row.role != "baseline"):
            pair, once = lane.with_baseline, lane.solve_seconds > tier.once_over
            if settled(lane.row) or once and (len(pair) == 1 or _can_duet(lane)):
                continue
            least = MIN_ROUNDS if lane.entrant.is_yours or len(pair) == 2 else 1
            if _can_duet(lane):  # then its rounds need only show how much it waits
                least = MIN_DUETS
                reserved += MIN_ROUNDS * max(_cost(pair), 2 * DUET_SECONDS)
            elif lane.entrant.is_your_program:
                reserved -= MIN_ROUNDS * _cost(pair)  # _sample moves the deadline as it goes
            claims[lane] = schedule.Claim(_cost(pair), len(lane.row.samples), least, _weight(lane))
        counts = schedule.first_rounds(list(claims.values()), self.track.seconds_left - reserved)
        return {
            each: tier.exact_rounds or count
            for lane, count in zip(claims, counts, strict=True)
            for each in lane.with_baseline
        }

    def _round(self, heat: Heat, due: list[Lane], stage: str) -> None:
        seed = f"{self.track.recorder.run.seed}/{heat.name}"
        for place in schedule.balanced_order(len(due), heat.next_round, seed):
            if due[place].is_running:
                self.track.progress.show(f"{stage}: {due[place].entrant.name}")
                self._sample(due[place], heat.next_round)
        heat.next_round += 1

    def _sample(self, lane: Lane, number: int) -> None:
        track, started = self.track, time.monotonic()
        track.warm(lane.row.peak_bytes or 0, lane.row.pages)
        iterations = math.ceil(track.tier.sample_seconds / lane.solve_seconds)
        timeout = track.timeout + 10 * lane.round_seconds
        try:
            sample = harness.sample(lane.timer, iterations, _needs_warm_up(lane), timeout)
        except Failure as failure:
            self._fail(lane, failure, f"round {number + 1}")
            return
        sample.round = number
        if lane.first_look and not lane.row.samples and sample.page_faults is None:
            sample.page_faults = lane.first_look.page_faults  # hyperfine counts none
        if lane.row.has_workers:  # nor their time
            sample.cpu_seconds = None if lane.row.samples else _first_cpu(lane)
        elapsed = time.monotonic() - started
        lane.round_seconds += (elapsed - lane.round_seconds) / (len(lane.row.samples) + 1)
        if lane.entrant.is_your_program:
            track.deadline += elapsed if len(lane.row.samples) < MIN_ROUNDS else 0
        track.record(lane, sample)

    def _duet(self, lane: Lane) -> None:
        """Runs a row and its baseline at once on one core, so that both meet the same noise."""
        track, number = self.track, len(lane.row.duets)
        pair = lane.with_baseline[:: -1 if number % 2 else 1]
        if len(pair) < 2:
            return
        track.progress.show(f"Duet {number + 1}: {lane.entrant.name}")
        track.warm(sum(each.row.peak_bytes or 0 for each in pair), lane.row.pages)
        iterations = math.ceil(DUET_SECONDS / max(each.solve_seconds for each in pair))
        calls = [each.timer.call(iterations, _needs_warm_up(lane)) for each in pair]
        timeout = 2 * track.timeout + 10 * _cost(pair)
        with children.on_one_core():
            finished = children.run_together(calls, timeout)
        for each, done in zip(pair, finished, strict=True):
            try:
                sample = each.timer.read(done, timeout)
                each.row.duets.append(Sample(number, sample.cpu_seconds or 0, iterations))
            except Failure as failure:
                self._fail(each, failure, f"duet {number + 1}, beside its other version")
        track.recorder.checkpoint()

    def _fail(self, lane: Lane, failure: Failure, when: str) -> None:
        self.track.fail(
            lane, Failure(failure.status, f"in {when}: {failure.detail}", failure.answers)
        )


def _cost(lanes: Iterable[Lane]) -> float:
    return sum(lane.round_seconds for lane in lanes)


def _is_ranked(lane: Lane) -> bool:
    return lane.row.role in ("backend", "outside") and lane.row.pages == "auto"


def _weight(lane: Lane) -> float:
    """Layouts in process come first, then their whole processes, then rows shown for reference."""
    if not _is_ranked(lane):
        return 8
    return 1 if lane.row.harness == "in-process" else 1.4


def _needs_warm_up(lane: Lane) -> bool:
    return lane.solve_seconds < WARM_UP_UNDER_SECONDS


def _first_cpu(lane: Lane) -> float | None:
    return lane.first_look.cpu_seconds if lane.first_look else None


def _can_duet(lane: Lane) -> bool:
    """One core would hide what threads gain, and CPU time misses workers that nobody waits for."""
    pair = lane.with_baseline
    plain = all(each.row.threads == 1 and not each.row.has_workers for each in pair)
    return children.CAN_PIN and len(pair) == 2 and plain
