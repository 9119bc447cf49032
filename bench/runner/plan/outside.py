"""A --vs program: its name, and how to call it."""

from __future__ import annotations

import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from runner.errors import Refusal
from runner.measure.programs import PUZZLES, UNIT
from runner.model import Puzzle

EXAMPLE = "--vs 'day15:mine=python3 solve.py {input}'"
LONGEST_NAME = 60

QUOTED_TEXT = re.compile(r"""'[^']*'|"[^"$`\\]*\"""")
SHELL_SYNTAX = re.compile(r"[|&;<>()$`*?\[~#\n]")


@dataclass(frozen=True)
class Outside:
    puzzle: Puzzle
    name: str
    template: str

    @property
    def size_placeholder(self) -> str:
        return f"{{{UNIT[self.puzzle]}s}}"

    @property
    def sized(self) -> bool:
        """Whether it can be told how many turns or days to play."""
        return self.size_placeholder in self.template

    def command(self, path: Path, size: int) -> list[str]:
        """`path` is ours and needs no quoting, so it is safe wherever the template puts it."""
        assert shlex.quote(str(path)) == str(path)
        line = self.template.replace("{input}", str(path))
        line = line.replace(self.size_placeholder, str(size))
        if "{input}" not in self.template:
            return ["/bin/sh", "-c", f"exec <{path}; {line}"]
        if not SHELL_SYNTAX.search(QUOTED_TEXT.sub("", line)):
            words = shlex.split(line)
            if shutil.which(words[0]):
                return words  # spares it the time that a shell takes to start
        return ["/bin/sh", "-c", line]


def parse(text: str) -> Outside:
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
    try:
        if not shlex.split(template, comments=True):
            raise refuse("the command is empty")
    except ValueError as error:
        raise refuse(f"the command has {str(error).lower()}") from error
    program = Outside(puzzle, name, template)
    for placeholder in ("{turns}", "{days}"):
        if placeholder in template and placeholder != program.size_placeholder:
            raise refuse(f"{puzzle} takes {program.size_placeholder}, not {placeholder}")
    return program
