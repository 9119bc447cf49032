"""hyperfine times one run of a whole process.

It can exit 0 on a broken run, so nothing relies on its exit code. A time exists only if it wrote
one, and the exit code that counts is the one in its report.
"""

import json
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from runner.measure.calls import Call

OLDEST_VERSION = (1, 14)  # the first with --output
ENDED_BY_A_SIGNAL = 128  # its report has null for that


@dataclass(frozen=True)
class Timed:
    exit_code: int
    seconds: float
    cpu_seconds: float


def timing(call: Call, report: Path) -> Call:
    """Makes the call in which hyperfine runs that one, and passes its output through."""
    command = [
        "hyperfine",
        "--shell=none",
        "--style=none",
        "--ignore-failure",
        "--runs=1",
        "--output=inherit",
        f"--export-json={report}",
        shlex.join(str(word) for word in call.command),
    ]
    return replace(call, command=command)


def read(report: Path) -> Timed | None:
    try:
        data = json.loads(report.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    if not data.get("results"):
        return None

    (result,) = data["results"]
    if data.get("schema_version", 1) == 1:
        code = result["exit_codes"][0]
        seconds = result["median"]
        cpu_seconds = result["user"] + result["system"]
    else:
        summary = result["summary"]
        code = result["measurements"][0]["exit_code"]
        seconds = summary["time_wall_clock"]["median"]
        cpu_seconds = summary["time_user"]["mean"] + summary["time_system"]["mean"]
    return Timed(ENDED_BY_A_SIGNAL if code is None else code, seconds, cpu_seconds)
