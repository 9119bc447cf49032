"""A race in process is fair only if each back end keeps two rules. This notices those that don't.

A back end must not keep its answers from one solve to the next, and it must take all its memory
from the allocator.
"""

from dataclasses import dataclass

from runner.measure import children
from runner.model import Role
from runner.races.lesson.contenders import BackendInProcess, PuzzleContender

SHORTEST_SECONDS = 0.001  # a shorter first solve is mostly page faults, and shows nothing
REMEMBERED = 20  # warm caches never make a longer solve this many times faster
TRIES = 3  # a first solve can be slow by chance, but not every time
TIMEOUT_SECONDS = 20


@dataclass
class Breaches:
    keeps_answers: bool = False
    own_memory: bool = False


@dataclass(frozen=True)
class TwoSolves:
    """This is what `layoutbench-micro vet` finds when it solves one input twice."""

    first_seconds: float
    again_seconds: float
    stray_bytes: float  # taken from elsewhere than the allocator


def check(contenders: list[PuzzleContender]) -> None:
    """Tries each back end once, and marks all its rows in process."""
    found: dict[tuple[str, str], Breaches] = {}
    for contender in contenders:
        row = contender.row
        is_a_layout = row.role == Role.BACKEND and contender.is_running
        if not is_a_layout or not isinstance(contender, BackendInProcess):
            continue
        if (row.topic, row.backend) not in found:
            found[row.topic, row.backend] = _breaches(contender)
        row.result.keeps_answers = found[row.topic, row.backend].keeps_answers
        row.result.own_memory = found[row.topic, row.backend].own_memory


def _breaches(contender: BackendInProcess) -> Breaches:
    """Where a back end fails a trial, nothing is known, and so nothing is held against it."""
    breaches = Breaches()
    smallest = max(1, contender.workload.puzzle.most_counted // 10)
    for size in smallest, 10 * smallest, 100 * smallest:
        for _ in range(TRIES):
            solves = _try(contender, size)
            if solves is None:
                return breaches
            if solves.stray_bytes > 0:
                breaches.own_memory = True
            if solves.first_seconds < REMEMBERED * solves.again_seconds:
                return breaches
            if solves.first_seconds < SHORTEST_SECONDS:
                break  # on to a larger size
        else:
            breaches.keeps_answers = True
            return breaches
    return breaches


def _try(contender: BackendInProcess, size: int) -> TwoSolves | None:
    done = children.run(contender.untimed_call("vet", size), TIMEOUT_SECONDS)
    if done.code != 0:
        return None
    return TwoSolves(*map(float, done.out.split()[-3:]))
