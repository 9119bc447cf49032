"""A command is right if it exits with 0 and, with --same-output, prints what the first one did."""

from dataclasses import dataclass, replace

from runner.errors import Failure
from runner.measure import children
from runner.measure.calls import Call, Digest, Finished
from runner.measure.contender import Context, baseline_row, new_row
from runner.model import Harness, Role, Status, Workload
from runner.options.programs import Command, in_shell
from runner.races.user_program import UserProgram, note_if_unchanged

TAIL_BYTES = 64 << 10  # of its output, kept to show if it fails


@dataclass
class FirstOutput:
    """All the commands of a run share one of these. The first to finish fills it in."""

    digest: Digest | None = None


@dataclass(eq=False, kw_only=True)
class CommandContender(UserProgram):
    command: Command
    first_output: FirstOutput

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
        return Call(
            command.words(),
            command.folder,
            kept_bytes=TAIL_BYTES,
            is_hashed=self.context.options.same_output,
        )

    def check_output(self, done: Finished) -> None:
        if not self.context.options.same_output:
            return
        if self.first_output.digest is None:
            self.first_output.digest = done.digest
        if done.digest != self.first_output.digest:
            raise Failure(Status.WRONG, "its output differs from the first command's")


def contenders_for(
    commands: list[Command], workload: Workload, context: Context
) -> list[CommandContender]:
    first_output = FirstOutput()
    contenders = []
    for command in commands:
        row = new_row(workload, Harness.WHOLE_PROCESS, command.name, Role.OUTSIDE)
        note_if_unchanged(command, row)
        contender = CommandContender(
            context=context, row=row, workload=workload, command=command, first_output=first_output
        )
        if was := command.earlier():
            contender.earlier = replace(contender, row=baseline_row(row), command=was)
        contenders.append(contender)
    return contenders
