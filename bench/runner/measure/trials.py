"""Tries a solver on inputs that are new to it, and says why it failed where we can tell."""

import re
from dataclasses import replace

from runner import progress
from runner.errors import Failure
from runner.measure.harness import Harness
from runner.measure.race import Race
from runner.model import COMMANDS, Sample
from runner.plan.contenders import Program
from runner.plan.rows import Entry

MISSING_FILE = re.compile(r"no such file|filenotfound|enoent|cannot open", re.IGNORECASE)
OWN_INPUT_ADVICE = "name that input with --own-input FILE, and its folder with --in DIR"
SAME_ANSWERS = "it gave the same answers on different inputs, so it seems to read its own input"
SEEMS_TO_READ_ITS_OWN = f"{SAME_ANSWERS}; {OWN_INPUT_ADVICE}"
NEWLINE_ADVICE = "some solvers go wrong on a final newline, so try its file with and without one"


def failure_of(harness: Harness, entry: Entry) -> Failure | None:
    try:
        solve(harness, entry, harness.patience(entry))
    except Failure as failure:
        return failure
    return None


def solve(harness: Harness, entry: Entry, timeout: float) -> Sample:
    """Real inputs come with and without a final newline, and a solver need only read the kind that
    its author had. Its very first run settles which kind it gets."""
    program = entry.contender
    if not isinstance(program, Program) or program.puzzle == COMMANDS or program.printer:
        return harness.sample(entry, 0, timeout)
    is_settled = program in harness.newline_changed or program.own_input is not None
    harness.newline_changed.setdefault(program, False)
    try:
        sample = harness.sample(entry, 0, timeout)
    except Failure as failure:
        is_wrong = failure.status in ("wrong", "crashed")
        if is_settled or not is_wrong or not _needs_other_newline(harness, entry, program, timeout):
            raise _with_advice(failure, program) from None
        sample = harness.sample(entry, 0, timeout)
    if harness.newline_changed[program]:
        form = "without" if entry.job.path.read_bytes().endswith(b"\n") else "with"
        entry.row.notes.append(f"is right only {form} a final newline, so it was run that way")
    return sample


def _needs_other_newline(harness: Harness, entry: Entry, program: Program, timeout: float) -> bool:
    """It must always pass in the other form, and never in this one. The order is uneven, so that
    no solver that is merely wrong every few runs can follow it."""
    for changed in (True, True, False, False, True):
        harness.newline_changed[program] = changed
        try:
            passed = bool(harness.sample(entry, 0, timeout))
        except Failure:
            passed = False
        if passed != changed:
            harness.newline_changed[program] = False
            return False
    return True


def _with_advice(failure: Failure, program: Program) -> Failure:
    takes_no_path = "{input}" not in program.command and program.own_input is None
    if failure.status == "wrong" and program.own_input is not None:
        failure.detail += f"; {NEWLINE_ADVICE}"
    elif failure.status == "crashed" and takes_no_path and MISSING_FILE.search(failure.output):
        failure.detail += f"; if the missing file is its input, {OWN_INPUT_ADVICE}"
    return failure


def explained(failure: Failure, entry: Entry, race: Race) -> Failure:
    second = _on_second_input(entry, race) if failure.found else None
    if second and second.found == failure.found:
        failure.detail += f"; {SEEMS_TO_READ_ITS_OWN}"
    return failure


def try_second_input(race: Race) -> None:
    """Catches a solver that suits only the first input. The verdict holds for all its rows."""
    by_solver: dict[tuple[str, str], list[Entry]] = {}
    for entry in (entry for entry in race.entries if entry.row.puzzle != COMMANDS):
        if entry.row.role in ("backend", "outside") and entry.is_running:
            by_solver.setdefault((entry.row.puzzle, entry.row.backend), []).append(entry)
    for entries in by_solver.values():
        entry = min(entries, key=lambda e: abs(e.job.workload.size - e.job.puzzle.parts[1]))
        progress.show(f"Trying a second input: {entry.row.name}")
        if failure := _on_second_input(entry, race):
            if failure.found == [answer.value for answer in entry.row.answers]:
                failure.detail += f"; {SEEMS_TO_READ_ITS_OWN}"
            failure.answers = []
            for each in entries:
                race.fail(each, failure, "on a second, different input")


def _on_second_input(entry: Entry, race: Race) -> Failure | None:
    puzzle, workload, program = entry.job.puzzle, entry.job.workload, entry.contender
    if isinstance(program, Program) and (program.own_input is not None or program.printer):
        return None
    size = None if len(workload.answers) == 2 else min(workload.size, puzzle.parts[1])
    if entry.solve_seconds > race.tier.once_over and not entry.is_yours:
        size = puzzle.most_counted // 10  # it is too slow to gain by a wrong answer
    job = race.inputs.job(puzzle, puzzle.second, size)
    trial = Entry(replace(entry.row, samples=[], notes=[]), job, program)
    failure = failure_of(race.harness, trial)
    return None if failure and failure.status == "over-memory" else failure
