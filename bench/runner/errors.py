"""The ways in which a run, or one row of it, can stop."""

import os
import signal
import sys
from collections.abc import Callable

from runner import progress
from runner.model import Answer, Status

EXIT_FAILURE = 1
EXIT_USAGE = 2
EXIT_TOO_BIG = 3


class Refusal(Exception):
    """The run can't go on. The message is complete, and for the user."""

    def __init__(self, message: str, exit_code: int = EXIT_USAGE, *, placed: bool = False) -> None:
        super().__init__(message if placed else f"layoutbench: {message}")
        self.exit_code = exit_code


def exit_code_after(interruption: KeyboardInterrupt) -> int:
    """It holds the number of a signal that asked the run to end, or else it was Ctrl-C."""
    return 128 + int(interruption.args[0] if interruption.args else signal.SIGINT)


class Failure(Exception):
    """One contender gave no right answer. The others carry on.

    `detail` is stored and shared, so it holds only our own words. Whatever the contender said goes
    in `output`, which is for its owner's eyes alone.
    """

    def __init__(self, status: Status, detail: str, output: str = "") -> None:
        super().__init__(detail)
        self.status: Status = status
        self.detail, self.output = detail, output
        self.answers: list[Answer] = []  # those that a back end gave
        self.found: list[int] = []  # the numbers that an outside program's output came down to

    def __str__(self) -> str:
        return f"{self.status}: {self.detail}" + f"\n{self.output}" * bool(self.output)


def exit_code_of(action: Callable[[], int]) -> int:
    """Turns every expected failure into a message and an exit code."""
    progress.fit_streams()
    try:
        return action()
    except Refusal as refusal:
        message, code = str(refusal), refusal.exit_code
    except KeyboardInterrupt as interruption:
        message, code = "layoutbench: interrupted", exit_code_after(interruption)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        message, code = f"layoutbench: {place}{error.strerror}", EXIT_FAILURE
    progress.say(message)
    return code
