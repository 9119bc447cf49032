"""A command is right if it exits with 0 and, with --same-output, prints what the first one did."""

import itertools
from dataclasses import dataclass, field, replace

from runner.errors import Failure
from runner.measure import children
from runner.measure.calls import NOT_FOUND, NOT_RUNNABLE, Call, Finished, printable
from runner.measure.contender import Context, baseline_row, new_row
from runner.model import Harness, Role, Status, Workload
from runner.options.programs import Command, in_shell
from runner.races.user_program import UserProgram, note_if_unchanged

TAIL_BYTES = 64 << 10  # of its output, kept to show if it fails
COMPARED_BYTES = 16 << 20  # of its output, kept to show where it differs. All of it is compared.
SHOWN_CHARACTERS = 70
# The shell gives these exit codes. In a pipeline, they may be about any one of its programs.
SHELL_ERRORS = {
    NOT_FOUND: "a program was not found; check the spelling, or write ./NAME if it is here",
    NOT_RUNNABLE: "a program could not be run; check that it is one, and may be run (chmod +x)",
}


@dataclass
class FirstRun:
    """Several contenders share one of these. The first of them to finish fills it in."""

    done: Finished | None = None
    whose: str = ""

    def or_else(self, done: Finished, whose: str) -> Finished:
        if self.done is None:
            self.done = done
            self.whose = whose
        return self.done


@dataclass(eq=False, kw_only=True)
class CommandContender(UserProgram):
    command: Command
    first_of_all: FirstRun  # whose output --same-output holds it to
    # -i holds it to the exit code of this. A gate must not pass a new version that fails quickly,
    # so both versions share it.
    first_of_its_own: FirstRun = field(default_factory=FirstRun)

    def call(self, iterations: int) -> Call:
        return self._prepared_call(self.command)

    def counted_call(self, solves: int) -> Call:
        """The shell that all commands share would be a second program, so try to do without."""
        return self._prepared_call(replace(self.command, uses_shell=False))

    def _prepared_call(self, command: Command) -> Call:
        if command.prepare:
            done = children.run(Call(in_shell(command.prepare), command.folder), self.timeout)
            if done.code != 0:
                raise Failure(Status.CRASHED, f"--prepare {done.ending()}", done.last_output())
        call = Call(command.words(), command.folder, kept_bytes=TAIL_BYTES)
        if self.context.options.same_output:
            return replace(call, is_hashed=True, kept_first_bytes=COMPARED_BYTES)
        return call

    def check_ending(self, done: Finished, timeout: float) -> None:
        if not self.context.options.ignore_failure or not done.has_exited_by_itself:
            super().check_ending(done, timeout)
            return
        first = self.first_of_its_own
        usual = first.or_else(done, self.row.contender).code
        if done.code != usual:
            detail = f"{done.ending()}, but the first run of {first.whose} exited with {usual}"
            raise Failure(Status.CRASHED, detail, done.last_output())
        note = f"exits with {usual} in every run"
        if usual != 0 and note not in self.row.result.notes:
            self.row.result.notes.append(note)

    def stopped(self, done: Finished, timeout: float) -> Failure:
        failure = super().stopped(done, timeout)
        if done.code is None:
            failure.detail += "; if it needs longer, raise --timeout"
        elif done.code in SHELL_ERRORS:
            failure.detail = SHELL_ERRORS[done.code]
        elif done.has_exited_by_itself:
            failure.detail += "; if that is no failure, add -i"
        return failure

    def check_output(self, done: Finished) -> None:
        if not self.context.options.same_output:
            return
        first = self.first_of_all.or_else(done, self.row.contender)
        if done.digest != first.digest:
            raise _first_difference(first.start, done.start, self.first_of_all.whose)


def _first_difference(right: bytes, given: bytes, whose: str) -> Failure:
    detail = f"its output differs from the first output of {whose}"
    pairs = itertools.zip_longest(right.splitlines(True), given.splitlines(True), fillvalue=b"")
    for number, (first, this) in enumerate(pairs, start=1):
        if first != this:
            start = max(0, _length_in_common(first, this) - SHOWN_CHARACTERS // 2)
            shown = f"the first: {_excerpt(first, start)}\nthis one:  {_excerpt(this, start)}"
            return Failure(Status.WRONG, f"{detail} at line {number:,}", shown)
    return Failure(Status.WRONG, f"{detail}, after the first {COMPARED_BYTES >> 20} MiB")


def _length_in_common(a: bytes, b: bytes) -> int:
    for place, (first, second) in enumerate(zip(a, b, strict=False)):
        if first != second:
            return place
    return min(len(a), len(b))


def _excerpt(line: bytes, start: int) -> str:
    """Quotes a line, so that a space or a newline at its end shows too."""
    if not line:
        return "(no more output)"
    part = line[start : start + SHOWN_CHARACTERS].decode(errors="replace")
    return ("..." if start else "") + printable(repr(part))


def contenders_for(
    commands: list[Command], workload: Workload, context: Context
) -> list[CommandContender]:
    first_of_all = FirstRun()
    contenders = []
    for command in commands:
        row = new_row(workload, Harness.WHOLE_PROCESS, command.name, Role.OUTSIDE)
        row.is_named_by_user = command.is_named_by_user
        note_if_unchanged(command, row)
        contender = CommandContender(
            context=context, row=row, workload=workload, command=command, first_of_all=first_of_all
        )
        if was := command.earlier():
            contender.earlier = replace(contender, row=baseline_row(row), command=was)
        contenders.append(contender)
    return contenders
