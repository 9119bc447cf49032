"""Progress goes to standard error. A terminal gets one changing line, and a log a few lines."""

import codecs
import contextlib
import io
import os
import sys
import time
from typing import Any

LOG_INTERVAL_SECONDS = 10
IN_ASCII = {"µ": "u", "×": "x", "≈": "~", "–": "-", "→": "->", "±": "+-", "…": "..."}

_next_log = 0.0


def _in_ascii(error: Any) -> tuple[str, int]:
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


def show(text: str) -> None:
    """Shows a line that the next one replaces. An empty one clears it."""
    global _next_log
    with contextlib.suppress(OSError):  # a closed terminal is no reason to lose a run
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            print(f"\r{text[: width - 1]}\x1b[K", end="", file=sys.stderr, flush=True)
        elif text and time.monotonic() >= _next_log:
            _next_log = time.monotonic() + LOG_INTERVAL_SECONDS
            say(text)


def say(text: str) -> None:
    """Prints a line that stays."""
    show("")
    with contextlib.suppress(OSError):
        print(text, file=sys.stderr, flush=True)
