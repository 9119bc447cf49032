"""Solves each row once before the rounds, to check its answers and learn what it costs."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from runner.errors import Failure
from runner.measure.lanes import Lane, Track
from runner.model import UNIT, Sample
from runner.plan.contenders import GOLLY, OutsideProgram, Solver
from runner.plan.lineup import Entrant, with_threads
from runner.plan.workloads import Job
from runner.progress import duration

HEADLINE_SECONDS = 120  # every back end should show its answer to the puzzle itself
TELLING_SECONDS = 0.1  # a shorter solve is mostly fixed costs, and predicts nothing


@dataclass
class FirstLook:
    track: Track
    try_second_input: Callable[[OutsideProgram, Job], None]
    lanes: list[Lane] = field(default_factory=list)

    def take(self, entrants: list[Entrant]) -> None:
        jobs = [list(same) for _, same in itertools.groupby(entrants, lambda e: e.job.name)]
        for number, same_job in enumerate(jobs, start=1):
            stage = f"Checking answers {number}/{len(jobs)}"
            lanes = [self._look(entrant, stage) for entrant in same_job]
            for idle in _repeats_after_naming_threads(lanes):
                lanes.remove(idle)
                self.lanes.remove(idle)
                self.track.recorder.run.rows.remove(idle.row)
            copies = [_renamed(lane.entrant) for lane in lanes if lane.entrant.baseline]
            copies += (e.repeated("twin", "again", e.contender) for e in self._fastest(lanes))
            for copy in copies:
                self.track.recorder.run.rows.append(copy.row)
                self._look(copy, stage)

    def keep_as_samples(self) -> None:
        """For a run cut short: otherwise only the slowest rows, which run once, have a time."""
        for lane in self.lanes:
            if lane.row.status == "missing" and lane.first_look:
                lane.row.samples, lane.row.status = [lane.first_look], "ok"

    def _look(self, entrant: Entrant, stage: str) -> Lane:
        track, program = self.track, entrant.contender
        lane = Lane(entrant, track.timer_for(entrant))
        self.lanes.append(lane)
        if lane.row.status != "missing":
            return lane
        left = track.deadline - time.monotonic()
        outlook = f", up to {duration(left)} left" if left > 0 else ""
        track.progress.show(f"{stage}{outlook}: {entrant.name}")
        started, yours = time.monotonic(), isinstance(program, OutsideProgram) and program != GOLLY
        try:
            self._refuse_hopeless(lane)
            sample = self._solve(lane, yours)
            elapsed = time.monotonic() - started
            if yours and isinstance(program, OutsideProgram):
                self.try_second_input(program, entrant.job)
        except Failure as failure:
            track.fail(lane, failure)
            return lane
        finally:
            if yours:  # a slow outside program costs the others no rounds
                track.deadline += time.monotonic() - started
        lane.first_look = sample
        lane.iterations = math.ceil(track.tier.sample_seconds / sample.seconds)
        lane.round_seconds = elapsed + (lane.iterations - 1) * sample.seconds
        if sample.seconds > track.tier.check_counts_over:
            track.record(lane, sample)
        return lane

    def _solve(self, lane: Lane, yours: bool) -> Sample:
        timeout, over_time = self.track.timeout, self.track.tier.over_time
        if lane.entrant.job.workload.headline:
            return lane.timer.probe(lane.row, timeout if yours else HEADLINE_SECONDS)
        try:
            return lane.timer.probe(lane.row, min(over_time, timeout) if yours else over_time)
        except Failure as failure:
            if failure.status == "timed-out":
                raise Failure("over-time", failure.detail) from None
            raise

    def _refuse_hopeless(self, lane: Lane) -> None:
        """Spares the wait for a solve that the rest of its sweep has shown to be too slow."""
        workload, budget = lane.entrant.job.workload, self.track.tier.over_time
        if workload.headline:
            return
        for other in self.lanes:
            smaller = other.entrant.job.workload
            if _sweep(other) != _sweep(lane) or smaller.size > workload.size:
                continue
            at = f"{smaller.size:,} {UNIT[workload.puzzle]}s"
            if other.row.status in ("over-time", "timed-out"):
                raise Failure("over-time", f"not run: it was already too slow at {at}")
            # An outside program's time may be all start-up, which does not grow.
            ours = isinstance(lane.entrant.contender, Solver)
            telling = ours and other.solve_seconds > TELLING_SECONDS
            if telling and other.solve_seconds * workload.size / smaller.size > budget:
                took = f"{other.solve_seconds:.1f} s at {at}"
                raise Failure(
                    "over-time", f"not run: it took {took}, and the budget is {budget:g} s"
                )

    def _fastest(self, lanes: list[Lane]) -> list[Entrant]:
        """Each harness's best back end on a headline: its twin shows the noise floor."""
        able = [
            lane
            for lane in lanes
            if lane.entrant.job.workload.headline
            and lane.row.role == "backend"
            and lane.is_running
            and lane.solve_seconds <= self.track.tier.once_over
        ]
        by_harness = itertools.groupby(able, key=lambda lane: lane.row.harness)
        return [min(same, key=lambda lane: lane.solve_seconds).entrant for _, same in by_harness]


def _sweep(lane: Lane) -> tuple[object, ...]:
    workload = lane.entrant.job.workload
    return (workload.puzzle, workload.shape, lane.row.role, lane.entrant.contender)


def _renamed(entrant: Entrant) -> Entrant:
    assert entrant.baseline
    return entrant.repeated("baseline", "baseline", entrant.baseline.contender)


def _repeats_after_naming_threads(lanes: list[Lane]) -> list[Lane]:
    """Names rows by the threads really used, and gives those that then repeat another row."""
    kept: dict[tuple[str, str], Lane] = {}
    for lane in lanes:
        row, solver = lane.row, lane.entrant.contender
        if isinstance(solver, Solver) and solver.threads > 1:
            row.contender = (
                with_threads(solver.case, row.threads) if row.threads > 1 else solver.case
            )
        kept.setdefault((row.harness, row.contender), lane)
    return [lane for lane in lanes if lane not in kept.values()]
