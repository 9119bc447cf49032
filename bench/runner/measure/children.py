"""Runs child processes, so that none outlives its time limit or this process."""

from __future__ import annotations

import contextlib
import math
import os
import re
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from runner.errors import Interrupted

KEPT_BYTES = 16 << 20  # from each end of a stream: a program may print without end
POLL_SECONDS = 0.05
CAN_PIN = sys.platform == "linux"
COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")

# Outlives us by a moment, to end the current children's process groups even after `kill -9`.
GUARD = 'while read -r line; do all=$line; done; for one in $all; do kill -s KILL -- "-$one"; done'
ERROR_LINE = re.compile(r"^(?!\s|note:).*(error|exception|panic|fatal|fault)", re.IGNORECASE)

_guard: subprocess.Popen[bytes] | None = None
_signals: list[int] = []


@dataclass(frozen=True)
class Call:
    command: Sequence[str | Path]
    folder: Path | None = None
    environment: dict[str, str] | None = None
    most_output: float = math.inf  # bytes of standard output, past which it is ended


@dataclass(frozen=True)
class Finished:
    code: int | None  # negative for a signal; None if a limit ended it
    out: str
    err: str
    flooded: bool = False

    def ending(self) -> str:
        if self.code is None:
            return "did not finish in time"
        if self.code < 0:
            return f"was ended by {_signal_name(-self.code)}"
        if 0 < self.code - 128 < signal.SIGSYS:  # how shells and hyperfine report a signal
            return f"exited with code {self.code}, which stands for {_signal_name(self.code - 128)}"
        return f"exited with code {self.code}"

    def last_output(self) -> str:
        """The last few lines of each stream, and the line that names an error above a trace."""
        out, err = (stream.strip()[-400:].splitlines()[-4:] for stream in (self.out, self.err))
        lines = self.err[-(1 << 20) :].splitlines()
        named = [i for i, line in enumerate(lines) if ERROR_LINE.match(line)]
        cause = lines[named[-1] : named[-1] + 2] if named else []
        return "\n".join([*out, *(line[:200] for line in cause if line not in err), *err])


def _signal_name(number: int) -> str:
    return f"signal {number} ({signal.strsignal(number)})"


@contextlib.contextmanager
def supervised() -> Iterator[None]:
    """Within this, a signal only takes effect in `run`, where no result is half recorded."""
    global _guard
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as nohup leaves it
        numbers.append(signal.SIGHUP)
    before = {n: signal.signal(n, lambda number, _: _signals.append(number)) for n in numbers}
    try:
        with subprocess.Popen(
            ["/bin/sh", "-c", GUARD],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as _guard:
            yield
    finally:
        _guard = None
        _signals.clear()
        for number, handler in before.items():
            signal.signal(number, handler)


def run(command: Sequence[str | Path] | Call, timeout: float) -> Finished:
    """Run a command with empty input, then end whatever is left of its process group."""
    return run_together([command if isinstance(command, Call) else Call(command)], timeout)[0]


def run_together(calls: Sequence[Call], timeout: float) -> list[Finished]:
    _raise_if_interrupted()
    with contextlib.ExitStack() as stack:
        stack.callback(_tell_guard, "")
        started = []
        for call in calls:
            try:
                child = subprocess.Popen(
                    call.command,
                    cwd=call.folder,
                    env=call.environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    start_new_session=True,
                )
            except OSError as error:
                why = f"cannot run {call.command[0]}: {error.strerror}"
                return [Finished(127, "", why)] * len(calls)
            stack.enter_context(child)
            stack.callback(_kill_group, child)
            started.append(_Child(child, _Stream(call.most_output), _Stream(math.inf)))
            _tell_guard(" ".join(str(each.process.pid) for each in started))
        return _collect(started, time.monotonic() + timeout)


@contextlib.contextmanager
def on_one_core() -> Iterator[None]:
    """Children started within this share a core. It needs CAN_PIN."""
    if sys.platform != "linux":
        raise NotImplementedError
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


class _Stream:
    def __init__(self, limit: float) -> None:
        self.head, self.tail, self.room = bytearray(), bytearray(), limit

    def add(self, data: bytes) -> None:
        (self.head if len(self.head) < KEPT_BYTES else self.tail).extend(data)
        del self.tail[:-KEPT_BYTES]
        self.room -= len(data)

    def text(self) -> str:
        return (self.head + self.tail).decode(errors="replace")


@dataclass(frozen=True)
class _Child:
    process: subprocess.Popen[bytes]
    out: _Stream
    err: _Stream


def _collect(children: list[_Child], deadline: float) -> list[Finished]:
    with selectors.DefaultSelector() as pipes:
        for child in children:
            assert child.process.stdout and child.process.stderr
            pipes.register(child.process.stdout, selectors.EVENT_READ, child.out)
            pipes.register(child.process.stderr, selectors.EVENT_READ, child.err)
        while time.monotonic() < deadline:
            running = [c.process for c in children if c.process.poll() is None and c.out.room >= 0]
            if not running:
                break
            _raise_if_interrupted()
            if pipes.get_map():
                _read_ready(pipes, POLL_SECONDS)
            else:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    running[0].wait(POLL_SECONDS)
        codes = [child.process.poll() for child in children]
        # What one left in the background would keep the pipes open.
        for child in children:
            _kill_group(child.process)
        give_up = time.monotonic() + 1
        while _read_ready(pipes, 0) and time.monotonic() < give_up:
            pass
    return [
        Finished(code, child.out.text(), child.err.text(), flooded=child.out.room < 0)
        for code, child in zip(codes, children, strict=True)
    ]


def _read_ready(pipes: selectors.BaseSelector, wait: float) -> bool:
    ready = pipes.select(wait)
    for pipe, _ in ready:
        if data := os.read(pipe.fd, 1 << 16):
            pipe.data.add(data)
        else:
            pipes.unregister(pipe.fileobj)
    return bool(ready)


def _kill_group(child: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)


def _tell_guard(group: str) -> None:
    if _guard and _guard.stdin:
        with contextlib.suppress(BrokenPipeError):
            _guard.stdin.write(f"{group}\n".encode())


def _raise_if_interrupted() -> None:
    if _signals:
        raise Interrupted(_signals[0])
