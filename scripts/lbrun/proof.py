"""Shows, on this machine, that the rounds and statistics neither cry wolf nor miss a slowdown.

PYTHONPATH=scripts python3 -m lbrun.proof --bin build/bin
"""

from __future__ import annotations

import argparse
import math
import statistics
import sys
from pathlib import Path

from runner.analyse import stats
from runner.errors import EXIT_FAILURE, Failure, Refusal, exit_code_of
from runner.measure import children, folders
from runner.measure.harness import InProcess
from runner.measure.programs import Programs
from runner.model import Sample
from runner.plan import schedule, tiers
from runner.plan.workloads import job_for
from runner.progress import Progress

SOLVE_SECONDS = 0.001
ROUNDS = 20
MOST_FALSE_ALARMS, LEAST_CAUGHT = 3 / 20, 18 / 20
TIMEOUT_SECONDS = 60


def millisecond_workload(programs: Programs, scratch: Path) -> tuple[InProcess, float]:
    """Day 15 on `auto`, with as many turns as take about a millisecond."""
    path = scratch / "game.txt"
    path.write_text(programs.ask("gen", "day15"))
    turns, seconds = 100_000, SOLVE_SECONDS
    for _ in range(4):
        turns = math.ceil(turns * SOLVE_SECONDS / seconds)
        job = job_for("day15", path, programs.agreed_answers("day15", path, turns))
        timer = InProcess(programs.build.solver("day15", "auto"), job, scratch)
        seconds = statistics.median(
            timer.sample(10, True, TIMEOUT_SECONDS).seconds for _ in range(5)
        )
    return timer, seconds


def compare(timer: InProcess, seconds: float, planted: bool, seed: str) -> stats.Ratio:
    """The planted contender really does five solves for every four that it is credited with."""
    credited = 4 * math.ceil(tiers.DEFAULT.sample_seconds / seconds / 4)
    done = (credited * 5 // 4 if planted else credited, credited)
    samples: tuple[list[Sample], list[Sample]] = ([], [])
    for number in range(ROUNDS):
        for side in schedule.balanced_order(2, number, seed):
            total = timer.sample(done[side], True, TIMEOUT_SECONDS).seconds * done[side]
            samples[side].append(Sample(number, total / credited, credited))
    ratio = stats.paired_ratio(*samples)
    assert ratio
    return ratio


def prove(programs: Programs, scratch: Path, count: int) -> bool:
    timer, seconds = millisecond_workload(programs, scratch)
    progress, false_alarms, caught = Progress(), 0, 0
    for number in range(1, count + 1):
        progress.show(f"Comparison {number}/{count}")
        false_alarms += compare(timer, seconds, False, f"{number}").verdict in ("faster", "slower")
        caught += compare(timer, seconds, True, f"{number}").verdict == "slower"
    progress.clear()
    most, least = math.floor(MOST_FALSE_ALARMS * count), math.ceil(LEAST_CAUGHT * count)
    turns = timer.job.workload.size
    print(f"Day 15, {turns:,} turns: {seconds * 1000:.2f} ms a solve, {ROUNDS} rounds")
    print(f"Same against same: {false_alarms} of {count} claimed a difference (at most {most} may)")
    print(f"Planted 25% slowdown: {caught} of {count} caught it (at least {least} must)")
    return false_alarms <= most and caught >= least


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m lbrun.proof", description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"), help="the built programs")
    parser.add_argument("--comparisons", type=int, default=20, help="of each kind")
    options = parser.parse_args()
    if options.comparisons < 1:
        parser.error("--comparisons must be at least 1")
    with folders.scratch() as scratch, children.supervised():
        try:
            proven = prove(Programs(options.bin), scratch, options.comparisons)
        except Failure as failure:
            raise Refusal(f"auto: {failure.status}: {failure.detail}", EXIT_FAILURE) from None
    return 0 if proven else EXIT_FAILURE


if __name__ == "__main__":
    sys.exit(exit_code_of(main))
