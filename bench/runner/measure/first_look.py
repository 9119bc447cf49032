"""Solves each row once before the rounds, to check its answers and learn what it costs."""

from __future__ import annotations

import itertools
import time
from dataclasses import dataclass, field
from pathlib import Path

from runner.errors import Failure
from runner.measure import vet
from runner.measure.lanes import Lane, Track
from runner.model import UNIT, Puzzle, Sample, Workload
from runner.plan.contenders import Solver
from runner.plan.lineup import Entrant, with_threads
from runner.progress import duration

HEADLINE_SECONDS = 120  # every back end should show its answer to the puzzle itself
TELLING_SECONDS = 0.1  # a shorter solve is mostly fixed costs, and predicts nothing
ONE_HARNESS_OVER, GATED_ONE_HARNESS_OVER = 1.6, 0.5  # with a baseline, a row costs much more
BYTES_A_TURN = 5  # to warm for a first look, when a row's own need is not known yet


@dataclass
class FirstLook:
    track: Track
    lanes: list[Lane] = field(default_factory=list)

    def take(self, entrants: list[Entrant]) -> None:
        jobs = [list(same) for _, same in itertools.groupby(entrants, lambda e: e.job.name)]
        for number, same_job in enumerate(jobs, start=1):
            stage, lanes = f"Checking answers {number}/{len(jobs)}", list[Lane]()
            for entrant in same_job:
                if self._repeats_a_slow_row(entrant, lanes):
                    self._drop(entrant)
                    continue
                # The baseline goes first, because its time sets the other's limit.
                baseline = self._look(entrant.baseline, stage) if entrant.baseline else None
                lanes.append(self._look(entrant, stage, baseline))
                if _repeats_after_naming_threads(lanes):
                    self._drop(lanes.pop().entrant)
            for twin in (e.repeated("twin", "again", e.contender) for e in self._fastest(lanes)):
                self.track.recorder.run.rows.append(twin.row)
                self._look(twin, stage)

    def vet(self, inputs: dict[Puzzle, Path], scratch: Path) -> None:
        found: dict[tuple[Puzzle, str], vet.Habits] = {}
        for lane in self.lanes:
            row, solver = lane.row, lane.entrant.contender
            if row.role == "backend" and row.harness == "in-process" and lane.is_running:
                assert isinstance(solver, Solver)
                if (key := (row.puzzle, row.backend)) not in found:
                    found[key] = vet.habits(solver, row.puzzle, inputs[row.puzzle], scratch)
                row.keeps_answers, row.own_memory = found[key].keeps_answers, found[key].own_memory

    def _repeats_a_slow_row(self, entrant: Entrant, lanes: list[Lane]) -> bool:
        """Starting a process adds nothing to a slow solve, so one harness is enough for it."""
        row = entrant.row
        tier = self.track.tier
        slow = GATED_ONE_HARNESS_OVER if entrant.baseline else min(ONE_HARNESS_OVER, tier.once_over)
        for lane in lanes:
            same = (lane.row.role, lane.entrant.contender) == (row.role, entrant.contender)
            # Nor is the page size what a baseline is asked about.
            paged = entrant.baseline and row.pages != "auto" and lane.row.backend == row.backend
            too_slow = lane.solve_seconds > slow or lane.row.status in ("over-time", "timed-out")
            if (same or paged) and too_slow:
                return True
        return False

    def _drop(self, entrant: Entrant) -> None:
        run, gone = self.track.recorder.run, {id(e.row) for e in (entrant, entrant.baseline) if e}
        run.rows = [row for row in run.rows if id(row) not in gone]
        self.lanes = [lane for lane in self.lanes if id(lane.row) not in gone]

    def keep_as_samples(self) -> None:
        """For a run cut short: otherwise only the slowest rows, which run once, have a time."""
        for lane in self.lanes:
            if lane.row.status == "missing" and lane.first_look:
                lane.row.samples, lane.row.status = [lane.first_look], "ok"

    def _look(self, entrant: Entrant, stage: str, baseline: Lane | None = None) -> Lane:
        track, workload = self.track, entrant.job.workload
        lane = Lane(entrant, track.timer_for(entrant), baseline=baseline)
        self.lanes.append(lane)
        if lane.row.status != "missing":
            return lane
        outlook = f", up to {duration(track.seconds_left)} left" if track.seconds_left > 0 else ""
        track.progress.show(f"{stage}{outlook}: {entrant.name}")
        started, outside = time.monotonic(), entrant.is_your_program
        try:
            if not (baseline and baseline.is_running):
                self._refuse_hopeless(lane)
            if workload.puzzle == "day15" and lane.row.role != "parser":
                track.warm(workload.size * BYTES_A_TURN, lane.row.pages)
            sample = self._solve(lane, outside)
        except Failure as failure:
            track.fail(lane, failure)
            return lane
        finally:
            if outside:  # a slow outside program costs the others no rounds
                track.deadline += time.monotonic() - started
        lane.first_look = sample
        # An outside program's first look may take several runs.
        elapsed = sample.seconds if outside else time.monotonic() - started
        lane.round_seconds = elapsed + max(0, track.tier.sample_seconds - sample.seconds)
        if sample.seconds > track.tier.check_counts_over:
            track.record(lane, sample)
        return lane

    def _solve(self, lane: Lane, outside: bool) -> Sample:
        workload = lane.entrant.job.workload
        timeout, budget = self.track.timeout, self._budget(workload)
        if workload.headline or workload.is_for_outside:
            return lane.timer.probe(lane.row, timeout if outside else HEADLINE_SECONDS)
        if lane.baseline:  # or noise alone could put one side over the budget
            budget = max(budget, 3 * lane.baseline.solve_seconds)
        try:
            return lane.timer.probe(lane.row, min(budget, timeout) if outside else budget)
        except Failure as failure:
            if failure.status == "timed-out":
                raise Failure("over-time", failure.detail) from None
            raise

    def _budget(self, workload: Workload) -> float:
        """A size that the user asked for is worth a longer wait."""
        return HEADLINE_SECONDS if workload.is_featured else self.track.tier.over_time

    def _refuse_hopeless(self, lane: Lane) -> None:
        """Spares the wait for a solve that the rest of its sweep has shown to be too slow."""
        workload = lane.entrant.job.workload
        budget = self._budget(workload)
        if workload.headline or workload.is_for_outside:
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
            and not lane.baseline
            and (lane.row.harness == "in-process" or lane.solve_seconds < TELLING_SECONDS)
            and lane.solve_seconds <= self.track.tier.once_over
        ]
        by_harness = itertools.groupby(able, key=lambda lane: lane.row.harness)
        return [min(same, key=lambda lane: lane.solve_seconds).entrant for _, same in by_harness]


def _sweep(lane: Lane) -> tuple[object, ...]:
    workload = lane.entrant.job.workload
    return (workload.puzzle, workload.shape, lane.row.role, lane.entrant.contender)


def _repeats_after_naming_threads(lanes: list[Lane]) -> bool:
    """Names the last row by the threads really used, and says if it then repeats another."""
    lane, solver = lanes[-1], lanes[-1].entrant.contender
    if not isinstance(solver, Solver) or solver.threads == 1:
        return False
    # A row that has lost the threads of its baseline must stay, to be compared with it.
    used = max(each.row.threads for each in lane.with_baseline)
    name = lane.row.contender = with_threads(solver.case, used) if used > 1 else solver.case
    if lane.baseline:
        lane.baseline.row.contender, lane.baseline.row.of = f"{name} (baseline)", name
    return any((x.row.harness, x.row.contender) == (lane.row.harness, name) for x in lanes[:-1])
