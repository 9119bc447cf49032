"""Shows, on this machine, that the rounds and statistics neither cry wolf nor miss a slowdown.

PYTHONPATH=scripts python3 -m lbrun.proof --bin build/bin
"""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import functools
import io
import math
import statistics
import sys
import time
from pathlib import Path

from runner.analyse import stats
from runner.benchmark import Plant, benchmark
from runner.errors import EXIT_FAILURE, Failure, Refusal, exit_code_of
from runner.measure import children, folders, harness
from runner.measure.children import Call, Finished
from runner.measure.harness import InProcess
from runner.measure.programs import Programs
from runner.model import PUZZLES, Puzzle, Row, Sample
from runner.plan import schedule, tiers
from runner.plan.options import parse
from runner.plan.workloads import Job, job_for
from runner.progress import Progress

SOLVE_SECONDS = 0.001
ROUNDS = 20
MOST_FALSE_ALARMS, LEAST_CAUGHT = 3 / 20, 18 / 20
TIMEOUT_SECONDS = 60
GATE_ERRORS, VERDICT_SECONDS = 1 / 20, 30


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
            harness.sample(timer, 10, True, TIMEOUT_SECONDS).seconds for _ in range(5)
        )
    return timer, seconds


def compare(timer: InProcess, seconds: float, planted: bool, seed: str) -> stats.Ratio:
    """The planted contender really does five solves for every four that it is credited with."""
    credited = 4 * math.ceil(tiers.DEFAULT.sample_seconds / seconds / 4)
    done = (credited * 5 // 4 if planted else credited, credited)
    samples: tuple[list[Sample], list[Sample]] = ([], [])
    for number in range(ROUNDS):
        for side in schedule.balanced_order(2, number, seed):
            total = harness.sample(timer, done[side], True, TIMEOUT_SECONDS).seconds * done[side]
            samples[side].append(Sample(number, total / credited, credited))
    ratio = stats.paired_ratio(*samples)
    assert ratio
    return ratio


def prove_ranks(programs: Programs, scratch: Path, count: int) -> bool:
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


@dataclasses.dataclass
class ExtraSolves:
    """Really does more solves than it is credited with."""

    timer: InProcess
    factor: float
    credited: int = 1

    def probe(self, row: Row, timeout: float) -> Sample:
        return self.timer.probe(row, timeout)

    def call(self, iterations: int, warm_up: bool) -> Call:
        self.credited = iterations
        return self.timer.call(round(iterations * self.factor), warm_up)

    def read(self, done: Finished, timeout: float) -> Sample:
        sample = self.timer.read(done, timeout)
        scale = sample.iterations / self.credited
        cpu = sample.cpu_seconds and sample.cpu_seconds * scale
        return Sample(0, sample.seconds * scale, self.credited, cpu_seconds=cpu)


def slowed(programs: Programs, factor: float) -> Plant:
    """A short solve is repeated more often. A game that is played once gets more turns."""

    def plant(timer: InProcess) -> harness.Timer:
        job = timer.job
        if job.workload.puzzle == "day24":
            return ExtraSolves(timer, factor)
        return ExtraTurns(timer, longer(job.path, round(job.workload.size * factor)))

    @functools.cache
    def longer(path: Path, turns: int) -> Job:
        return job_for("day15", path, programs.agreed_answers("day15", path, turns))

    return plant


@dataclasses.dataclass
class ExtraTurns:
    """Plays a longer game than it is credited with."""

    timer: InProcess
    longer: Job

    def probe(self, row: Row, timeout: float) -> Sample:
        sample = dataclasses.replace(self.timer, job=self.longer).probe(row, timeout)
        row.answers = self.timer.job.workload.answers
        return sample

    def call(self, iterations: int, warm_up: bool) -> Call:
        return dataclasses.replace(self.timer, job=self.longer).call(iterations, warm_up)

    def read(self, done: Finished, timeout: float) -> Sample:
        return self.timer.read(done, timeout)


def prove_gate(options: argparse.Namespace, puzzle: Puzzle, scratch: Path) -> bool:
    """Whole runs of `--quick --baseline` on one row, by default the one that `auto` prefers."""
    programs, count = Programs(options.bin), options.comparisons
    preferred = max(programs.build.built_in(puzzle), key=lambda backend: backend.preference)
    row = f"{puzzle}/.*/{getattr(options, puzzle) or preferred.name}$"
    common = ["--bin", options.bin, "--data", options.data, "--results", scratch]
    common += ["--quick", "--filter", row]

    def run(words: list[object], plant: Plant | None = None) -> tuple[int, float]:
        started, unseen = time.monotonic(), io.StringIO()
        with contextlib.redirect_stdout(unseen), contextlib.redirect_stderr(unseen):
            code = benchmark(parse(list(map(str, common + words))), plant, reports=False)
        if code not in (0, EXIT_FAILURE):
            raise Refusal(f"a run exited with code {code}:\n{unseen.getvalue()}", code)
        return code, time.monotonic() - started

    run(["--rounds", 1, "--out", scratch / puzzle])
    gate = ["--baseline", scratch / puzzle, "--threshold", options.threshold]
    plant, progress, same, planted = (
        slowed(programs, 1 + options.slowdown / 100),
        Progress(),
        [],
        [],
    )
    for number in range(1, count + 1):
        progress.show(f"The gate on {row}: {number}/{count}")
        same.append(run(gate))
        planted.append(run(gate, plant))
    progress.clear()
    alarms, caught = (sum(code for code, _ in runs) for runs in (same, planted))
    allowed, longest = math.floor(GATE_ERRORS * count), max(took for _, took in same + planted)
    print(f"The gate on {row}, with a threshold of {options.threshold:g}%")
    print(f"No change: {alarms} of {count} failed (at most {allowed} may)")
    print(f"Planted {options.slowdown:g}% slowdown: {caught} of {count} failed", end=" ")
    print(f"(at least {count - allowed} must)")
    print(
        f"The longest verdict took {longest:.0f} s (under {VERDICT_SECONDS} s is asked)", flush=True
    )
    return alarms <= allowed and caught >= count - allowed and longest < VERDICT_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m lbrun.proof", description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, default=Path("build/bin"), help="the built programs")
    add("--data", type=Path, default=Path("bench/inputs"), help="the workloads")
    add("--comparisons", type=int, default=20, help="of each kind")
    add("--only", choices=["ranks", *PUZZLES], help="one proof; a puzzle stands for its gate")
    add("--slowdown", type=float, default=5, help="the percentage to plant for the gate")
    add("--threshold", type=float, default=2, help="the gate's")
    for puzzle in PUZZLES:
        add(f"--{puzzle}", metavar="BACKEND", help="the back end to gate")
    options = parser.parse_args()
    if options.comparisons < 1 or not options.slowdown > 0:
        parser.error("--comparisons and --slowdown must be above 0")
    proven = []
    with folders.scratch() as scratch:
        try:
            if options.only in (None, "ranks"):
                with children.supervised():
                    proven.append(prove_ranks(Programs(options.bin), scratch, options.comparisons))
        except Failure as failure:
            raise Refusal(f"auto: {failure.status}: {failure.detail}", EXIT_FAILURE) from None
        proven += [prove_gate(options, p, scratch) for p in PUZZLES if options.only in (None, p)]
    return 0 if all(proven) else EXIT_FAILURE


if __name__ == "__main__":
    sys.exit(exit_code_of(main))
