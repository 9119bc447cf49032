"""Child processes are run here, so that none outlives its time limit or the runner.

Within `supervised`, each runs under `layoutbench-micro spawn`, which measures it and ends all its
descendants.
"""

import contextlib
import os
import selectors
import signal
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from runner.measure.calls import NOT_FOUND, Call, Digest, Finished, Usage, Workers

POLL_SECONDS = 0.05
ASKING_SECONDS = 120
READ_BYTES = 1 << 16
CAN_PIN = sys.platform == "linux"


@dataclass
class _Supervisor:
    micro: Path
    scratch: Path  # for the reports of `spawn`
    signals: list[int] = field(default_factory=list)  # those that have come


_supervisor: _Supervisor | None = None


@contextlib.contextmanager
def supervised(micro: Path, scratch: Path) -> Iterator[None]:
    """Within this, a signal takes effect only while a child runs, so no result is half recorded."""
    global _supervisor
    supervisor = _Supervisor(micro, scratch)

    def note_signal(number: int, _frame: object) -> None:
        supervisor.signals.append(number)

    numbers = [signal.SIGINT, signal.SIGTERM]
    is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    if not is_under_nohup:
        numbers.append(signal.SIGHUP)
    usual_handlers = {number: signal.signal(number, note_signal) for number in numbers}
    _supervisor = supervisor
    try:
        yield
    finally:
        _supervisor = None
        for number, handler in usual_handlers.items():
            signal.signal(number, handler)


@contextlib.contextmanager
def on_one_core() -> Iterator[None]:
    """Children that are started within this share a core. It needs CAN_PIN."""
    assert sys.platform == "linux"
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def run(command: Sequence[str | Path] | Call, timeout: float) -> Finished:
    """Runs a command with empty input."""
    call = command if isinstance(command, Call) else Call(command)
    return run_together([call], timeout)[0]


def ask(command: Sequence[str | Path]) -> str:
    """Gives the standard output of a quick command, or nothing if it fails."""
    done = run(command, ASKING_SECONDS)
    return done.out.strip() if done.code == 0 else ""


def run_together(calls: Sequence[Call], timeout: float) -> list[Finished]:
    raise_if_interrupted()
    deadline = time.monotonic() + timeout
    with contextlib.ExitStack() as stack:
        try:
            started = [_Child(call, number, stack) for number, call in enumerate(calls)]
        except OSError as error:
            cause = f"cannot run {error.filename}: {error.strerror}"
            return [Finished(NOT_FOUND, err=cause) for _ in calls]
        is_drained = _drain(started, deadline)
        # A child that has closed its streams is about to exit.
        return [child.finish(patience=1 if is_drained else 0) for child in started]


def _drain(started: list["_Child"], deadline: float) -> bool:
    """Reads what the children print. Gives true if every stream came to its end."""
    with selectors.DefaultSelector() as pipes:
        for child in started:
            for stream in child.kept:
                pipes.register(stream, selectors.EVENT_READ, child)
        while pipes.get_map() and time.monotonic() < deadline:
            raise_if_interrupted()
            ready = pipes.select(POLL_SECONDS)
            for pipe, _ in ready:
                if not pipe.data.read(pipe.fileobj):
                    pipes.unregister(pipe.fileobj)
            if any(child.has_flooded for child in started):
                break
            # A process that is out of our reach may hold a pipe open for ever.
            if not ready and all(child.has_exited for child in started):
                break
        return not pipes.get_map()


def raise_if_interrupted() -> None:
    """Any long work between two children should call this now and then."""
    if _supervisor and _supervisor.signals:
        raise KeyboardInterrupt(_supervisor.signals[0])


class _Child:
    """A child is a running process, with the end of what it has printed so far."""

    def __init__(self, call: Call, number: int, stack: contextlib.ExitStack) -> None:
        self.call = call
        self.report: Path | None = None
        command = call.command
        if _supervisor:
            self.report = _supervisor.scratch / f"usage-{number}.txt"
            command = [_supervisor.micro, "spawn", self.report, *command]
        self.process = subprocess.Popen(
            command,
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
        assert self.process.stdout and self.process.stderr
        self.kept = {self.process.stdout: bytearray(), self.process.stderr: bytearray()}
        self.start = bytearray()
        self.printed = 0
        self.crc = 0

    @property
    def has_flooded(self) -> bool:
        return self.printed > self.call.most_output

    @property
    def has_exited(self) -> bool:
        return self.process.poll() is not None

    def read(self, pipe: IO[bytes]) -> bool:
        """Gives false at the end of the stream."""
        data = os.read(pipe.fileno(), READ_BYTES)
        self.kept[pipe] += data
        del self.kept[pipe][: -self.call.kept_bytes]
        if pipe is self.process.stdout:
            self.start += data[: self.call.kept_first_bytes - len(self.start)]
            self.printed += len(data)
            if self.call.is_hashed:
                self.crc = zlib.crc32(data, self.crc)
        return bool(data)

    def finish(self, patience: float) -> Finished:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        code = self.process.returncode
        usage = None
        if code == 0 and self.report:
            status, *figures, workers = self.report.read_text().split()
            code = int(status)
            usage = Usage(Workers(workers), *map(float, figures))
        out, err = (data.decode(errors="replace") for data in self.kept.values())
        digest = Digest(self.printed, self.crc)
        return Finished(code, out, err, usage, digest, self.has_flooded, bytes(self.start))
