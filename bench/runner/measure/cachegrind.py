"""Counts instructions, cache misses and mispredicted branches on a simulated CPU.

Unlike hardware counters these exist on every machine, and are the same every time.
"""

import math
import os
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from runner import children, progress
from runner.measure.programs import CLI, our_call
from runner.measure.race import Race
from runner.model import COMMANDS, Counts, Simulation
from runner.plan.contenders import Compiled, Solver
from runner.plan.rows import Entry
from runner.plan.workloads import Job
from runner.structs import program as driver

CACHE_BYTES, SMALLEST_CACHE = 10 << 20, 256 << 10  # a core's share of a last-level cache
STEADY_INSTRUCTIONS = 20_000_000  # a shorter solve is repeated, to drown what start-up varies by
TIMEOUT_SECONDS = 90
# Valgrind counts `rep stosb` as an instruction for each byte, so keep memset and memcpy from it.
TUNABLES = ":".join(f"glibc.cpu.x86_rep_{name}_threshold=0xffffffff" for name in ("stosb", "movsb"))
# By what Valgrind says. Its own words are not stored, since they may hold the user's.
TROUBLES = {
    "un\\w+ed instruction": "Valgrind lacks an instruction that it uses; build with -mno-avx512f",
    "debuginfo|dwarf": "Valgrind can't read its debugging information; build with -gdwarf-4",
}
NO_AVX512 = "Valgrind has no AVX-512; set LAYOUTBENCH_ISA=avx2 to time and count the same code"

STARTS_OTHERS = "it starts another process or program, which Cachegrind would count wrongly"

Events = Counter[str]


def count_all(race: Race) -> None:
    """Fills in the counts of each layout or command, on each puzzle's main workload."""
    if not shutil.which("valgrind"):
        race.run.counts_missing = "No simulated counts: Valgrind is not installed."
        return
    progress.show("Counting with Cachegrind")
    wide = {(b.puzzle, b.name) for b in race.run.backends if b.uses_avx512}
    wide = wide if "avx512" in race.run.machine.isa else set()
    for problem in race.run.problems:
        if able := [e for e in race.entries if e.row.puzzle == problem.name and _is_counted(e)]:
            job = max(able, key=lambda e: (e.job.workload.is_featured, e.job.workload.size)).job
            race.run.simulations.append(_scaled_down(job))
            chosen = [each for entry in able if entry.job is job for each in entry.versions]
            for entry in [e for e in chosen if (problem.name, e.row.backend) in wide]:
                chosen.remove(entry)
                _leave_out(race, entry, NO_AVX512)
            _count(race, job, chosen)


def _leave_out(race: Race, entry: Entry, cause: str) -> None:
    race.run.counts_missing += f"{entry.row.contender} was not counted: {cause}. "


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


def _count(race: Race, job: Job, entries: list[Entry]) -> None:
    """A command is counted whole. A solve is what it adds to a run that solves nothing."""
    work = max(1, race.harness.programs.work(job.puzzle, job.path, race.run.simulations[-1].size))
    # The slowest first, so that those that run together take about as long.
    events = _run_all(race, dict.fromkeys(sorted(entries, key=lambda e: -e.solve_seconds), 1))
    idle = _run_all(race, {entry: 0 for entry in events if entry.row.puzzle != COMMANDS})
    steady = {e: STEADY_INSTRUCTIONS / max(10_000, events[e]["Ir"] - idle[e]["Ir"]) for e in idle}
    repeats = {entry: 2 ** round(math.log2(times)) for entry, times in steady.items() if times > 2}
    for entry, total in (events | _run_all(race, repeats)).items():
        net = total - idle.get(entry, Events())
        figures = net["Ir"], net["DLmr"], net["DLmw"], net["Bcm"] + net["Bim"]
        entry.row.counts = Counts(*(each / work / repeats.get(entry, 1) for each in figures))


def _call(race: Race, entry: Entry, repeats: int) -> children.Call:
    solver, job, size = entry.contender, entry.job, race.run.simulations[-1].size
    if isinstance(solver, Compiled):
        return driver.call(solver.program, size, repeats, warm_ups=1)
    if not isinstance(solver, Solver):
        # The shell that all commands share would be a second program, so leave it out if we can.
        alone = replace(entry, contender=replace(solver, uses_shell=False))
        return race.harness.call(alone, repeats, race.harness.patience(entry))
    words = [job.puzzle.name, str(job.path), *job.puzzle.size_option(size)]
    words += [f"--backend={solver.case}", f"--repeat={repeats}" if repeats else "--version"]
    words += ["--threads=1"] if solver.is_threaded else []
    usual = our_call([solver.folder / CLI, *words], [solver.plugin])
    # The size of the environment would move the stack, and with it the misses.
    needed = ("LAYOUTBENCH_ISA", "LD_LIBRARY_PATH", "VALGRIND_LIB")
    few = {name: value for name, value in (usual.environment or {}).items() if name in needed}
    return replace(usual, environment=few | {"PATH": os.defpath})


def _run_all(race: Race, repeats: dict[Entry, int]) -> dict[Entry, Events]:
    simulation, scratch = race.run.simulations[-1], race.harness.scratch
    found: dict[Entry, Events] = {}
    # Fixed caches, so that the counts are the same on every machine.
    tool = [shutil.which("valgrind") or "", "--tool=cachegrind", "--trace-children=yes"]
    tool += ["--cache-sim=yes", "--branch-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64"]
    tool += [f"--LL={simulation.cache_bytes},16,64"]

    def simulated(place: int, entry: Entry) -> children.Call:
        call, report = _call(race, entry, repeats[entry]), f"{scratch}/counts-{place}.%p"
        command = [*tool, f"--cachegrind-out-file={report}", *call.command]
        environment = {**(call.environment or os.environ), "GLIBC_TUNABLES": TUNABLES}
        return replace(call, command=command, environment=environment)

    at_once = 1 if simulation.puzzle == COMMANDS else race.run.machine.cores  # commands share files
    for batch in (list(repeats)[start:][:at_once] for start in range(0, len(repeats), at_once)):
        together = [simulated(place, entry) for place, entry in enumerate(batch)]
        for place, done in enumerate(children.run_together(together, TIMEOUT_SECONDS)):
            reports = [_take_report(file) for file in scratch.glob(f"counts-{place}.*")]
            if done.code != 0:
                _leave_out(race, batch[place], _trouble(done))
            elif _is_one_program(reports, together[place].command[len(tool) + 1 :]):
                found[batch[place]] = _events_in(reports[0])
            else:
                _leave_out(race, batch[place], STARTS_OTHERS)
    return found


def _trouble(done: children.Finished) -> str:
    if done.code is None:
        return f"under Valgrind it took over {TIMEOUT_SECONDS} s; give it less to do"
    known = (cause for sign, cause in TROUBLES.items() if re.search(sign, done.err, re.IGNORECASE))
    if not (cause := next(known, "")):
        progress.say(done.err[-1000:])
    return cause or "Valgrind failed, and its message is on the terminal"


def _take_report(file: Path) -> str:
    """Cachegrind writes one for each process."""
    text = file.read_text(errors="replace")
    file.unlink()
    return text


def _is_one_program(reports: list[str], command: Sequence[str | Path]) -> bool:
    """A forked child inherits its parent's counts, and `exec` drops them and changes the name."""
    return len(reports) == 1 and f"\ncmd: {' '.join(map(str, command))}\n" in reports[0]


def _events_in(report: str) -> Events:
    lines = dict(re.findall(r"(?m)^(events|summary):(.*)", report))
    totals = map(int, lines.get("summary", "").split())
    return Counter(dict(zip(lines.get("events", "").split(), totals, strict=False)))
