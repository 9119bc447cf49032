"""Counts instructions, cache misses and mispredicted branches on a simulated CPU.

Unlike hardware counters these exist on every machine, and are the same every time.
"""

import math
import os
import re
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

from runner import progress
from runner.measure import children
from runner.measure.children import Call
from runner.measure.programs import CLI, our_call
from runner.measure.session import Session
from runner.model import COMMANDS, Counts, Simulation
from runner.plan.contenders import Solver
from runner.plan.rows import Entry
from runner.plan.workloads import Job

CACHE_BYTES, SMALLEST_CACHE = 10 << 20, 256 << 10  # a core's share of a last-level cache
STEADY_INSTRUCTIONS = 20_000_000  # a shorter solve is repeated, to drown what start-up varies by
TIMEOUT_SECONDS = 90

Events = Counter[str]


def count_all(session: Session) -> None:
    """Fills in the counts of each layout or command, on each puzzle's main workload."""
    if not shutil.which("valgrind"):
        session.run.counts_missing = "Valgrind is not installed"
        return
    progress.show("Counting with Cachegrind")
    for problem in session.run.problems:
        able = [e for e in session.entries if e.row.puzzle == problem.name and _is_counted(e)]
        jobs = sorted(
            (e.job for e in able), key=lambda j: (j.workload.is_featured, j.workload.size)
        )
        entries = [each for entry in able if entry.job is jobs[-1] for each in entry.versions]
        session.run.simulations += map(_scaled_down, jobs[-1:])
        if problem.name == COMMANDS:
            _count_commands(session, entries)
        elif entries:
            _count_layouts(session, entries)


def _is_counted(entry: Entry) -> bool:
    row = entry.row
    plain = row.role == "backend" and row.contender == row.backend and row.harness == "in-process"
    return (plain or row.puzzle == COMMANDS) and entry.is_running and not row.keeps_answers


def _scaled_down(job: Job) -> Simulation:
    """The simulation is some 40 times slower than the CPU. The cache shrinks as the data does."""
    full, size = job.workload.size, min(job.workload.size, job.puzzle.most_counted)
    share = (size / full) ** job.puzzle.dimensions if full else 1
    cache = 2 ** int(math.log2(max(SMALLEST_CACHE, CACHE_BYTES * share)))
    return Simulation(job.puzzle.name, job.workload.name, size, cache)


def _count_commands(session: Session, entries: list[Entry]) -> None:
    """One at a time, since they may want the same files."""
    for entry in reversed(entries):
        call = session.harness.call(entry, 1, session.harness.patience(entry))
        for events in _run_all(session, {entry: call}).values():
            entry.row.counts = _counts(events, 1)


def _count_layouts(session: Session, entries: list[Entry]) -> None:
    job, simulation = entries[0].job, session.run.simulations[-1]
    work = max(1, session.harness.programs.work(job.puzzle, job.path, simulation.size))

    def call(entry: Entry, option: str) -> Call:
        solver = entry.contender
        assert isinstance(solver, Solver)
        words = [job.puzzle.name, str(job.path), *job.puzzle.size_option(simulation.size), option]
        words += [f"--backend={solver.case}", *["--threads=1"] * solver.is_threaded]
        usual = our_call([solver.folder / CLI, *words], [solver.plugin])
        # The size of the environment would move the stack, and with it the misses.
        needed = ("LAYOUTBENCH_ISA", "LD_LIBRARY_PATH", "VALGRIND_LIB")
        few = {name: value for name, value in (usual.environment or {}).items() if name in needed}
        return replace(usual, environment=few | {"PATH": os.defpath})

    # The slowest first, so that those that run together take about as long.
    entries = sorted(entries, key=lambda entry: -entry.solve_seconds)
    once = _run_all(session, {entry: call(entry, "--repeat=1") for entry in entries})
    repeats = {
        entry: 2 ** max(0, round(math.log2(STEADY_INSTRUCTIONS / events["Ir"])))
        for entry, events in once.items()
        if events["Ir"] < STEADY_INSTRUCTIONS
    }
    # A short solve is the difference that repeats make. A long one is all but the start-up.
    others = {
        e: call(e, f"--repeat={1 + repeats[e]}" if e in repeats else "--version") for e in once
    }
    for entry, events in _run_all(session, others).items():
        net = events - once[entry] if entry in repeats else once[entry] - events
        entry.row.counts = _counts(net, work * repeats.get(entry, 1))


def _counts(events: Events, per: int) -> Counts:
    figures = events["Ir"], events["DLmr"], events["DLmw"], events["Bcm"] + events["Bim"]
    return Counts(*(figure / per for figure in figures))


def _run_all(session: Session, calls: dict[Entry, Call]) -> dict[Entry, Events]:
    """Leaves out any that Valgrind can't run, as with AVX-512, or that takes too long."""
    # Fixed caches, so that the counts are the same on every machine.
    last_level, scratch = session.run.simulations[-1].cache_bytes, session.harness.scratch
    tool = [shutil.which("valgrind") or "", "--tool=cachegrind", "--trace-children=yes"]
    tool += ["--cache-sim=yes", "--branch-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64"]
    tool += [f"--LL={last_level},16,64"]

    def simulated(place: int, entry: Entry) -> Call:
        report = f"--cachegrind-out-file={scratch}/counts-{place}.%p"
        return replace(calls[entry], command=[*tool, report, *calls[entry].command])

    cores, found = session.run.machine.cores, dict[Entry, Events]()
    for batch in (list(calls)[start:][:cores] for start in range(0, len(calls), cores)):
        together = [simulated(place, entry) for place, entry in enumerate(batch)]
        for place, done in enumerate(children.run_together(together, TIMEOUT_SECONDS)):
            events = sum(map(_take_events, scratch.glob(f"counts-{place}.*")), Events())
            found |= {batch[place]: events} if done.code == 0 else {}
    return found


def _take_events(report: Path) -> Events:
    """Of one process."""
    lines = dict(re.findall(r"(?m)^(events|summary):(.*)", report.read_text(errors="replace")))
    report.unlink()
    totals = map(int, lines.get("summary", "").split())
    return Counter(dict(zip(lines.get("events", "").split(), totals, strict=False)))
