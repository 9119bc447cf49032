"""Runs each row once before the rounds, to check its answers and learn what it costs."""

from __future__ import annotations

import time
from dataclasses import dataclass

from runner.errors import Failure
from runner.measure import trials, vet
from runner.measure.inputs import Inputs
from runner.measure.session import Session
from runner.model import COMMANDS, Sample
from runner.plan.contenders import Program, Solver
from runner.plan.rows import Entry

PATIENCE_SECONDS = 120  # every back end should show its answer to the puzzle itself
TELLING_SECONDS = 0.1  # a shorter solve is mostly fixed costs, and predicts nothing
ONE_HARNESS_OVER = 1.6  # starting a process adds nothing to a slower solve
CALIBRATION_SECONDS = 0.005
GUESSED_BYTES_OF_WORK, MOST_GUESSED_BYTES = 5, 256 << 20


@dataclass
class FirstRuns:
    session: Session
    inputs: Inputs

    def take(self) -> None:
        session = self.session
        planned, kept = list(session.entries), list[Entry]()
        for number, entry in enumerate(planned, start=1):
            stage = f"First runs, {number}/{len(planned)}"
            if not self._repeats_a_slow_row(entry, kept) and self._run_versions(entry, stage, kept):
                kept.append(entry)
            else:
                session.entries.remove(entry)
                session.list_rows()
        self._try_second_inputs()
        vet.note_habits(session.entries)

    def _repeats_a_slow_row(self, entry: Entry, earlier: list[Entry]) -> bool:
        slow = TELLING_SECONDS if entry.old else min(ONE_HARNESS_OVER, self.session.tier.once_over)
        return any(
            other.solve_seconds > slow or other.row.status in ("over-time", "timed-out")
            for other in earlier
            if other.job is entry.job and other.contender == entry.contender
        )

    def _run_versions(self, entry: Entry, stage: str, earlier: list[Entry]) -> bool:
        """Gives false if the row turns out to use no more threads than an earlier one."""
        # The earlier version goes first, because its time sets the other's limit.
        versions = [each for each in (entry.old, entry) if each and each.row.status == "missing"]
        samples = {each: self._run(each, stage) for each in versions}
        # In process, a first run that is long enough is a sample like any other.
        if (
            entry.row.harness == "in-process"
            and (entry.old or entry).solve_seconds > TELLING_SECONDS
        ):
            for each, sample in samples.items():
                if sample:
                    self.session.record(each, sample)

        if not isinstance(entry.contender, Solver) or entry.contender.threads == 1:
            return True
        # A row that has lost the threads of its earlier version must stay, to be compared with it.
        used = max(each.row.threads for each in entry.versions)
        name = entry.row.contender = entry.contender.case + f" ({used} threads)" * (used > 1)
        if entry.old:
            entry.old.row.contender, entry.old.row.of = f"{name} (baseline)", name
        return all(other.row.name != entry.row.name for other in earlier)

    def _run(self, entry: Entry, stage: str) -> Sample | None:
        session, workload, started = self.session, entry.job.workload, time.monotonic()
        session.progress.show(f"{stage}: {entry.row.name}")
        is_sweep = not workload.headline and not workload.is_for_outside
        limit = PATIENCE_SECONDS if workload.is_featured else session.tier.over_time
        if isinstance(entry.contender, Program) and entry.is_yours:
            limit = min(limit, session.timeout) if is_sweep else session.timeout
        try:
            if entry.old and entry.old.is_running:  # or noise could put one side over the limit
                limit = max(limit, 3 * entry.old.solve_seconds)
            elif is_sweep:
                self._refuse_hopeless(entry, limit)
            if entry.row.harness == "in-process" and entry.row.role != "parser":
                guess = min(workload.work * GUESSED_BYTES_OF_WORK, MOST_GUESSED_BYTES)
                session.warm(guess, entry.row.pages)
            sample = trials.solve(session.harness, entry, limit)
            entry.solve_seconds = sample.seconds
            if entry.row.harness == "in-process" and sample.seconds < CALIBRATION_SECONDS:
                entry.solve_seconds = session.harness.sample(
                    entry, CALIBRATION_SECONDS, limit
                ).seconds
        except Failure as failure:
            is_late = is_sweep and failure.status == "timed-out"
            session.fail(
                entry,
                Failure("over-time", failure.detail)
                if is_late
                else self._explained(entry, failure),
            )
            return None
        finally:
            elapsed = time.monotonic() - started
            session.deadline += elapsed * (entry.is_yours or entry.row.role == "baseline")
        entry.cost = max(entry.solve_seconds, session.tier.sample_seconds) + (
            0 if entry.is_yours else elapsed - sample.seconds
        )
        return sample

    def _refuse_hopeless(self, entry: Entry, limit: float) -> None:
        """Spares the wait for a solve that the rest of its sweep has shown to be too slow."""
        workload = entry.job.workload
        for other in (each for x in self.session.entries for each in (x, x.old) if each):
            smaller = other.job.workload
            same = (smaller.puzzle, smaller.shape) == (workload.puzzle, workload.shape)
            if not same or other.contender != entry.contender or smaller.size > workload.size:
                continue
            at = f"{smaller.size:,} {entry.job.puzzle.unit}s"
            if other.row.status in ("over-time", "timed-out"):
                raise Failure("over-time", f"not run: it was already too slow at {at}")
            # An outside program's time may be all start-up, which does not grow.
            is_telling = (
                isinstance(entry.contender, Solver) and other.solve_seconds > TELLING_SECONDS
            )
            if is_telling and other.solve_seconds * workload.size > limit * max(1, smaller.size):
                took = f"{other.solve_seconds:.1f} s at {at}"
                raise Failure(
                    "over-time", f"not run: it took {took}, and the budget is {limit:g} s"
                )

    def _try_second_inputs(self) -> None:
        """Catches a solver that suits only the first input. The verdict holds for all its rows."""
        by_solver: dict[tuple[str, str], list[Entry]] = {}
        for entry in self.session.entries:
            if entry.row.role in ("backend", "outside") and entry.is_running:
                by_solver.setdefault((entry.row.puzzle, entry.row.backend), []).append(entry)
        for entries in by_solver.values():
            entry = min(
                entries, key=lambda e: abs(e.job.workload.size - max(e.job.puzzle.parts, default=0))
            )
            self.session.progress.show(f"Trying a second input: {entry.row.name}")
            if failure := self._second_failure(entry):
                if failure.found == [answer.value for answer in entry.row.answers]:
                    failure.detail += f"; {trials.SEEMS_TO_READ_ITS_OWN}"
                for each in entries:
                    copy = Failure(failure.status, failure.detail, failure.output)
                    self.session.fail(each, copy, "on a second, different input")

    def _second_failure(self, entry: Entry) -> Failure | None:
        session, job, program = self.session, entry.job, entry.contender
        if isinstance(program, Program) and program.own_input is not None:
            entry.row.notes += ["was checked on one input only, its own"] * entry.is_running
            return None
        if isinstance(program, Program) and (program.puzzle == COMMANDS or program.printer):
            return None
        size = (
            None if len(job.workload.answers) == 2 else min(job.workload.size, job.puzzle.parts[1])
        )
        if entry.solve_seconds > session.tier.once_over and not entry.is_yours:
            size = job.puzzle.most_counted // 10  # it is too slow to gain by a wrong answer
        started = time.monotonic()
        try:
            second = self.inputs.generated(job.puzzle, job.puzzle.second, size)
            limit = session.timeout if isinstance(program, Program) else PATIENCE_SECONDS
            trials.solve(session.harness, trials.moved_to(entry, second), limit)
        except Failure as failure:
            return None if failure.status == "over-memory" else failure
        finally:
            session.deadline += (time.monotonic() - started) * entry.is_yours
        return None

    def _explained(self, entry: Entry, failure: Failure) -> Failure:
        second = self._second_failure(entry) if failure.found else None
        if second and second.found == failure.found:
            failure.detail += f"; {trials.SEEMS_TO_READ_ITS_OWN}"
        return failure
