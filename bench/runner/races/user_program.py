"""Commands and outside solvers are both programs of the user's. They share these rules."""

from dataclasses import dataclass

from runner.errors import Failure
from runner.measure.whole_process import WholeProcess
from runner.model import Row
from runner.options.programs import Program, plain_words


@dataclass(eq=False, kw_only=True)
class UserProgram(WholeProcess):
    @property
    def is_users(self) -> bool:
        return True

    @property
    def timeout(self) -> float:
        return self.context.options.timeout if self.is_users else super().timeout

    @property
    def can_duet(self) -> bool:
        """Two versions may share files, so they run at once only if the user says that they can."""
        return self.context.options.together and super().can_duet

    def may_be_a_clash(self, failure: Failure) -> bool:
        return True

    def finish(self) -> None:
        """A gated program runs last, and alone, so that its files are as one run leaves them."""
        if self.earlier and self.is_running:
            self.sample(0, self.timeout)


def note_if_unchanged(program: Program, row: Row) -> None:
    if program.was is None:
        return
    new = plain_words(program.command) or program.command
    old = plain_words(program.was) or program.was
    if new == old:
        row.result.notes.append("has the very same command as its --was, so no change can show")
