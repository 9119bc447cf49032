"""Decides which rows a run has."""

from __future__ import annotations

import dataclasses
import functools
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from runner.errors import Refusal
from runner.measure import harness
from runner.measure.harness import Solver, Timer
from runner.measure.programs import PUZZLES, Backend, Programs
from runner.model import Harness, Role, Row, Sample
from runner.plan.outside import Outside
from runner.plan.workloads import Job

GOLLY = Outside("day24", "golly", "bgolly -a QuickLife -m {days} -i {days} {input}")
PARSER, LIMIT = "parsing alone", "no read ever waits"
PAGED_BACKEND = "flat"
PAGED_FROM_TURNS = 1_000_000  # a smaller table is too small for the page size to matter


@dataclass(eq=False)
class Entry:
    """A row, and the means to fill it."""

    row: Row
    job: Job
    timer: Timer
    solver: Solver | None = None  # one of these two is set
    program: Outside | None = None
    check: Sample | None = None  # the solve that checked its answers
    round_seconds: float = 0.0
    iterations: int = 1
    rounds: int = 0

    @property
    def solve_seconds(self) -> float:
        return self.check.seconds if self.check else 0.0

    @property
    def name(self) -> str:
        return f"{self.job.name}/{self.row.contender} ({self.row.harness})"


@dataclass(frozen=True)
class Lineup:
    programs: Programs
    scratch: Path
    pattern: re.Pattern[str]
    outsiders: list[Outside]
    earlier: Programs | None = None

    def entries(self, jobs: list[Job]) -> list[list[Entry]]:
        """The entries of each job that has any."""
        self._refuse_taken_names()
        selected = [job for job in jobs if any(self._ours(job, "in-process"))]
        fields = [self._field(job, selected) for job in jobs]
        if not any(fields):
            names = ", ".join(job.name for job in jobs)
            raise Refusal(
                f"--filter {self.pattern.pattern!r} matches no puzzle/workload/backend. "
                f"This tier has {names}; `layoutbench list` names the back ends"
            )
        return [field for field in fields if field]

    def twin(self, entry: Entry) -> Entry:
        return self._copy(entry, "twin", "again", self.programs, None)

    def baseline(self, entry: Entry) -> Entry | None:
        """The same row for the earlier build, if that has the back end."""
        if self.earlier is None or entry.row.role != "backend" or entry.row.status == "skipped":
            return None
        for old in self.earlier.backends:
            if (old.puzzle, old.name) == (entry.row.puzzle, entry.row.backend) and not old.skipped:
                return self._copy(entry, "baseline", "baseline", self.earlier, old.plugin)
        return None

    def _copy(
        self, entry: Entry, role: Role, note: str, programs: Programs, plugin: Path | None
    ) -> Entry:
        assert entry.solver
        solver, original = entry.solver, entry.row
        if programs is not solver.programs:
            solver = dataclasses.replace(solver, programs=programs, plugin=plugin)
        row = _row(entry.job, original.harness, original.backend, role, original.summary)
        row.contender, row.of = f"{original.contender} ({note})", original.contender
        return self._entry(row, entry.job, solver)

    def _field(self, job: Job, selected: list[Job]) -> list[Entry]:
        guests = [self._guest(p, job) for p in self.outsiders if _joins(p, job, selected)]
        if job.long and job in selected and shutil.which("bgolly"):
            guests.append(self._golly(job))
        entries = list(self._ours(job, "in-process"))
        if job.workload.headline or job.long or guests:
            entries += self._ours(job, "whole-process")
        return entries + guests

    def _ours(self, job: Job, how: Harness) -> Iterator[Entry]:
        puzzle = job.workload.puzzle
        backends = [b for b in self.programs.backends if b.puzzle == puzzle]
        threaded = any(b.threaded for b in backends)
        auto = Backend(puzzle, "auto", "whichever back end `auto` chooses", threaded)
        for backend in [*backends, auto]:
            if self.pattern.search(f"{job.name}/{backend.name}"):
                yield from self._variants(
                    job, how, backend, "auto" if backend is auto else "backend"
                )
        extras: list[tuple[str, str, Role]] = []
        if puzzle == "day24" or job.workload.headline:
            extras.append(("parse", PARSER, "parser"))
        if puzzle == "day15":
            extras.append(("limit", LIMIT, "limit"))
        for name, contender, role in extras:
            if how == "in-process" and self.pattern.search(f"{job.name}/{name}"):
                row = _row(job, how, name, role, "not a solver")
                row.contender = contender
                yield self._entry(row, job, Solver(self.programs, f"+{name}"))

    def _variants(self, job: Job, how: Harness, backend: Backend, role: Role) -> Iterator[Entry]:
        plain = Solver(self.programs, backend.name, backend.plugin)
        solvers = {backend.name: plain}
        paged = backend.name == PAGED_BACKEND and job.workload.size >= PAGED_FROM_TURNS
        if paged and how == "in-process":
            for pages in ("small", "huge") if job.workload.headline else ("small",):
                solvers[f"{backend.name} ({pages} pages)"] = dataclasses.replace(plain, pages=pages)
        if backend.threaded and job.long and not backend.skipped:
            for count in thread_counts(int(self.programs.about["cores"])):
                name = with_threads(backend.name, count)
                solvers[name] = dataclasses.replace(plain, threads=count)
        for contender, solver in solvers.items():
            row = _row(job, how, backend.name, role, backend.summary)
            row.contender = contender
            if backend.skipped:
                row.status, row.detail = "skipped", backend.skipped
            yield self._entry(row, job, solver)

    def _entry(self, row: Row, job: Job, solver: Solver) -> Entry:
        row.pages, row.threads = solver.pages, solver.threads
        make = harness.InProcess if row.harness == "in-process" else harness.our_process
        return Entry(row, job, make(solver, job, self.scratch), solver)

    def _guest(self, program: Outside, job: Job) -> Entry:
        row = _row(job, "whole-process", program.name, "outside", "an outside program")
        timer = harness.outside_process(program, job, self.programs.micro, self.scratch)
        return Entry(row, job, timer, program=program)

    def _golly(self, job: Job) -> Entry:
        @functools.cache
        def rle() -> bytes:
            return self.programs.ask("day24", job.path, "--days", "0", "--rle").encode()

        row = _row(job, "whole-process", GOLLY.name, "outside", "Golly's QuickLife, from RLE")
        timer = harness.outside_process(GOLLY, job, self.programs.micro, self.scratch, rle)
        return Entry(row, job, timer, program=GOLLY)

    def _refuse_taken_names(self) -> None:
        for puzzle in PUZZLES:
            taken = {b.name for b in self.programs.backends if b.puzzle == puzzle}
            taken |= {"auto", GOLLY.name, PARSER, LIMIT}
            for name in (program.name for program in self.outsiders if program.puzzle == puzzle):
                variant = re.fullmatch(r"(.*?) \((again|baseline|\d+ threads)\).*", name)
                if name in taken or (variant and variant[1] in taken):
                    raise Refusal(f"--vs: the name {name!r} is already taken in {puzzle}")
                taken.add(name)


def thread_counts(cores: int) -> list[int]:
    """2, 4, 8 and so on, then every core."""
    cores = min(cores, 256)
    return [n for n in range(2, cores + 1) if n == cores or n.bit_count() == 1]


def with_threads(backend: str, count: int) -> str:
    return f"{backend} ({count} threads)"


def _joins(program: Outside, job: Job, selected: list[Job]) -> bool:
    """It runs on the selected workloads that it can, and on the headline if there are none."""
    able = [
        other
        for other in selected
        if other.workload.puzzle == program.puzzle and (program.sized or other.workload.headline)
    ]
    return job in able if able else job.workload.headline and job.workload.puzzle == program.puzzle


def _row(job: Job, how: Harness, name: str, role: Role, summary: str) -> Row:
    return Row(job.workload.puzzle, job.workload.name, how, name, name, role, "missing", summary)
