"""Makes the jobs of a run: a file for each input, and answers to hold the contenders to."""

import argparse
import errno
import hashlib
import os
import re
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

from runner import children
from runner.errors import EXIT_FAILURE, Refusal
from runner.measure.programs import PATIENCE_SECONDS, Programs
from runner.model import Answer, Workload
from runner.plan.contenders import Program
from runner.plan.rows import Joined, Planner
from runner.plan.tiers import FULL, Tier
from runner.plan.workloads import YOUR_INPUT, Job, Puzzle, Recipe, Size

MAX_INPUT_BYTES = 256 << 20


def read_input(name: str) -> bytes:
    """One byte past the limit is enough for the parser to refuse an endless stream."""
    if not name:
        raise Refusal("the name of an input file is empty")
    if name == "-":
        return sys.stdin.buffer.read(MAX_INPUT_BYTES + 1) if sys.stdin else b""
    try:
        with Path(name).open("rb") as file:
            return file.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        cause = "is a folder, not a file" if error.errno == errno.EISDIR else error.strerror
        raise Refusal(f"{name}: {cause}") from error


@dataclass(frozen=True)
class Inputs:
    programs: Programs
    scratch: Path
    texts: dict[str, bytes] = field(default_factory=dict)  # the user's inputs, by puzzle

    def generated(self, puzzle: Puzzle, recipe: Recipe) -> bytes:
        options = f"--shape={recipe.shape}", f"--seed={recipe.seed}"
        return self.programs.ask("gen", puzzle.name, *options).encode()

    def job(self, puzzle: Puzzle, recipe: Recipe, size: Size, text: bytes = b"") -> Job:
        """The recipe's input, unless there is `text`, and its answers if they are for that size."""
        text = text or self.generated(puzzle, recipe)
        path = self._saved(text)
        if recipe.work and size == (recipe.last or None):
            steps, work = [recipe.last] if size else puzzle.parts, recipe.work
            answers = list(map(Answer, steps, recipe.values))
        else:
            answers = self.programs.agreed_answers(puzzle, path, size)
            work = self.programs.work(puzzle, path, answers[-1].at)
        last, digest = answers[-1].at, hashlib.sha256(text).hexdigest()
        summary = f"{puzzle.shapes.get(recipe.shape, 'your choice')}, {last:,} {puzzle.unit}s"
        names = puzzle.name, recipe.name, summary, recipe.shape
        workload = Workload(*names, last, work, digest, answers, headline=size is None)
        return Job(puzzle, workload, path, recipe.is_long, recipe.max_memory)

    def require_valid(self, puzzle: Puzzle, name: str, text: bytes) -> None:
        """Passes on the reader's error or notice, under the name that the user gave the input."""
        path = self._saved(text)
        parse = [str(self.programs.cli), puzzle.name, str(path), *puzzle.size_option(1)]
        done = children.run(parse, PATIENCE_SECONDS)
        message = done.err.strip().replace(str(path), "<stdin>" if name == "-" else name)
        if done.code != 0:
            code = done.code if done.code in (2, 3) else EXIT_FAILURE
            raise Refusal(message or f"layoutbench {done.ending()}", code, placed=True)
        if message:
            print(message, file=sys.stderr)

    def own(self, program: Program) -> Job:
        """The puzzle on a program's --own-input."""
        puzzle, name = self.programs.puzzles[program.puzzle], program.own_input or ""
        is_list = puzzle.is_one_line and re.fullmatch(r"[\[(]?[\d\s,;]+[\])]?", name)
        if is_list and not os.path.isfile(name):  # noqa: PTH113 (never raises)
            name, text = "--own-input", name.encode()
        elif name == "-":
            raise Refusal("--own-input: needs the file that the program reads, not standard input")
        else:
            text = read_input(os.path.expanduser(name))  # noqa: PTH111
        self.require_valid(puzzle, name, text)
        job = self.job(puzzle, YOUR_INPUT, None, text)
        return job.for_outside(f"own-{program.name}", program.part)

    def _saved(self, text: bytes) -> Path:
        """A copy, because a pipe can be read only once and a file may change."""
        path = self.scratch / f"input-{hashlib.sha256(text).hexdigest()[:12]}.txt"
        path.write_bytes(text)
        return path

    def jobs(self, options: argparse.Namespace, planner: Planner) -> tuple[list[Job], Joined]:
        """The jobs of the back ends, and those of each outside program.

        A filter that matches nothing in this tier is tried on the larger ones.
        """
        puzzles, jobs = self.programs.puzzles, list[Job]()
        for name, text in self.texts.items():
            self.require_valid(puzzles[name], options.inputs[name], text)
        for tier in options.tier, FULL:
            for name, puzzle in puzzles.items() if not jobs else ():
                jobs += self._chosen(puzzle, tier, options.sizes[name], planner)
        if not jobs and not options.programs:
            names = (f"{name}/{each.name}" for name in puzzles for each in puzzles[name].timed)
            cause = f"--filter {planner.pattern.pattern!r} matches no puzzle/workload/backend"
            raise Refusal(f"{cause}. There are {', '.join(names)}; see also `layoutbench list`")
        return jobs, [(job, each) for each in options.programs for job in self._joined(each, jobs)]

    def _chosen(self, puzzle: Puzzle, tier: Tier, sizes: list[Size], planner: Planner) -> list[Job]:
        """The user's input or size makes `yours`, which takes the headline's place."""
        text = self.texts.get(puzzle.name) or self.generated(puzzle, puzzle.headline)
        sizes = sizes or [None for name in self.texts if name == puzzle.name]
        made = (self.job(puzzle, YOUR_INPUT, size, text) for size in sizes)
        yours = {job.workload.size: job for job in made}
        for last, job in yours.items():
            job.workload.name += f"-{last}" if len(yours) > 1 else ""
        jobs = [yours[last] for last in sorted(yours)]
        for recipe in puzzle.recipes(tier, planner.pattern):
            if yours and not recipe.last:  # it stays as one size in its sweep, if there is a sweep
                if len(tier.includes) == 1 and recipe.name not in planner.pattern.pattern:
                    continue
                recipe = replace(recipe, last=puzzle.parts[1], values=recipe.values[1:])
            if planner.cases(puzzle, recipe.name):
                jobs.append(self.job(puzzle, recipe, recipe.last or None))
        return [job for job in jobs if planner.cases(puzzle, job.workload.name)]

    def _joined(self, program: Program, jobs: list[Job]) -> list[Job]:
        """A program that can't join any of the back ends' jobs gets the puzzle itself."""
        puzzle, text = self.programs.puzzles[program.puzzle], self.texts.get(program.puzzle, b"")
        if program.own_input is not None:
            return [self.own(program)]
        same = (job for job in jobs if job.puzzle.name == puzzle.name and program.part != 1)
        if able := [job for job in same if job.workload.headline or program.is_sized(puzzle.unit)]:
            return able
        real = self.job(puzzle, YOUR_INPUT if text else puzzle.headline, None, text)
        if program.part == 1:
            return [real.for_outside(f"{real.workload.name}-part-1", 1)]
        is_taken = any(job.name == real.name for job in jobs)
        return [real.for_outside(f"{real.workload.name}-real") if is_taken else real]
