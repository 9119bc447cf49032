"""Tries a contender on an input that is new to it, and says why it failed where we can tell."""

from __future__ import annotations

import re
from dataclasses import replace

from runner.errors import Failure
from runner.measure.harness import Harness
from runner.model import COMMANDS, Sample
from runner.plan.contenders import Program
from runner.plan.rows import Entry
from runner.plan.workloads import Job

MISSING_FILE = re.compile(r"no such file|filenotfound|enoent|cannot open", re.IGNORECASE)
OWN_INPUT_ADVICE = "name that input with --own-input FILE, and its folder with --in DIR"
SEEMS_TO_READ_ITS_OWN = (
    "it gave the same answers on different inputs, so it seems to read its own input; "
    + OWN_INPUT_ADVICE
)


def moved_to(entry: Entry, job: Job) -> Entry:
    """The same contender on another job, with a row of its own that is not kept."""
    return Entry(replace(entry.row, samples=[], notes=[]), job, entry.contender)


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
        failure.detail += (
            "; some solvers go wrong on a final newline, so try its file with and without one"
        )
    elif failure.status == "crashed" and takes_no_path and MISSING_FILE.search(failure.output):
        failure.detail += f"; if the missing file is its input, {OWN_INPUT_ADVICE}"
    return failure
