"""Makes the jobs of a run: a file for each input, and answers to hold the contenders to."""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from runner.errors import EXIT_FAILURE, Refusal
from runner.measure import children
from runner.measure.programs import PATIENCE_SECONDS, Programs
from runner.model import Answer, Workload
from runner.plan import tiers
from runner.plan.contenders import Program
from runner.plan.rows import Planner
from runner.plan.workloads import YOURS, Job, Puzzle, Recipe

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
    except IsADirectoryError as error:
        raise Refusal(f"{name}: is a folder, not a file") from error
    except OSError as error:
        raise Refusal(f"{name}: {error.strerror}") from error


@dataclass(frozen=True)
class Inputs:
    programs: Programs
    scratch: Path

    def job(self, puzzle: Puzzle, text: bytes, recipe: Recipe, size: int | str | None) -> Job:
        """A size of None asks for both parts. The recipe's answers are used if they fit."""
        digest = hashlib.sha256(text).hexdigest()
        path = self._saved(text)
        if recipe.work and size == (recipe.last or None):
            steps, work = [recipe.last] if size else puzzle.parts, recipe.work
            answers = list(map(Answer, steps, recipe.values))
        else:
            answers = self.programs.agreed_answers(puzzle, path, size)
            work = self.programs.work(puzzle, path, answers[-1].at)
        last, what = answers[-1].at, puzzle.shapes.get(recipe.shape, "your input")
        summary = f"{what}, {last:,} {puzzle.unit}s"
        workload = Workload(
            puzzle.name,
            recipe.name,
            summary,
            recipe.shape,
            last,
            work,
            digest,
            answers,
            size is None,
        )
        return Job(puzzle, workload, path, recipe.is_long, recipe.max_memory)

    def generated(self, puzzle: Puzzle, recipe: Recipe, size: int | str | None) -> Job:
        text = self.programs.ask(
            "gen", puzzle.name, f"--shape={recipe.shape}", f"--seed={recipe.seed}"
        )
        return self.job(puzzle, text.encode(), recipe, size)

    def yours(self, puzzle: Puzzle, text: bytes, size: int | str | None = None) -> Job:
        return self.job(puzzle, text, Recipe(YOURS, "", YOURS, 0), size)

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
        return self.yours(puzzle, text).for_outside(f"own-{program.name}", program.part)

    def _saved(self, text: bytes) -> Path:
        """A copy, because a pipe can be read only once and a file may change."""
        path = self.scratch / f"input-{hashlib.sha256(text).hexdigest()[:12]}.txt"
        path.write_bytes(text)
        return path


def jobs_of(
    options: argparse.Namespace, texts: dict[str, bytes], inputs: Inputs, planner: Planner
) -> tuple[list[Job], list[tuple[Job, Program]]]:
    """The jobs of the back ends, and those of each outside program. `texts` are the user's inputs.

    A filter that matches nothing in this tier is tried on the larger ones.
    """
    puzzles = inputs.programs.puzzles
    for name in texts:
        inputs.require_valid(puzzles[name], options.inputs[name], texts[name])
    jobs: list[Job] = []
    for tier in options.tier, tiers.FULL:
        for name, puzzle in puzzles.items() if not jobs else ():
            jobs += _selected(puzzle, tier, texts.get(name), options.sizes[name], inputs, planner)
    if not jobs and not options.programs:
        names = (
            f"{name}/{each.name}"
            for name in puzzles
            for each in puzzles[name].recipes(options.tier, planner.pattern)
        )
        raise Refusal(
            f"--filter {planner.pattern.pattern!r} matches no puzzle/workload/backend. This tier "
            f"has {', '.join(names)}; `layoutbench list` names the back ends"
        )
    joined = []
    for program in options.programs:
        puzzle, text = puzzles[program.puzzle], texts.get(program.puzzle)
        joined += [(job, program) for job in _joined(program, puzzle, text, jobs, inputs)]
    return jobs, joined


def _selected(
    puzzle: Puzzle,
    tier: tiers.Tier,
    text: bytes | None,
    sizes: list[str | None],
    inputs: Inputs,
    planner: Planner,
) -> list[Job]:
    """The user's input or size makes `yours`, which takes the headline's place."""
    yours: dict[int, Job] = {}
    for size in sizes or [None] * (text is not None):
        job = inputs.yours(
            puzzle, text or inputs.generated(puzzle, puzzle.headline, None).path.read_bytes(), size
        )
        yours[job.workload.size] = job
    for last, job in yours.items():
        job.workload.name += f"-{last}" * (len(yours) > 1)
    jobs = [
        yours[last] for last in sorted(yours) if planner.cases(puzzle, yours[last].workload.name)
    ]

    for recipe in puzzle.recipes(tier, planner.pattern):
        if yours and not recipe.last:  # it stays as one size in its sweep, if there is a sweep
            if len(tier.includes) == 1 and recipe.name not in planner.pattern.pattern:
                continue
            recipe = replace(recipe, last=puzzle.parts[1], values=recipe.values[1:])
        if planner.cases(puzzle, recipe.name):
            jobs.append(inputs.generated(puzzle, recipe, recipe.last or None))
    return jobs


def _joined(
    program: Program, puzzle: Puzzle, text: bytes | None, jobs: list[Job], inputs: Inputs
) -> list[Job]:
    """A program that can't join any of the back ends' jobs gets the puzzle itself."""
    if program.own_input is not None:
        return [inputs.own(program)]
    same = (job for job in jobs if job.puzzle.name == puzzle.name and program.part != 1)
    if able := [job for job in same if job.workload.headline or program.is_sized(puzzle.unit)]:
        return able
    real = inputs.yours(puzzle, text) if text else inputs.generated(puzzle, puzzle.headline, None)
    if program.part == 1:
        return [real.for_outside(f"{real.workload.name}-part-1", 1)]
    is_taken = any(job.name == real.name for job in jobs)
    return [real.for_outside(f"{real.workload.name}-real") if is_taken else real]
