"""Decides which rows a run has. A row is a contender on a workload under a harness."""

from __future__ import annotations

import re
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from runner.errors import Refusal
from runner.model import Backend, Harness, Role, Row
from runner.plan.contenders import Build, Compiled, Program, Solver
from runner.plan.workloads import Job, Puzzle

PARSER = "parsing alone"
PAGED_FROM_WORK = 1_000_000  # a smaller job is too small for the page size to matter

Joined = list[tuple[Job, Program]]  # each outside program, with each job that it joins


@dataclass(eq=False)
class Entry:
    """A row, with what it takes to sample it and what that has cost so far."""

    row: Row
    job: Job
    contender: Solver | Program | Compiled
    old: Entry | None = None  # its earlier version

    solve_seconds: float = 0.0  # in its first run
    cost: float = 0.0  # the seconds that a sample takes, with all that goes on around it
    warm_bytes: int = 0  # the memory that its latest run took
    can_duet: bool = True

    @property
    def is_running(self) -> bool:
        return self.row.status in ("missing", "ok") and self.solve_seconds > 0

    @property
    def versions(self) -> list[Entry]:
        """Itself, and its earlier version if both still run."""
        return [self, self.old] if self.old and self.old.is_running and self.is_running else [self]

    @property
    def is_yours(self) -> bool:
        """The user asked for it by name, so it gets its rounds whatever the time."""
        if isinstance(self.contender, Solver):
            return self.contender.plugin is not None
        return isinstance(self.contender, Program) and not self.contender.printer

    def earlier_version(self, contender: Solver | Program) -> Entry:
        name = self.row.contender
        row = new_row(self.job, self.row.harness, self.row.backend, "baseline", self.row.summary)
        row.contender, row.of, row.threads = f"{name} (baseline)", name, self.row.threads
        return Entry(row, self.job, contender)


def new_row(job: Job, how: Harness, name: str, role: Role, summary: str) -> Row:
    return Row(job.puzzle.name, job.workload.name, how, name, name, role, "missing", summary)


def program_entry(job: Job, program: Program) -> Entry:
    row = new_row(job, "whole-process", program.name, "outside", program.summary)
    entry = Entry(row, job, program)
    entry.old = entry.earlier_version(program.earlier) if program.earlier else None
    if program.own_input is not None:
        row.notes.append("was checked on one input only, its own")
    if program.was is not None and shlex.split(program.was) == shlex.split(program.command):
        row.notes.append("has the very same command as its --was, so no change can show")
    return entry


def thread_counts(cores: int) -> list[int]:
    """2, 4, 8 and so on, then every core."""
    cores = min(cores, 256)
    return [n for n in range(2, cores + 1) if n == cores or n.bit_count() == 1]


@dataclass
class Planner:
    build: Build
    pattern: re.Pattern[str]
    earlier: Build | None = None
    raced_earlier: set[tuple[str, str]] = field(default_factory=set)  # puzzles and back ends

    def cases(self, puzzle: Puzzle, workload: str) -> list[tuple[Backend, Role]]:
        """What the filter selects on a workload. A back end that the earlier run raced and this
        one lacks is among them, so that it is missed."""
        backends = self.build.of(puzzle.name)
        raced = {name for of, name in self.raced_earlier if of == puzzle.name}
        why = "the earlier run had it; if it is a plug-in, give it with --plugin"
        gone = sorted(raced - {backend.name for backend in backends})
        backends += [Backend(puzzle.name, name, skipped=why) for name in gone]
        auto = Backend(puzzle.name, "auto", "whichever back end `auto` chooses")
        cases: list[tuple[Backend, Role]] = [(backend, "backend") for backend in backends]
        cases += [(auto, "auto"), (Backend(puzzle.name, "parse", "not a solver"), "parser")]
        if puzzle.limit_name:
            cases.append((Backend(puzzle.name, "limit", "not a solver"), "limit"))
        return [c for c in cases if self.pattern.search(f"{puzzle.name}/{workload}/{c[0].name}")]

    def entries(self, jobs: list[Job], joined: Joined) -> list[Entry]:
        """`jobs` are those of the back ends."""
        for job in (job for job in jobs if job.is_long):
            if (peer := job.puzzle.peer) and shutil.which(peer.command.split()[0]):
                program = Program(job.puzzle.name, peer.name, peer.command, printer=peer.printer)
                joined = [*joined, (job, replace(program, summary=peer.summary))]
        found: list[Entry] = []
        every = {job.name: job for job in jobs + [job for job, _ in joined]}
        for job in sorted(every.values(), key=lambda job: job.puzzle.name):
            programs = [program for of, program in joined if of.name == job.name]
            found += self._ours(job, "in-process") if job in jobs else []
            if job in jobs and (job.workload.headline or job.is_long or programs):
                found += self._ours(job, "whole-process")
            found += [program_entry(job, program) for program in programs]
        if self.earlier and not any(entry.old for entry in found):
            cause = "the two runs share no row, so nothing could be compared"
            raise Refusal(f"--baseline: {cause}; check --filter and --plugin")
        return found

    def refuse_taken_names(self, programs: list[Program], puzzles: dict[str, Puzzle]) -> None:
        for place, program in enumerate(programs):
            taken = {other.name for other in programs[:place] if other.puzzle == program.puzzle}
            if puzzle := puzzles.get(program.puzzle):
                taken |= {each.name for each in [*self.build.of(puzzle.name), puzzle.peer] if each}
                taken |= {"auto", PARSER, puzzle.limit_name}
            if program.name in taken or re.search(r" \((baseline|\d+ threads)\)", program.name):
                raise Refusal(f"the name {program.name!r} is already taken")

    def _ours(self, job: Job, harness: Harness) -> Iterator[Entry]:
        for backend, role in self.cases(job.puzzle, job.workload.name):
            label = {"parser": PARSER, "limit": job.puzzle.limit_name}.get(role)
            if label and harness != "in-process":
                continue
            plain = self.build.solver(backend.puzzle, "+" * bool(label) + backend.name)
            solvers = {label or backend.name: plain}
            is_paged = backend.shows_pages and job.workload.work >= PAGED_FROM_WORK
            if is_paged and harness == "in-process" and not self.earlier:
                solvers[f"{backend.name} (small pages)"] = replace(plain, pages="small")
            if plain.is_threaded and job.is_long and not backend.skipped:
                for count in thread_counts(self.build.cores):
                    solvers[f"{backend.name} ({count} threads)"] = replace(plain, threads=count)
            for contender, solver in solvers.items():
                row = new_row(job, harness, backend.name, role, backend.summary)
                row.contender, row.pages, row.threads = contender, solver.pages, solver.threads
                if backend.skipped:
                    row.status, row.detail = "skipped", backend.skipped
                entry = Entry(row, job, solver)
                entry.old = self._in_baseline(entry, solver)
                yield entry

    def _in_baseline(self, entry: Entry, solver: Solver) -> Entry | None:
        row = entry.row
        if not self.earlier or row.role == "limit":
            return None
        then = replace(self.earlier.solver(row.puzzle, solver.case), threads=solver.threads)
        old = entry.earlier_version(then)
        able = [backend.name for backend in self.earlier.of(row.puzzle) if not backend.skipped]
        if row.backend in able or (able and row.role != "backend"):
            return old
        if row.status == "skipped" or (row.puzzle, row.backend) not in self.raced_earlier:
            return None
        old.row.status, old.row.detail = "skipped", "the baseline's programs lack it"
        return old
