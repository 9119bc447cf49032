"""A run can stop with a Refusal, and one of its rows with a Failure."""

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
    """The run can't go on. The message is complete, and is meant for the user.

    It gets the program's name in front, unless it is `placed`, and so starts with a file's name.
    """

    def __init__(self, message: str, exit_code: int = EXIT_USAGE, *, placed: bool = False) -> None:
        super().__init__(message if placed else f"layoutbench: {message}")
        self.exit_code = exit_code


class Failure(Exception):
    """One contender gave no right answer. The others carry on.

    `detail` is stored and shared, so it holds only our own words. Whatever the contender printed
    goes in `output`, which only its owner sees.
    """

    def __init__(self, status: Status, detail: str, output: str = "") -> None:
        super().__init__(detail)
        self.status = status
        self.detail = detail
        self.output = output
        self.answers: list[Answer] = []  # the wrong ones, where they are known

    def __str__(self) -> str:
        summary = f"{self.status}: {self.detail}"
        return f"{summary}\n{self.output}" if self.output else summary


def exit_code_after(interruption: KeyboardInterrupt) -> int:
    """An interruption holds the number of the signal that caused it, or else it was Ctrl-C."""
    number = interruption.args[0] if interruption.args else signal.SIGINT
    return 128 + int(number)


def exit_code_of(action: Callable[[], int]) -> int:
    """Runs the action, and turns every expected failure into a message and an exit code."""
    progress.fit_streams()
    try:
        return action()
    except Refusal as refusal:
        progress.say(str(refusal))
        return refusal.exit_code
    except KeyboardInterrupt as interruption:
        progress.say("layoutbench: interrupted")
        return exit_code_after(interruption)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        progress.say(f"layoutbench: {place}{error.strerror}")
        return EXIT_FAILURE
