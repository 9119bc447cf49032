"""Decides which rows a run has."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from runner.errors import Refusal
from runner.model import PUZZLES, Backend, Harness, Puzzle, Role, Row
from runner.plan.contenders import GOLLY, Build, OutsideProgram, Solver
from runner.plan.workloads import Job, for_outside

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
            return self.contender.plugin is not None or self.job.workload.is_for_outside
        return self.is_your_program

    @property
    def is_your_program(self) -> bool:
        return isinstance(self.contender, OutsideProgram) and self.contender != GOLLY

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
    own_jobs: dict[OutsideProgram, Job]  # for those with --own-input
    has_golly: bool = False
    earlier: Build | None = None
    raced_earlier: tuple[Backend, ...] = ()  # the back ends in the earlier run's rows

    def entrants(self, jobs: list[Job], headlines: dict[Puzzle, Job]) -> list[Entrant]:
        """An outside program that can't join any of `jobs` runs on its puzzle's headline."""
        self._refuse_taken_names()
        selected = [job for job in jobs if any(self._ours(job, "in-process"))]
        joined: dict[str, list[OutsideProgram]] = defaultdict(list)
        every = {job.name: job for job in jobs}
        for program in self.outside:
            for job in self._jobs_of(program, jobs, headlines[program.puzzle]):
                joined[every.setdefault(job.name, job).name].append(program)
        for job in (job for job in selected if job.long and self.has_golly):
            joined[job.name].append(GOLLY)
        in_order = sorted(every.values(), key=lambda job: job.workload.puzzle)
        entrants = [entrant for job in in_order for entrant in self._on(job, joined[job.name])]
        if not entrants:
            names = ", ".join(job.name for job in jobs)
            raise Refusal(
                f"--filter {self.pattern.pattern!r} matches no puzzle/workload/backend. "
                f"This tier has {names}; `layoutbench list` names the back ends"
            )
        paired = [replace(entrant, baseline=self._baseline(entrant)) for entrant in entrants]
        if self.earlier and not any(entrant.baseline for entrant in paired):
            raise Refusal(
                "--baseline: the two runs share no row, so nothing could be compared; "
                "check --filter and --plugin"
            )
        return paired

    def _baseline(self, entrant: Entrant) -> Entrant | None:
        row, solver = entrant.row, entrant.contender
        if isinstance(solver, OutsideProgram):
            was = solver.earlier
            return entrant.repeated("baseline", "baseline", was) if was else None
        if not self.earlier or row.role == "limit" or not self._is_selected(entrant.job, solver):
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

    def names(self, job: Job) -> bool:
        """Whether the filter asks for this very workload, and not just for any, as `.*` does."""
        cases = [backend.name for backend in self.build.of(job.workload.puzzle)]
        other = job.name[:-1] + ("7" if job.name[-1].isdigit() else "q")
        matches = [
            any(
                self.pattern.search(f"{name}/{case}") for case in [*cases, "auto", "parse", "limit"]
            )
            for name in (job.name, other)
        ]
        return matches == [True, False]

    def _is_selected(self, job: Job, solver: Solver) -> bool:
        name = f"{job.name}/{solver.case.removeprefix('+')}"
        return not job.workload.is_for_outside and bool(self.pattern.search(name))

    def _jobs_of(self, program: OutsideProgram, jobs: list[Job], headline: Job) -> list[Job]:
        if program in self.own_jobs:
            summary = f"the input of {program.name}"
            return [
                for_outside(self.own_jobs[program], f"own-{program.name}", summary, program.part)
            ]
        if program.part == 1:
            return [for_outside(headline, f"{headline.workload.name}-part-1", "part 1 alone", 1)]
        selected = (job for job in jobs if any(self._ours(job, "in-process")))
        same_puzzle = (job for job in selected if job.workload.puzzle == program.puzzle)
        if able := [job for job in same_puzzle if program.sized or job.workload.headline]:
            return able
        if any(job.name == headline.name and not job.workload.headline for job in jobs):
            # A job of one size has taken the headline's name, but this program can't be sized.
            return [for_outside(headline, f"{headline.workload.name}-real", "the real size", None)]
        return [headline]

    def _on(self, job: Job, programs: list[OutsideProgram]) -> list[Entrant]:
        puzzle, entrants = job.workload.puzzle, list[Entrant]()
        if not job.workload.is_for_outside:
            entrants += self._ours(job, "in-process")
            if job.workload.headline or job.long or programs:
                entrants += self._ours(job, "whole-process")
        # Programs on different inputs can be compared only through one back end.
        fastest = max(self.build.built_in(puzzle), key=lambda backend: backend.preference)
        raced = {entrant.row.backend for entrant in entrants if entrant.row.role == "backend"}
        apart = any(program.puzzle == puzzle for program in self.own_jobs)
        if programs and programs != [GOLLY] and fastest.name not in raced and (apart or not raced):
            entrants += self._variants(job, "whole-process", fastest, "backend")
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
    return [b.name for b in backends if b.puzzle == puzzle and not (b.skipped or b.delegates)]


def thread_counts(cores: int) -> list[int]:
    """2, 4, 8 and so on, then every core."""
    cores = min(cores, 256)
    return [n for n in range(2, cores + 1) if n == cores or n.bit_count() == 1]


def with_threads(backend: str, count: int) -> str:
    return f"{backend} ({count} threads)"


def _row(job: Job, how: Harness, name: str, role: Role, summary: str) -> Row:
    return Row(job.workload.puzzle, job.workload.name, how, name, name, role, "missing", summary)
