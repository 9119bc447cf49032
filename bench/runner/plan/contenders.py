"""The two kinds of contender: a case of our own programs, and an outside program."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from runner.errors import Refusal
from runner.model import PUZZLES, UNIT, Backend, Puzzle

EXAMPLE = "--vs 'day15:mine=python3 solve.py {input}'"
LONGEST_NAME = 60


@dataclass(frozen=True)
class Build:
    """A folder with our two programs, and the back ends that they have."""

    folder: Path
    backends: list[Backend]
    plugins: dict[tuple[Puzzle, str], Path]  # the file of each back end that is not built in
    cores: int

    def of(self, puzzle: Puzzle) -> list[Backend]:
        """One that delegates has no layout to rank and no vote to give; `auto` stands for it."""
        return [b for b in self.backends if b.puzzle == puzzle and not b.delegates]

    def built_in(self, puzzle: Puzzle) -> list[Backend]:
        """Those that can run here."""
        able = (backend for backend in self.of(puzzle) if not backend.skipped)
        return [backend for backend in able if not backend.plugin]

    def solver(self, puzzle: Puzzle, case: str) -> Solver:
        return Solver(self.folder, case, self.plugins.get((puzzle, case)))


@dataclass(frozen=True)
class Solver:
    """A case of one build of our own programs, with its settings."""

    folder: Path
    case: str
    plugin: Path | None = None
    threads: int = 1
    pages: str = "auto"


@dataclass(frozen=True)
class OutsideProgram:
    puzzle: Puzzle
    name: str
    template: str
    folder: Path | None = None  # --in
    own_input: str | None = None
    part: int | None = None
    was: str | None = None

    @property
    def earlier(self) -> OutsideProgram | None:
        return None if self.was is None else replace(self, template=self.was, was=None)

    @property
    def size_placeholder(self) -> str:
        return f"{{{UNIT[self.puzzle]}s}}"

    @property
    def sized(self) -> bool:
        """Whether it can be told how many turns or days to play."""
        return self.size_placeholder in self.template


GOLLY = OutsideProgram("day24", "golly", "bgolly -a QuickLife -m {days} -i {days} {input}")


def parse_vs(text: str) -> OutsideProgram:
    def refuse(cause: str) -> Refusal:
        return Refusal(f"--vs {text!r}: {cause}; for example, {EXAMPLE}")

    match = re.fullmatch(r"([^:=]*):([^=]*)=(.*)", text, re.DOTALL)
    if not match:
        raise refuse("expected PUZZLE:NAME=COMMAND")
    puzzle_name, name, template = (part.strip() for part in match.groups())
    puzzle = next((p for p in PUZZLES if p == puzzle_name.lower()), None)
    if puzzle is None:
        raise refuse("the puzzle must be day15 or day24")
    if not name or not name.isprintable() or len(name) > LONGEST_NAME:
        raise refuse(f"the name must be 1 to {LONGEST_NAME} printable characters")
    program = OutsideProgram(puzzle, name, template)
    if cause := fault_in_command(program):
        raise refuse(cause)
    return program


def fault_in_command(program: OutsideProgram) -> str:
    try:
        if not shlex.split(program.template, comments=True):
            return "the command is empty"
    except ValueError as error:
        return f"the command has {str(error).lower()}"
    for placeholder in ("{turns}", "{days}"):
        if placeholder in program.template and placeholder != program.size_placeholder:
            return f"{program.puzzle} takes {program.size_placeholder}, not {placeholder}"
    return ""
