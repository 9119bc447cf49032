"""Runs each row once before the rounds, to check its answers and learn what it costs."""

import math
import time

from runner import progress
from runner.errors import Failure
from runner.measure import trials, vet
from runner.measure.race import Race
from runner.plan.contenders import Solver
from runner.plan.rows import Entry

TELLING_SECONDS = 0.1  # a shorter solve is mostly fixed costs, and predicts nothing
ONE_HARNESS_OVER = 1.6  # starting a process adds nothing to a slower solve
CALIBRATION_SECONDS = 0.005
GUESSED_BYTES_OF_WORK, MOST_GUESSED_BYTES = 5, 256 << 20


def take(race: Race) -> None:
    planned, kept = list(race.entries), list[Entry]()
    for number, entry in enumerate(planned, start=1):
        progress.show(f"First runs, {number}/{len(planned)}: {entry.row.name}")
        is_needed = not _repeats_a_slow_row(entry, kept, race.tier.once_over)
        # The earlier version goes first, because its time sets the other's limit.
        for version in filter(None, [entry.old, entry] if is_needed else []):
            _run(race, version, kept)
        _name_by_threads_used(entry)
        if is_needed and all(other.row.name != entry.row.name for other in kept):
            kept.append(entry)
        else:
            race.entries.remove(entry)
    race.save()

    started = time.monotonic()
    trials.try_second_input(race)
    race.extra_seconds += (time.monotonic() - started) * any(e.is_yours for e in kept)
    vet.note_habits(kept)


def _repeats_a_slow_row(entry: Entry, earlier: list[Entry], once_over: float) -> bool:
    slow = TELLING_SECONDS if entry.old else min(ONE_HARNESS_OVER, once_over)
    same = (e for e in earlier if e.job is entry.job and e.contender == entry.contender)
    return any(e.solve_seconds > slow or e.row.status in ("over-time", "timed-out") for e in same)


def _name_by_threads_used(entry: Entry) -> None:
    """A row that has lost the threads of its earlier version keeps its name, to be compared."""
    if isinstance(entry.contender, Solver) and entry.contender.threads > 1:
        used, case = max(each.row.threads for each in entry.versions), entry.contender.case
        name = entry.row.contender = f"{case} ({used} threads)" if used > 1 else case
        if entry.old:
            entry.old.row.contender, entry.old.row.of = f"{name} (baseline)", name


def _run(race: Race, entry: Entry, earlier: list[Entry]) -> None:
    harness, workload, started = race.harness, entry.job.workload, time.monotonic()
    in_process = entry.row.harness == "in-process"
    is_sweep = not workload.headline and not workload.is_for_outside
    limit = min(harness.patience(entry), math.inf if workload.is_featured else race.tier.over_time)
    if entry.row.status != "missing":
        return
    try:
        if entry.old and entry.old.is_running:  # or noise could put one side over the limit
            limit = max(limit, 3 * entry.old.solve_seconds)
        elif is_sweep:
            _refuse_hopeless(entry, earlier, limit)
        if in_process and entry.row.role != "parser":
            harness.warm(entry, min(workload.work * GUESSED_BYTES_OF_WORK, MOST_GUESSED_BYTES))
        sample = trials.solve(harness, entry, limit)
        entry.solve_seconds = sample.seconds
        if in_process and sample.seconds < CALIBRATION_SECONDS:
            entry.solve_seconds = harness.sample(entry, CALIBRATION_SECONDS, limit).seconds
    except Failure as failure:
        if is_sweep and failure.status == "timed-out":
            failure.status = "over-time"
        race.fail(entry, trials.explained(failure, entry, race))
        return
    finally:
        elapsed = time.monotonic() - started
        race.extra_seconds += elapsed if entry.is_yours or entry.row.of else 0
    overhead = 0 if entry.is_yours else elapsed - sample.seconds
    entry.cost = max(entry.solve_seconds, race.tier.sample_seconds) + overhead
    # In process, a first run that is long enough is a sample like any other.
    if in_process and sample.seconds > TELLING_SECONDS and (not entry.old or entry.old.row.samples):
        race.record(entry, sample)


def _refuse_hopeless(entry: Entry, earlier: list[Entry], limit: float) -> None:
    """Spares the wait for a solve that the rest of its sweep has shown to be too slow."""
    workload = entry.job.workload
    for other in (each for first in earlier for each in (first, first.old) if each):
        smaller, seconds = other.job.workload, other.solve_seconds
        same = (smaller.puzzle, smaller.shape) == (workload.puzzle, workload.shape)
        if not same or other.contender != entry.contender or smaller.size > workload.size:
            continue
        at = f"{smaller.size:,} {entry.job.puzzle.unit}s"
        if other.row.status in ("over-time", "timed-out"):
            raise Failure("over-time", f"not run: it was already too slow at {at}")
        # An outside program's time may be all start-up, which does not grow.
        is_telling = isinstance(entry.contender, Solver) and seconds > TELLING_SECONDS
        if is_telling and seconds * workload.size > limit * max(1, smaller.size):
            took = f"it took {seconds:.1f} s at {at}, and the budget is {limit:g} s"
            raise Failure("over-time", f"not run: {took}")
