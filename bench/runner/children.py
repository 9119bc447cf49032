"""Runs child processes, so that none outlives its time limit or this process.

Each runs under `layoutbench-micro spawn`, which measures it and ends all its descendants.
"""

import contextlib
import math
import os
import re
import selectors
import signal
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

KEPT_BYTES = 16 << 20  # of the end of a stream: a program may print without end
POLL_SECONDS = 0.05
CAN_PIN = sys.platform == "linux"
COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
ERROR_LINE = re.compile(r"^(?!\s|note:).*(error|exception|panic|fatal|fault)", re.IGNORECASE)

_spawn: list[Path] = []  # layoutbench-micro, and a folder for its reports
_signals: list[int] = []


@dataclass(frozen=True)
class Call:
    command: Sequence[str | Path]
    folder: Path | None = None
    environment: dict[str, str] | None = None
    most_output: float = math.inf  # bytes of standard output, past which it is ended
    kept_bytes: int = KEPT_BYTES  # of the end of each stream
    is_hashed: bool = False


@dataclass(frozen=True)
class Usage:
    """As `layoutbench-micro spawn` writes it."""

    workers: str  # "none", "counted" or "running"
    seconds: float
    peak_bytes: float
    page_faults: float
    cpu_seconds: float
    own_seconds: float  # on a core, of its first thread alone
    queued_seconds: float  # for a core, likewise
    blocks_read: float

    @property
    def waiting_seconds(self) -> float:
        """Time queued behind other programs is left out, but not behind its own other threads."""
        others = max(0, self.cpu_seconds - self.own_seconds)
        return self.seconds - self.cpu_seconds - max(0, self.queued_seconds - others)


@dataclass(frozen=True)
class Finished:
    code: int | None  # negative for a signal; None if a limit ended it
    out: str = ""
    err: str = ""
    usage: Usage | None = None
    digest: tuple[int, int] = (0, 0)  # the length and CRC of its standard output, if it is hashed
    flooded: bool = False

    def ending(self) -> str:
        if self.code is None:
            return "did not finish in time"
        number = -self.code if self.code < 0 else self.code - 128  # as shells and hyperfine give it
        if 0 < number <= signal.SIGSYS:
            return f"was ended by signal {number} ({signal.strsignal(number)})"
        return f"exited with code {self.code}"

    def last_output(self) -> str:
        """The last few lines of each stream, and the line that names an error above a trace."""
        out, err = (stream.strip()[-400:].splitlines()[-4:] for stream in (self.out, self.err))
        lines = self.err[-(1 << 20) :].splitlines()
        named = [i for i, line in enumerate(lines) if ERROR_LINE.match(line)]
        cause = lines[named[-1] : named[-1] + 2] if named else []
        text = "\n".join([*out, *(line[:200] for line in cause if line not in err), *err])
        return "".join(c if c == "\n" or c.isprintable() else " " for c in COLOUR.sub("", text))


@contextlib.contextmanager
def supervised(micro: Path, scratch: Path) -> Iterator[None]:
    """Within this, a signal only takes effect in `run`, where no result is half recorded."""
    is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    numbers = [signal.SIGINT, signal.SIGTERM, *([] if is_under_nohup else [signal.SIGHUP])]
    before = {n: signal.signal(n, lambda number, _: _signals.append(number)) for n in numbers}
    _spawn[:] = micro, scratch
    try:
        yield
    finally:
        _spawn.clear()
        _signals.clear()
        for number, handler in before.items():
            signal.signal(number, handler)


def run(command: Sequence[str | Path] | Call, timeout: float) -> Finished:
    """Runs a command with empty input."""
    return run_together([command if isinstance(command, Call) else Call(command)], timeout)[0]


def ask(command: Sequence[str | Path] | Call) -> str:
    """The standard output of a quick command, or nothing if it fails."""
    done = run(command, 120)
    return done.out.strip() if done.code == 0 else ""


def run_together(calls: Sequence[Call], timeout: float) -> list[Finished]:
    _raise_if_interrupted()
    deadline = time.monotonic() + timeout
    with contextlib.ExitStack() as stack, selectors.DefaultSelector() as pipes:
        try:
            started = [_Child(call, number, stack) for number, call in enumerate(calls)]
        except OSError as error:
            cause = f"cannot run {error.filename}: {error.strerror}"
            return [Finished(127, err=cause) for _ in calls]
        for stream, owner in ((pipe, child) for child in started for pipe in child.kept if pipe):
            pipes.register(stream, selectors.EVENT_READ, owner)
        while pipes.get_map() and time.monotonic() < deadline:
            _raise_if_interrupted()
            ready = pipes.select(POLL_SECONDS)
            for pipe, _ in ready:
                if not pipe.data.read(pipe.fileobj):
                    pipes.unregister(pipe.fileobj)
            # A flood ends it, and so does a process that is out of our reach and holds a pipe open.
            has_ended = not ready and all(child.process.poll() is not None for child in started)
            if has_ended or any(child.has_flooded for child in started):
                break
        return [child.finish(0 if pipes.get_map() else 1) for child in started]


@contextlib.contextmanager
def on_one_core() -> Iterator[None]:
    """Children started within this share a core. It needs CAN_PIN."""
    assert sys.platform == "linux"
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


class _Child:
    def __init__(self, call: Call, number: int, stack: contextlib.ExitStack) -> None:
        self.report = _spawn[1] / f"usage-{number}.txt" if _spawn else None
        self.process = subprocess.Popen(
            [_spawn[0], "spawn", self.report, *call.command] if self.report else call.command,
            cwd=call.folder,
            env=call.environment,
            stdin=subprocess.DEVNULL,
            # A program can tell /dev/null from a pipe, and grep then stops at its first match.
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        stack.enter_context(self.process)
        stack.callback(self.process.terminate)
        self.kept = {self.process.stdout: bytearray(), self.process.stderr: bytearray()}
        self.call = call
        self.printed = 0
        self.crc = 0

    @property
    def has_flooded(self) -> bool:
        return self.printed > self.call.most_output

    def read(self, pipe: IO[bytes]) -> bool:
        """False at the end of the stream."""
        data = os.read(pipe.fileno(), 1 << 16)
        self.kept[pipe] += data
        del self.kept[pipe][: -self.call.kept_bytes]
        if pipe is self.process.stdout:
            self.printed += len(data)
            if self.call.is_hashed:
                self.crc = zlib.crc32(data, self.crc)
        return bool(data)

    def finish(self, patience: float) -> Finished:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        code, usage = self.process.returncode, None
        if code == 0 and self.report:
            status, *figures, workers = self.report.read_text().split()
            code, usage = int(status), Usage(workers, *map(float, figures))
        out, err = (data.decode(errors="replace") for data in self.kept.values())
        return Finished(code, out, err, usage, (self.printed, self.crc), self.has_flooded)


def _raise_if_interrupted() -> None:
    if _signals:
        raise KeyboardInterrupt(_signals[0])
