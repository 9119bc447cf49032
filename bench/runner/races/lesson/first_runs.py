"""Before the rounds, each row of a puzzle runs once, and each solver tries a second input."""

import time

from runner import progress
from runner.errors import Failure
from runner.measure import first_run
from runner.measure.first_run import LONG_SOLVE_SECONDS
from runner.measure.recorder import Recorder
from runner.model import Role, Status
from runner.races.lesson import fairness
from runner.races.lesson.contenders import PuzzleContender

ONE_HARNESS_OVER = 1.6  # seconds; starting a process adds nothing to a slower solve
TOO_SLOW = (Status.OVER_TIME, Status.TIMED_OUT)


def take(planned: list[PuzzleContender], recorder: Recorder) -> list[PuzzleContender]:
    """Gives the contenders that stay in the run. One that would only repeat another is dropped."""
    kept: list[PuzzleContender] = []
    for number, contender in enumerate(planned, start=1):
        progress.show(f"First runs, {number}/{len(planned)}: {contender.row.name}")
        if _repeats_a_slow_row(contender, kept, recorder.tier.once_over):
            recorder.contenders.remove(contender)
            continue
        if contender.earlier:
            _run(contender.earlier, kept, recorder)
        _run(contender, kept, recorder)
        contender.rename_after_first_run()
        if any(other.row.name == contender.row.name for other in kept):
            recorder.contenders.remove(contender)
        else:
            kept.append(contender)
    recorder.save()

    started = time.monotonic()
    _try_second_input(kept, recorder)
    if any(contender.is_users for contender in kept):
        recorder.leave_uncounted(time.monotonic() - started)
    fairness.check(kept)
    return kept


def _repeats_a_slow_row(
    contender: PuzzleContender, before: list[PuzzleContender], once_over: float
) -> bool:
    """Tells whether the same solve has proved slow under the other harness."""
    slow = LONG_SOLVE_SECONDS if contender.earlier else min(ONE_HARNESS_OVER, once_over)
    for other in before:
        if other.workload is contender.workload and other.program == contender.program:
            return other.solve_seconds > slow or other.row.result.status in TOO_SLOW
    return False


def _run(contender: PuzzleContender, before: list[PuzzleContender], recorder: Recorder) -> None:
    workload = contender.workload
    if contender.row.result.status == Status.SKIPPED:
        return
    limit = contender.timeout
    if not workload.is_featured:
        limit = min(limit, recorder.tier.over_time)
    if workload.headline or workload.is_for_outside:
        first_run.take(contender, recorder, limit)
        return

    # In a sweep, it is no fault to be too slow for the larger sizes.
    has_earlier_time = contender.earlier and contender.earlier.is_running
    reason = "" if has_earlier_time else _why_it_is_hopeless(contender, before, limit)
    if reason:
        recorder.fail(contender, Failure(Status.OVER_TIME, f"not run: {reason}"))
    else:
        first_run.take(contender, recorder, limit, past_the_limit=Status.OVER_TIME)


def _why_it_is_hopeless(
    contender: PuzzleContender, before: list[PuzzleContender], limit: float
) -> str:
    """Spares the wait for a solve that the rest of its sweep has shown to be too slow."""
    workload = contender.workload
    for smaller in _smaller_in_its_sweep(contender, before):
        size = smaller.workload.size
        at = f"{size:,} {workload.puzzle.unit}s"
        if smaller.row.result.status in TOO_SLOW:
            return f"it was already too slow at {at}"
        seconds = smaller.solve_seconds
        can_predict = contender.time_grows_with_size and seconds > LONG_SOLVE_SECONDS
        if can_predict and seconds * workload.size / max(1, size) > limit:
            return f"it took {seconds:.1f} s at {at}, and the budget is {limit:g} s"
    return ""


def _smaller_in_its_sweep(
    contender: PuzzleContender, before: list[PuzzleContender]
) -> list[PuzzleContender]:
    workload = contender.workload
    versions = before + [other.earlier for other in before if other.earlier]
    found = []
    for other in versions:
        theirs = other.workload
        is_same_sweep = (theirs.topic, theirs.shape) == (workload.topic, workload.shape)
        if is_same_sweep and other.program == contender.program and theirs.size <= workload.size:
            found.append(other)
    return found


def _try_second_input(contenders: list[PuzzleContender], recorder: Recorder) -> None:
    """Each solver tries it once, near the puzzle's real size. A failure counts for all its rows."""
    by_solver: dict[tuple[str, str], list[PuzzleContender]] = {}
    for contender in contenders:
        row = contender.row
        if row.role in (Role.BACKEND, Role.OUTSIDE) and contender.is_running:
            by_solver.setdefault((row.topic, row.backend), []).append(contender)

    for group in by_solver.values():
        nearest = min(group, key=_distance_from_real_size)
        progress.show(f"Trying a second input: {nearest.row.name}")
        if failure := nearest.on_second_input():
            failure.answers = []  # they belong to another input than the row's
            for contender in group:
                recorder.fail(contender, failure, "on a second, different input")


def _distance_from_real_size(contender: PuzzleContender) -> int:
    return abs(contender.workload.size - contender.workload.puzzle.parts[1])
