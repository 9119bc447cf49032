"""Counts instructions, cache misses and mispredicted branches on a simulated CPU.

Unlike hardware counters these exist on every machine, and are the same every time.
"""

from __future__ import annotations

import math
import os
import re
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from runner.measure import children
from runner.measure.children import Call
from runner.measure.lanes import Lane, Track
from runner.measure.programs import CLI, plugin_options, size_option
from runner.model import PUZZLES, Counts, Puzzle, Simulation
from runner.plan.contenders import Solver
from runner.plan.workloads import Job

# The simulation is some 40 times slower than the CPU, so a larger job is scaled down to these.
LARGEST: dict[Puzzle, int] = {"day15": 3_000_000, "day24": 100}
CACHE_BYTES, SMALLEST_CACHE = 10 << 20, 256 << 10  # a core's share of a last-level cache
STEADY_INSTRUCTIONS = 20_000_000  # a shorter solve is repeated, to drown what start-up varies by
TIMEOUT_SECONDS = 90

Events = Counter[str]


def count_all(track: Track, lanes: list[Lane], scratch: Path) -> None:
    """Fills in the counts of each back end, and of its baseline, on each puzzle's main workload."""
    run, valgrind = track.recorder.run, shutil.which("valgrind")
    if not valgrind:
        run.counts_missing = "Valgrind is not installed"
        return
    subjects: list[_Subject] = []
    for puzzle in PUZZLES:
        able = [lane for lane in lanes if lane.row.puzzle == puzzle and _is_layout(lane)]
        if not able:
            continue
        job = max((lane.entrant.job for lane in able), key=_importance)
        simulation = _scaled_down(job)
        work = max(1, track.programs.work(puzzle, job.path, simulation.size))
        run.simulations.append(simulation)
        for lane in (each for x in able if x.entrant.job is job for each in x.with_baseline):
            subjects.append(
                _Subject(lane, valgrind, simulation, work, scratch / f"cg{len(subjects):03}")
            )

    # The slowest first, so that those that run together take about as long.
    subjects.sort(key=lambda subject: -subject.expected_seconds)
    track.progress.show("Counting with Cachegrind")
    once = _run_all({subject: ["--repeat", "1"] for subject in subjects}, run.machine.cores)
    repeats = {
        s: 2 ** max(0, round(math.log2(STEADY_INSTRUCTIONS / e["Ir"])))
        for s, e in once.items()
        if e["Ir"] < STEADY_INSTRUCTIONS
    }
    # A short solve is the difference that repeats make. A long one is all but the start-up.
    others = {s: ["--repeat", str(1 + repeats[s])] if s in repeats else ["--version"] for s in once}
    for subject, events in _run_all(others, run.machine.cores).items():
        net = events - once[subject] if subject in repeats else once[subject] - events
        per = subject.work * repeats.get(subject, 1)
        figures = net["Ir"], net["DLmr"], net["DLmw"], net["Bcm"] + net["Bim"]
        subject.lane.row.counts = Counts(*(figure / per for figure in figures))


def _is_layout(lane: Lane) -> bool:
    row = lane.row
    plain = row.role == "backend" and row.contender == row.backend and row.harness == "in-process"
    return plain and lane.is_running and not row.keeps_answers


def _importance(job: Job) -> tuple[bool, int]:
    return job.workload.is_featured, job.workload.size


def _scaled_down(job: Job) -> Simulation:
    """The cache shrinks as the data does: with the turns, or with the square of the days."""
    puzzle, full = job.workload.puzzle, job.workload.size
    size = min(full, LARGEST[puzzle])
    share = (size / full) ** (1 if puzzle == "day15" else 2) if full else 1
    cache = 2 ** int(math.log2(max(SMALLEST_CACHE, CACHE_BYTES * share)))
    return Simulation(puzzle, job.workload.name, size, cache)


@dataclass(eq=False)
class _Subject:
    lane: Lane
    valgrind: str
    simulation: Simulation
    work: int
    report: Path

    @property
    def expected_seconds(self) -> float:
        full = self.lane.entrant.job.workload.size
        return self.lane.solve_seconds * (self.simulation.size / full if full else 1)

    def call(self, options: list[str]) -> Call:
        solver, simulation = self.lane.entrant.contender, self.simulation
        assert isinstance(solver, Solver)
        # Fixed caches, so that the counts are the same on every machine.
        command = [self.valgrind, "--tool=cachegrind", "--cache-sim=yes", "--branch-sim=yes"]
        command += ["--I1=32768,8,64", "--D1=32768,8,64", f"--LL={simulation.cache_bytes},16,64"]
        command += [f"--cachegrind-out-file={self.report}", str(solver.folder / CLI)]
        command += [simulation.puzzle, str(self.lane.entrant.job.path), "--backend", solver.case]
        command += size_option(simulation.puzzle, simulation.size) + plugin_options([solver.plugin])
        command += ["--threads", "1"] if simulation.puzzle == "day24" else []
        # The size of the environment would move the stack, and with it the misses.
        needed = ("LAYOUTBENCH_ISA", "LD_LIBRARY_PATH", "VALGRIND_LIB")
        environment = {name: os.environ[name] for name in needed if name in os.environ}
        return Call(command + options, environment=environment | {"PATH": os.defpath})

    def events(self) -> Events:
        text = self.report.read_text(errors="replace")
        names, totals = (re.findall(rf"(?m)^{key}:(.*)", text)[0] for key in ("events", "summary"))
        return Counter(dict(zip(names.split(), map(int, totals.split()), strict=True)))


def _run_all(options: dict[_Subject, list[str]], at_once: int) -> dict[_Subject, Events]:
    """Leaves out any that Valgrind can't run, as with AVX-512, or that takes too long."""
    subjects, found = list(options), dict[_Subject, Events]()
    for start in range(0, len(subjects), at_once):
        batch = subjects[start : start + at_once]
        finished = children.run_together([s.call(options[s]) for s in batch], TIMEOUT_SECONDS)
        found |= {s: s.events() for s, done in zip(batch, finished, strict=True) if done.code == 0}
    return found
