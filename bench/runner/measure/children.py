"""Runs one child process at a time, so that none outlives its time limit or this process."""

from __future__ import annotations

import contextlib
import os
import re
import selectors
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from runner.errors import Interrupted

KEPT_BYTES = 16 << 20  # from each end of a stream: a program may print without end
POLL_SECONDS = 0.05
COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")

# Outlives us by a moment, to end the current child's process group even after `kill -9`.
GUARD = 'while read -r line; do group=$line; done; [ -z "$group" ] || kill -s KILL -- "-$group"'

_guard: subprocess.Popen[bytes] | None = None
_signals: list[int] = []


@dataclass(frozen=True)
class Finished:
    code: int | None  # negative for a signal; None if the time limit ended it
    out: str
    err: str

    def ending(self) -> str:
        if self.code is None:
            return "did not finish in time"
        if self.code < 0:
            return f"was ended by signal {-self.code} ({signal.strsignal(-self.code)})"
        return f"exited with code {self.code}"

    def last_output(self) -> str:
        """The last few lines of each stream."""
        tails = (stream.strip()[-400:].splitlines()[-4:] for stream in (self.out, self.err))
        return "\n".join(line for tail in tails for line in tail)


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


def run(command: Sequence[str | Path], timeout: float) -> Finished:
    """Run a command with empty input, then end whatever is left of its process group."""
    _raise_if_interrupted()
    try:
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        return Finished(127, "", f"cannot run {command[0]}: {error.strerror}")
    with child:
        try:
            _tell_guard(str(child.pid))
            return _collect(child, time.monotonic() + timeout)
        finally:
            _kill_group(child)
            _tell_guard("")


def _collect(child: subprocess.Popen[bytes], deadline: float) -> Finished:
    assert child.stdout and child.stderr
    out, err = _Stream(), _Stream()
    with selectors.DefaultSelector() as pipes:
        pipes.register(child.stdout, selectors.EVENT_READ, out)
        pipes.register(child.stderr, selectors.EVENT_READ, err)
        while child.poll() is None and time.monotonic() < deadline:
            _raise_if_interrupted()
            if pipes.get_map():
                _read_ready(pipes, POLL_SECONDS)
            else:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.wait(POLL_SECONDS)
        code = child.poll()
        # What it left in the background would keep the pipes open.
        _kill_group(child)
        give_up = time.monotonic() + 1
        while _read_ready(pipes, 0) and time.monotonic() < give_up:
            pass
    return Finished(code, out.text(), err.text())


class _Stream:
    def __init__(self) -> None:
        self.head, self.tail = bytearray(), bytearray()

    def add(self, data: bytes) -> None:
        (self.head if len(self.head) < KEPT_BYTES else self.tail).extend(data)
        del self.tail[:-KEPT_BYTES]

    def text(self) -> str:
        return (self.head + self.tail).decode(errors="replace")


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
