"""Notices back ends that break the two rules on which a fair race in process rests."""

from runner import children
from runner.measure.programs import MICRO, our_call
from runner.plan.contenders import Solver
from runner.plan.rows import Entry
from runner.plan.workloads import Job

TELLING_SECONDS = 0.001
REMEMBERED = 20  # warm caches never make a solve of that length this many times faster
TRIES = 3
TIMEOUT_SECONDS = 20


def note_habits(entries: list[Entry]) -> None:
    found: dict[tuple[str, str], tuple[bool, bool]] = {}
    for entry in (entry for entry in entries if entry.is_running):
        row, solver = entry.row, entry.contender
        if row.role == "backend" and row.harness == "in-process" and isinstance(solver, Solver):
            if (row.puzzle, row.backend) not in found:
                found[row.puzzle, row.backend] = _habits(solver, entry.job)
            row.keeps_answers, row.own_memory = found[row.puzzle, row.backend]


def _habits(solver: Solver, job: Job) -> tuple[bool, bool]:
    """Whether it keeps its answers, and whether it takes memory of its own. Where it fails this
    job, nothing is known, and so nothing is held against it."""
    command = [str(solver.folder / MICRO), "vet", job.puzzle.name, str(job.path)]
    own_memory = False
    # The larger sizes are for a back end so fast that its first solve would be mostly page faults.
    for size in (max(1, job.puzzle.most_counted // 10) * factor for factor in (1, 10, 100)):
        call = our_call([*command, str(size), "--case", solver.case], [solver.plugin])
        for _ in range(TRIES):  # a first solve can be slow by chance, but not every time
            done = children.run(call, TIMEOUT_SECONDS)
            first, again, stray = map(float, done.out.split()[-3:]) if done.code == 0 else (0, 1, 0)
            own_memory |= stray > 0
            if first < REMEMBERED * again:
                return False, own_memory
            if first < TELLING_SECONDS:
                break
        else:
            return True, own_memory
    return False, own_memory
