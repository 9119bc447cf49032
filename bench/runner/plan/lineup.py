"""Decides which rows a run has."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from runner.errors import Refusal
from runner.model import PUZZLES, Backend, Harness, Puzzle, Role, Row
from runner.plan.contenders import GOLLY, Build, OutsideProgram, Solver
from runner.plan.workloads import Job

PARSER, LIMIT = "parsing alone", "no read ever waits"
PAGED_FROM_TURNS = 1_000_000  # a smaller table is too small for the page size to matter


@dataclass(frozen=True, eq=False)
class Entrant:
    """A row that is yet to be measured: who solves what."""

    row: Row
    job: Job
    contender: Solver | OutsideProgram
    baseline: Entrant | None = None  # the same row in the earlier build

    @property
    def name(self) -> str:
        return f"{self.job.name}/{self.row.contender} ({self.row.harness})"

    @property
    def is_yours(self) -> bool:
        """The user asked for it by name, so it gets its rounds whatever the time."""
        if isinstance(self.contender, Solver):
            return self.contender.plugin is not None
        return self.contender != GOLLY

    def repeated(self, role: Role, note: str, contender: Solver | OutsideProgram) -> Entrant:
        name = self.row.contender
        row = _row(self.job, self.row.harness, self.row.backend, role, self.row.summary)
        row.contender, row.of = f"{name} ({note})", name
        row.pages, row.threads = self.row.pages, self.row.threads
        return Entrant(row, self.job, contender)


@dataclass(frozen=True)
class Lineup:
    build: Build
    pattern: re.Pattern[str]
    outside: list[OutsideProgram]
    has_golly: bool = False
    earlier: Build | None = None
    raced_earlier: tuple[Backend, ...] = ()  # the back ends in the earlier run's rows

    def entrants(self, jobs: list[Job]) -> list[Entrant]:
        self._refuse_taken_names()
        selected = [job for job in jobs if any(self._ours(job, "in-process"))]
        entrants = [entrant for job in jobs for entrant in self._on(job, selected)]
        if not entrants:
            names = ", ".join(job.name for job in jobs)
            raise Refusal(
                f"--filter {self.pattern.pattern!r} matches no puzzle/workload/backend. "
                f"This tier has {names}; `layoutbench list` names the back ends"
            )
        if not self.earlier:
            return entrants
        paired = [replace(entrant, baseline=self._baseline(entrant)) for entrant in entrants]
        if not any(entrant.baseline for entrant in paired):
            raise Refusal(
                "--baseline: the two runs share no row, so nothing could be compared; "
                "check --filter and --plugin"
            )
        return paired

    def _baseline(self, entrant: Entrant) -> Entrant | None:
        row, solver = entrant.row, entrant.contender
        if not self.earlier or not isinstance(solver, Solver) or row.role == "limit":
            return None
        old = self.earlier.solver(row.puzzle, solver.case)
        copy = entrant.repeated(
            "baseline", "baseline", replace(old, threads=solver.threads, pages=solver.pages)
        )
        if row.role != "backend" or row.backend in _able(self.earlier.backends, row.puzzle):
            return copy
        if row.status == "skipped" or row.backend not in _able(self.raced_earlier, row.puzzle):
            return None
        copy.row.status, copy.row.detail = "skipped", "the baseline's programs lack it"
        return copy

    def _backends(self, puzzle: Puzzle) -> list[Backend]:
        """With those that the earlier run raced and this one lacks, so that they are missed."""
        now = self.build.of(puzzle)
        gone = set(_able(self.raced_earlier, puzzle)) - {backend.name for backend in now}
        why = "the earlier run had it; if it is a plug-in, give it with --plugin"
        return now + [Backend(puzzle, name, skipped=why) for name in sorted(gone)]

    def _on(self, job: Job, selected: list[Job]) -> list[Entrant]:
        programs = [program for program in self.outside if _joins(program, job, selected)]
        if job.long and job in selected and self.has_golly:
            programs.append(GOLLY)
        entrants = list(self._ours(job, "in-process"))
        if job.workload.headline or job.long or programs:
            entrants += self._ours(job, "whole-process")
        for program in programs:
            summary = "Golly's QuickLife, from RLE" if program is GOLLY else "an outside program"
            row = _row(job, "whole-process", program.name, "outside", summary)
            entrants.append(Entrant(row, job, program))
        return entrants

    def _ours(self, job: Job, how: Harness) -> Iterator[Entrant]:
        puzzle = job.workload.puzzle
        backends = self._backends(puzzle)
        threaded = any(b.threaded for b in backends)
        auto = Backend(puzzle, "auto", "whichever back end `auto` chooses", threaded=threaded)
        for backend in [*backends, auto]:
            if self.pattern.search(f"{job.name}/{backend.name}"):
                role: Role = "auto" if backend is auto else "backend"
                yield from self._variants(job, how, backend, role)
        extras: list[tuple[str, str, Role]] = []
        if puzzle == "day24" or job.workload.headline:
            extras.append(("parse", PARSER, "parser"))
        if puzzle == "day15":
            extras.append(("limit", LIMIT, "limit"))
        for name, contender, role in extras:
            if how == "in-process" and self.pattern.search(f"{job.name}/{name}"):
                row = _row(job, how, name, role, "not a solver")
                row.contender = contender
                yield Entrant(row, job, self.build.solver(puzzle, f"+{name}"))

    def _variants(self, job: Job, how: Harness, backend: Backend, role: Role) -> Iterator[Entrant]:
        plain = self.build.solver(backend.puzzle, backend.name)
        solvers = {backend.name: plain}
        if backend.shows_pages and job.workload.size >= PAGED_FROM_TURNS and how == "in-process":
            solvers[f"{backend.name} (small pages)"] = replace(plain, pages="small")
        if backend.threaded and job.long and not backend.skipped:
            for count in thread_counts(self.build.cores):
                solvers[with_threads(backend.name, count)] = replace(plain, threads=count)
        for contender, solver in solvers.items():
            row = _row(job, how, backend.name, role, backend.summary)
            row.contender, row.pages, row.threads = contender, solver.pages, solver.threads
            if backend.skipped:
                row.status, row.detail = "skipped", backend.skipped
            yield Entrant(row, job, solver)

    def _refuse_taken_names(self) -> None:
        for puzzle in PUZZLES:
            taken = {b.name for b in self.build.of(puzzle)} | {"auto", GOLLY.name, PARSER, LIMIT}
            for name in (program.name for program in self.outside if program.puzzle == puzzle):
                variant = re.fullmatch(r"(.*?) \((again|baseline|\d+ threads)\).*", name)
                if name in taken or (variant and variant[1] in taken):
                    raise Refusal(f"--vs: the name {name!r} is already taken in {puzzle}")
                taken.add(name)


def _able(backends: Iterable[Backend], puzzle: Puzzle) -> list[str]:
    return [b.name for b in backends if b.puzzle == puzzle and not b.skipped]


def thread_counts(cores: int) -> list[int]:
    """2, 4, 8 and so on, then every core."""
    cores = min(cores, 256)
    return [n for n in range(2, cores + 1) if n == cores or n.bit_count() == 1]


def with_threads(backend: str, count: int) -> str:
    return f"{backend} ({count} threads)"


def _joins(program: OutsideProgram, job: Job, selected: list[Job]) -> bool:
    """It runs on the selected workloads that it can, and on the headline if there are none."""
    able = [
        other
        for other in selected
        if other.workload.puzzle == program.puzzle and (program.sized or other.workload.headline)
    ]
    return job in able if able else job.workload.headline and job.workload.puzzle == program.puzzle


def _row(job: Job, how: Harness, name: str, role: Role, summary: str) -> Row:
    return Row(job.workload.puzzle, job.workload.name, how, name, name, role, "missing", summary)
