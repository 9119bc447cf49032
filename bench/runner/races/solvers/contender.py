"""An outside solver gets a fresh copy of the input, and is judged by the numbers that it prints."""

import re
from dataclasses import dataclass, replace

from runner.errors import Failure
from runner.measure.calls import Call, Finished
from runner.measure.contender import MOST_OUTPUT_BYTES, Context, baseline_row, new_row
from runner.model import Harness, Role, Sample, Status
from runner.options.programs import INPUT_PLACEHOLDER, Solver
from runner.races.lesson.contenders import PuzzleContender
from runner.races.lesson.inputs import Inputs
from runner.races.lesson.puzzles import PuzzleWorkload
from runner.races.solvers import judge
from runner.races.user_program import UserProgram, note_if_unchanged

MISSING_FILE = re.compile(r"no such file|filenotfound|enoent|cannot open", re.IGNORECASE)
OWN_INPUT_ADVICE = "name that input with --own-input FILE, and its folder with --in DIR"
SAME_ANSWERS = "it gave the same answers on different inputs, so it seems to read its own input"
SEEMS_TO_READ_ITS_OWN = f"{SAME_ANSWERS}; {OWN_INPUT_ADVICE}"
NEWLINE_ADVICE = "some solvers go wrong on a final newline, so try its file with and without one"

# These say which runs get the other form of input, when we try whether a solver needs it. The
# order is uneven, so that no solver that is merely wrong every few runs can follow it.
NEWLINE_TRIALS = (True, True, False, False, True)

# Real inputs come with and without a final newline, and a solver need only read the kind that its
# author had. Once a solver has run, this says whether it needs ours to be changed.
Newlines = dict[Solver, bool]


@dataclass(eq=False, kw_only=True)
class SolverContender(PuzzleContender, UserProgram):
    solver: Solver
    newlines: Newlines  # shared by all its rows

    @property
    def program(self) -> Solver:
        return self.solver

    @property
    def is_users(self) -> bool:
        return not self.solver.is_peer

    @property
    def time_grows_with_size(self) -> bool:
        return False  # it may be all start-up

    def may_be_a_clash(self, failure: Failure) -> bool:
        return failure.status != Status.WRONG

    def call(self, iterations: int) -> Call:
        path = self.fresh_file("input.txt")
        path.write_bytes(self._input())
        words = self.solver.words(path, self.workload.puzzle.unit, self.workload.size)
        return Call(words, self.solver.folder, most_output=MOST_OUTPUT_BYTES)

    def _input(self) -> bytes:
        workload = self.workload
        if self.solver.is_peer:
            return self.context.build.ask(
                workload.topic, workload.path, self.solver.printer
            ).encode()
        text = workload.path.read_bytes()
        if not self.newlines.get(self.solver):
            return text
        return text.rstrip(b"\r\n") if text.endswith(b"\n") else text + b"\n"

    def check_output(self, done: Finished) -> None:
        expected = self.workload.answers
        part = self.solver.part
        if self.solver.is_sized(self.workload.puzzle.unit):
            expected = expected[-1:]
            part = None
        elif part:
            expected = expected[-1:]
        self.row.result.answers = expected
        try:
            judge.require(done.out, expected, part)
        except Failure as failure:
            failure.output = f"{done.last_output()}\n{failure.output}".strip()
            raise

    def first_run(self, timeout: float) -> Sample:
        try:
            sample = self._solve_in_either_form(timeout)
        except Failure as failure:
            self._add_if_input_is_ignored(failure)
            raise
        self.solve_seconds = sample.seconds
        if note := self.newline_note():
            self.row.result.notes.append(note)
        return sample

    def failure(self) -> Failure | None:
        try:
            self._solve_in_either_form(self.timeout)
        except Failure as failure:
            return failure
        return None

    def on_second_input(self) -> Failure | None:
        if self.solver.own_input is not None or self.solver.is_peer:
            return None
        failure = super().on_second_input()
        first_answers = [answer.value for answer in self.row.result.answers]
        if failure and self.is_running and judge.numbers_given(failure) == first_answers:
            failure.detail += f"; {SEEMS_TO_READ_ITS_OWN}"
        return failure

    def newline_note(self) -> str:
        if not self.newlines.get(self.solver):
            return ""
        form = "without" if self.workload.path.read_bytes().endswith(b"\n") else "with"
        return f"is right only {form} a final newline, so it was run that way"

    def _solve_in_either_form(self, timeout: float) -> Sample:
        """A solver's very first run settles whether it gets a final newline."""
        solver = self.solver
        may_change = solver not in self.newlines and solver.own_input is None and not solver.is_peer
        self.newlines.setdefault(solver, False)
        try:
            return self.sample(0, timeout)
        except Failure as failure:
            may_be_the_newline = may_change and failure.status in (Status.WRONG, Status.CRASHED)
            if not (may_be_the_newline and self._needs_the_other_form(timeout)):
                self._add_advice(failure)
                raise
        return self.sample(0, timeout)

    def _needs_the_other_form(self, timeout: float) -> bool:
        """That is so only if the other form always works, and ours never does."""
        for is_changed in NEWLINE_TRIALS:
            self.newlines[self.solver] = is_changed
            if self._passes(timeout) != is_changed:
                self.newlines[self.solver] = False
                return False
        return True

    def _passes(self, timeout: float) -> bool:
        try:
            self.sample(0, timeout)
        except Failure:
            return False
        return True

    def _add_advice(self, failure: Failure) -> None:
        if self.solver.own_input is not None:
            if failure.status == Status.WRONG:
                failure.detail += f"; {NEWLINE_ADVICE}"
            return
        lacks_a_file = failure.status == Status.CRASHED and MISSING_FILE.search(failure.output)
        if lacks_a_file and INPUT_PLACEHOLDER not in self.solver.command:
            failure.detail += f"; if the missing file is its input, {OWN_INPUT_ADVICE}"

    def _add_if_input_is_ignored(self, failure: Failure) -> None:
        """A solver that gives the same wrong numbers for another input reads neither of them."""
        given = judge.numbers_given(failure)
        second = self.on_second_input() if given else None
        if second and judge.numbers_given(second) == given:
            failure.detail += f"; {SEEMS_TO_READ_ITS_OWN}"


def contender_for(
    solver: Solver, workload: PuzzleWorkload, context: Context, inputs: Inputs, newlines: Newlines
) -> SolverContender:
    row = new_row(workload, Harness.WHOLE_PROCESS, solver.name, Role.OUTSIDE, solver.summary)
    if solver.own_input is not None:
        row.result.notes.append("was checked on one input only, its own")
    note_if_unchanged(solver, row)
    contender = SolverContender(
        context=context, row=row, workload=workload, inputs=inputs, solver=solver, newlines=newlines
    )
    if was := solver.earlier():
        contender.earlier = replace(contender, row=baseline_row(row), solver=was)
    return contender
