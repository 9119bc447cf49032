"""Progress on standard error: one changing line on a terminal, and a line now and then in a log."""

from __future__ import annotations

import codecs
import contextlib
import io
import os
import sys
import time

LOG_INTERVAL_SECONDS = 10
IN_ASCII = {"µ": "u", "×": "x", "≈": "~", "–": "-", "→": "->", "±": "+-", "…": "..."}


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return IN_ASCII.get(error.object[error.start], "?"), error.start + 1


codecs.register_error("in-ascii", _in_ascii)


def fit_streams() -> None:
    """Spells out any sign that the terminal's encoding lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="in-ascii")


def duration(seconds: float) -> str:
    minutes, rest = divmod(max(1, round(seconds)), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


class Progress:
    def __init__(self) -> None:
        self.terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self.next_log = 0.0

    def show(self, text: str) -> None:
        if self.terminal:
            with contextlib.suppress(OSError):
                width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
                _write(f"\r{text[: width - 1]}\x1b[K")
        elif time.monotonic() >= self.next_log:
            self.next_log = time.monotonic() + LOG_INTERVAL_SECONDS
            _write(text + "\n")

    def say(self, text: str) -> None:
        """A line that stays."""
        self.clear()
        _write(text + "\n")

    def clear(self) -> None:
        if self.terminal:
            _write("\r\x1b[K")


def _write(text: str) -> None:
    # A closed terminal is no reason to lose a run.
    with contextlib.suppress(OSError):
        sys.stderr.write(text)
        sys.stderr.flush()
