#!/usr/bin/env python3
"""Shows, on this machine, that the gate and the ranks neither cry wolf nor miss a slowdown.

Each proof runs bench/run.sh many times, and must come out right 19 times in 20.
"""

import argparse
import contextlib
import csv
import os
import shlex
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CLI = Path(os.environ.get("LAYOUTBENCH_BUILD_DIR", ROOT / "build")).absolute() / "bin/layoutbench"


def work(percent: int) -> str:
    """Real work of about a tenth of a second."""
    floor = ROOT / "bench/inputs/day24-lobby.txt"
    return shlex.join([str(CLI), "day24", str(floor), "--backend=dense", f"--repeat={7 * percent}"])


def planted(new: str, old: str) -> list[str]:
    return [f"./planted {new}", "--was", f"./planted {old}"]


# The options of each proof, and the exit code or the ranks that are right.
PROOFS: dict[str, tuple[list[str], int | list[str]]] = {
    "waiting": (planted("cpu=108 sleep=2480", "cpu=100 sleep=2100"), 1),
    "jitter": (planted("cpu=20 sleep=40 jitter=200", "cpu=20 sleep=10 jitter=200"), 1),
    "spikes": (planted("cpu=150 spike=4", "cpu=150"), 1),
    "chance": (planted("cpu=60 chance=8", "cpu=60"), 1),
    "chance-together": ([*planted("cpu=60 chance=8", "cpu=60"), "--together"], 1),
    "slightly-more": ([work(103), "--was", work(100), "--threshold=1", "--together"], 1),
    "unchanged": ([work(100), "--was", work(100)], 0),
    "unchanged-together": ([work(100), "--was", work(100), "--together"], 0),
    "unchanged-busy": ([work(100), "--was", work(100)], 0),
    "level": ([work(100), work(100)], ["1", "1"]),
    "much-more": ([work(100), work(125)], ["1", "2"]),
    "suite": (["--baseline", "before"], 0),
}


def comes_out_right(options: list[str], right: int | list[str], folder: Path) -> bool:
    """A run that comes out wrong shows what it said, so that the cause can be found."""
    out = Path(tempfile.mkdtemp(dir=folder))
    command = [str(ROOT / "bench/run.sh"), "--quick", "--out", str(out), *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if not (out / "results.csv").exists():
        sys.exit(f"a run gave no results:\n{done.stderr}")
    rows = list(csv.DictReader((out / "results.csv").read_text().splitlines()))
    if any(row["status"] not in ("ok", "skipped") for row in rows):
        sys.exit(f"a row failed, which proves nothing:\n{done.stderr}")

    rows.sort(key=lambda row: row["contender"])
    ranks = [row["rank"] for row in rows]
    is_right = done.returncode == right if isinstance(right, int) else ranks == right
    if not is_right:
        print(f"This run came out wrong:\n{textwrap.indent(done.stdout, '    ')}", flush=True)
    return is_right


def keep_every_core_busy(stack: contextlib.ExitStack) -> None:
    for _ in range(os.cpu_count() or 1):
        spinner = subprocess.Popen([sys.executable, "-c", "while True: pass"])
        stack.callback(spinner.kill)


def prove(name: str, times: int, folder: Path) -> bool:
    started = time.monotonic()
    with contextlib.ExitStack() as stack:
        if name == "unchanged-busy":
            keep_every_core_busy(stack)
        if name == "suite":
            first = [str(ROOT / "bench/run.sh"), "--quick", "--rounds=1", "--out=before"]
            subprocess.run(first, cwd=folder, capture_output=True, check=True)
            times = 1
        right = sum(comes_out_right(*PROOFS[name], folder) for _ in range(times))
    minutes = (time.monotonic() - started) / 60
    print(f"{name}: right {right} times in {times}, in {minutes:.1f} minutes", flush=True)
    return right >= times - times // 20


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PROOFS, help="may be repeated")
    parser.add_argument("--times", type=int, default=20, help="the suite runs only once")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        source = ROOT / "tests/runner/planted.c"
        subprocess.run(["cc", "-O2", source, "-o", "planted"], cwd=folder, check=True)
        proven = [prove(name, options.times, Path(folder)) for name in options.only or PROOFS]
    return 0 if all(proven) else 1


if __name__ == "__main__":
    sys.exit(main())
