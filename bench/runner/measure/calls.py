"""A Call says how to start a child process, and a Finished says what came of it."""

import math
import re
import signal
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

KEPT_BYTES = 16 << 20  # a program may print without end
COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
ERROR_LINE = re.compile(r"^(?!\s|note:).*(error|exception|panic|fatal|fault)", re.IGNORECASE)

# A shell gives these exit codes.
NOT_RUNNABLE = 126
NOT_FOUND = 127
SIGNAL_BASE = 128  # plus the number of the signal that ended the program

# This much of a failed program's output is shown.
SHOWN_LINES = 4
SHOWN_CHARACTERS = 400
LONGEST_ERROR_LINE = 200
SEARCHED_CHARACTERS = 1 << 20


@dataclass(frozen=True)
class Call:
    command: Sequence[str | Path]
    folder: Path | None = None
    environment: dict[str, str] | None = None
    most_output: float = math.inf  # bytes of standard output, past which it is ended
    kept_bytes: int = KEPT_BYTES  # of the end of each stream
    is_hashed: bool = False
    kept_first_bytes: int = 0  # of the start of standard output


class Workers(Enum):
    """A worker is a process that a program starts, and never waits for."""

    NONE = "none"
    COUNTED = "counted"  # they ended in time for their figures to be added
    RUNNING = "running"  # they were still running when it ended


@dataclass(frozen=True)
class Usage:
    """This is what a child used, in the order in which `layoutbench-micro spawn` writes it."""

    workers: Workers
    seconds: float
    peak_bytes: float
    page_faults: float
    cpu_seconds: float
    own_seconds: float  # on a core, for its first thread alone
    queued_seconds: float  # ready but without a core, for its first thread alone
    blocks_read: float

    @property
    def waiting_seconds(self) -> float:
        """Time queued behind other programs is left out, but not behind its own other threads."""
        other_threads = max(0, self.cpu_seconds - self.own_seconds)
        behind_other_programs = max(0, self.queued_seconds - other_threads)
        return self.seconds - self.cpu_seconds - behind_other_programs


@dataclass(frozen=True)
class Digest:
    """A digest stands for all that a child printed on standard output."""

    length: int = 0
    crc: int = 0  # only if the call asked for it


@dataclass(frozen=True)
class Finished:
    code: int | None  # negative for a signal; None if a limit ended it
    out: str = ""
    err: str = ""
    usage: Usage | None = None
    digest: Digest = Digest()
    flooded: bool = False
    start: bytes = b""  # of standard output, as much as the call asked for

    def ending(self) -> str:
        """Says how it ended, in words that follow its name."""
        if self.code is None:
            return "did not finish in time"
        if number := self.signal_number:
            return f"was ended by signal {number} ({signal.strsignal(number)})"
        if self.code == NOT_FOUND:
            return "was not found"
        if self.code == NOT_RUNNABLE:
            return "could not be run"
        return f"exited with {self.code}"

    @property
    def signal_number(self) -> int | None:
        """Gives the signal that ended it, if one did."""
        if self.code is None:
            return None
        if self.code < 0:
            return -self.code
        number = self.code - SIGNAL_BASE
        return number if 0 < number <= signal.SIGSYS else None

    @property
    def has_exited_by_itself(self) -> bool:
        """Tells whether it started and came to its own end, with whatever exit code."""
        return self.code not in (None, NOT_FOUND, NOT_RUNNABLE) and not self.signal_number

    def last_output(self) -> str:
        """Gives the last few lines of each stream, with the line that names an error above them."""
        errors = _last_lines(self.err)
        cause = [line[:LONGEST_ERROR_LINE] for line in _cause_in(self.err) if line not in errors]
        return printable("\n".join(_last_lines(self.out) + cause + errors))


def printable(text: str) -> str:
    """Takes out whatever could steer a terminal."""
    lines = COLOUR_CODE.sub("", text).split("\n")
    return "\n".join(_printable_line(line) for line in lines)


def _printable_line(line: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in line)


def _last_lines(stream: str) -> list[str]:
    return stream.strip()[-SHOWN_CHARACTERS:].splitlines()[-SHOWN_LINES:]


def _cause_in(errors: str) -> list[str]:
    """Finds the last line that names an error, and the line after it. A long trace may follow."""
    lines = errors[-SEARCHED_CHARACTERS:].splitlines()
    for i in reversed(range(len(lines))):
        if ERROR_LINE.match(lines[i]):
            return lines[i : i + 2]
    return []
