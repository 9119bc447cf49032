"""Cachegrind counts instructions, cache misses and mispredicted branches on a simulated CPU.

Unlike hardware counters, these counts exist on every machine, and are the same every time.
"""

import math
import os
import re
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from runner import progress
from runner.measure import children
from runner.measure.calls import Call, Finished
from runner.measure.contender import Contender
from runner.model import Counts, Run, Simulation, Workload

CACHE_BYTES = 10 << 20  # one core's share of a last-level cache
SMALLEST_CACHE = 256 << 10
# A shorter solve is repeated, to drown what its start-up varies by.
STEADY_INSTRUCTIONS = 20_000_000
FEWEST_INSTRUCTIONS = 10_000
TIMEOUT_SECONDS = 90

# Valgrind counts `rep stosb` as an instruction for each byte, so keep memset and memcpy from it.
TUNABLES = "glibc.cpu.x86_rep_stosb_threshold=0xffffffff"
TUNABLES += ":glibc.cpu.x86_rep_movsb_threshold=0xffffffff"

# What we say for each message of Valgrind's. Its own words may hold the user's, so aren't stored.
TROUBLES = {
    r"un\w+ed instruction": "Valgrind lacks an instruction that it uses; build with -mno-avx512f",
    r"debuginfo|dwarf": "Valgrind can't read its debugging information; build with -gdwarf-4",
}
STARTS_OTHERS = "it starts another process or program, which Cachegrind would count wrongly"

Events = Counter[str]  # by Cachegrind's names, such as "Ir" for instructions
AnyContender = TypeVar("AnyContender", bound=Contender)


def is_ready(run: Run) -> bool:
    """Tells whether Valgrind is installed. If it is not, the run says so."""
    if not shutil.which("valgrind"):
        run.counts_missing = "No simulated counts: Valgrind is not installed."
        return False
    progress.show("Counting with Cachegrind")
    return True


def scaled_down(workload: Workload, most: int, dimensions: int) -> Simulation:
    """The simulation is some 40 times slower than the CPU, so it takes a size of `most` at most.

    The data grows as that power of the size, and the cache shrinks as the data does.
    """
    size = min(workload.size, most)
    share = (size / workload.size) ** dimensions if workload.size else 1
    cache_bytes = max(SMALLEST_CACHE, CACHE_BYTES * share)
    power_of_two = 1 << int(math.log2(cache_bytes))
    return Simulation(workload.topic, workload.name, size, power_of_two)


def leave_out(run: Run, contender: Contender, cause: str) -> None:
    run.counts_missing += f"{contender.row.contender} has no simulated counts: {cause}. "


@dataclass
class Cachegrind(Generic[AnyContender]):
    run: Run
    simulation: Simulation
    call_of: Callable[[AnyContender, int], Call]  # for a run that solves that many times

    def count_whole(self, contenders: Sequence[AnyContender]) -> None:
        """Counts all of a run. They take turns, since they may share files."""
        self.run.simulations.append(self.simulation)
        for contender, events in self._run_all(_once_each(contenders), at_once=1).items():
            contender.row.result.counts = _counts_in(events, units=1)

    def count_solves(
        self, contenders: Sequence[AnyContender], work: int, can_repeat: bool = True
    ) -> None:
        """Counts what one solve adds to a run that solves nothing, for each unit of its work."""
        self.run.simulations.append(self.simulation)
        cores = self.run.machine.cores
        busy = self._run_all(_once_each(contenders), cores)
        idle = self._run_all(dict.fromkeys(busy, 0), cores)

        repeats = {}
        for contender in idle:
            instructions = busy[contender]["Ir"] - idle[contender]["Ir"]
            wanted = STEADY_INSTRUCTIONS / max(FEWEST_INSTRUCTIONS, instructions)
            if wanted > 2 and can_repeat:
                # A power of two is the same in every run, although start-up varies a little.
                repeats[contender] = 1 << round(math.log2(wanted))
        repeated = self._run_all(repeats, cores)

        for contender in idle:
            events = repeated.get(contender, busy[contender])
            solves = repeats[contender] if contender in repeated else 1
            units = max(1, work) * solves
            contender.row.result.counts = _counts_in(events - idle[contender], units)

    def _run_all(self, solves: dict[AnyContender, int], at_once: int) -> dict[AnyContender, Events]:
        """Runs each contender for its number of solves. One that can't be counted is left out."""
        contenders = list(solves)
        counted = {}
        for start in range(0, len(contenders), at_once):
            batch = contenders[start : start + at_once]
            calls = [self.call_of(contender, solves[contender]) for contender in batch]
            counted.update(self._run_batch(batch, calls))
        return counted

    def _run_batch(
        self, batch: list[AnyContender], calls: list[Call]
    ) -> dict[AnyContender, Events]:
        scratch = batch[0].context.scratch
        stems = [scratch / f"counts-{place}" for place in range(len(batch))]
        simulated = [self._simulated(call, stem) for call, stem in zip(calls, stems, strict=True)]
        finished = children.run_together(simulated, TIMEOUT_SECONDS)

        counted = {}
        for contender, call, stem, done in zip(batch, calls, stems, finished, strict=True):
            reports = _take_reports(stem)
            if done.code != 0:
                leave_out(self.run, contender, _trouble(done))
            elif not _is_one_program(reports, call):
                leave_out(self.run, contender, STARTS_OTHERS)
            else:
                counted[contender] = _events_in(reports[0])
        return counted

    def _simulated(self, call: Call, stem: Path) -> Call:
        """The caches are fixed, so that the counts are the same on every machine."""
        command = [
            shutil.which("valgrind") or "valgrind",
            "--tool=cachegrind",
            "--trace-children=yes",
            "--cache-sim=yes",
            "--branch-sim=yes",
            "--I1=32768,8,64",
            "--D1=32768,8,64",
            f"--LL={self.simulation.cache_bytes},16,64",
            f"--cachegrind-out-file={stem}.%p",
            *call.command,
        ]
        environment = dict(call.environment or os.environ, GLIBC_TUNABLES=TUNABLES)
        return replace(call, command=command, environment=environment)


def _once_each(contenders: Sequence[AnyContender]) -> dict[AnyContender, int]:
    """The slowest come first, so that those that run together take about as long."""
    slowest_first = sorted(contenders, key=lambda contender: -contender.solve_seconds)
    return dict.fromkeys(slowest_first, 1)


def _counts_in(events: Events, units: int) -> Counts:
    return Counts(
        instructions=events["Ir"] / units,
        read_misses=events["DLmr"] / units,
        write_misses=events["DLmw"] / units,
        branch_misses=(events["Bcm"] + events["Bim"]) / units,
    )


def _trouble(done: Finished) -> str:
    if done.code is None:
        return f"under Valgrind it took over {TIMEOUT_SECONDS} s; give it less to do"
    for sign, cause in TROUBLES.items():
        if re.search(sign, done.err, re.IGNORECASE):
            return cause
    progress.say(done.err[-1000:])
    return "Valgrind failed, and its message is on the terminal"


def _take_reports(stem: Path) -> list[str]:
    """Reads and deletes Cachegrind's reports. It writes one for each process."""
    reports = []
    for file in stem.parent.glob(f"{stem.name}.*"):
        reports.append(file.read_text(errors="replace"))
        file.unlink()
    return reports


def _is_one_program(reports: list[str], call: Call) -> bool:
    """A forked child inherits its parent's counts, and `exec` drops them and changes the name."""
    command = " ".join(str(word) for word in call.command)
    return len(reports) == 1 and f"\ncmd: {command}\n" in reports[0]


def _events_in(report: str) -> Events:
    lines = dict(re.findall(r"(?m)^(events|summary):(.*)", report))
    names = lines.get("events", "").split()
    totals = [int(word) for word in lines.get("summary", "").split()]
    return Counter(dict(zip(names, totals, strict=False)))
