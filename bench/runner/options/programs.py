"""The user's own programs, as the command line gives them, are commands and solvers."""

import re
import shlex
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from runner.errors import Refusal

# A solver's command may hold {input}, and a size such as {days}.
INPUT_PLACEHOLDER = "{input}"
SIZE_PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z]+)s\}")
QUOTED_TEXT = re.compile(r"""'[^']*'|"[^"$`\\]*\"""")
SHELL_SYNTAX = re.compile(r"[|&;<>(){$`*?\[~#\n]")

AnyProgram = TypeVar("AnyProgram", bound="Program")


@dataclass(frozen=True, kw_only=True)
class Program:
    """A program is a command line that is raced under a name."""

    name: str
    command: str
    folder: Path | None = None  # from --in
    was: str | None = None  # the command of its earlier version
    uses_shell: bool = False  # because it or another of the user's programs needs one

    def earlier(self: AnyProgram) -> AnyProgram | None:
        if self.was is None:
            return None
        return replace(self, command=self.was, was=None)

    def versions(self: AnyProgram) -> list[AnyProgram]:
        earlier = self.earlier()
        return [self, earlier] if earlier else [self]

    def needs_shell(self) -> bool:
        return self._is_for_a_shell(self.command)

    def _is_for_a_shell(self, line: str) -> bool:
        """Tells whether the line has shell syntax, or starts with a word that is no program."""
        words = plain_words(line)
        if not words:
            return True
        program = words[0]
        if program.startswith("-"):
            return True
        if "/" in program:
            folder = self.folder or Path()
            program = str(folder.absolute() / program)
        return not shutil.which(program)

    def _words_for(self, line: str) -> list[str]:
        if self.uses_shell or self.needs_shell():
            return in_shell(line)
        return shlex.split(line)


@dataclass(frozen=True, kw_only=True)
class Command(Program):
    """A command is any program. It has no input of ours, and no answers that we know."""

    is_named_by_user: bool = False
    prepare: str = ""  # runs before it, off the clock
    was_prepare: str = ""  # runs before its earlier version

    def earlier(self) -> "Command | None":
        earlier = super().earlier()
        return replace(earlier, prepare=self.was_prepare) if earlier else None

    def words(self) -> list[str]:
        return self._words_for(self.command)


@dataclass(frozen=True, kw_only=True)
class Solver(Program):
    """A solver is an outside program that solves a puzzle: a --vs, or the puzzle's peer."""

    puzzle: str
    summary: str = "an outside program"
    own_input: str | None = None  # the input that it finds by itself
    part: int | None = None  # the one answer that it prints
    printer: str = ""  # only a peer has this: the option of `layoutbench` that writes its input

    @property
    def is_peer(self) -> bool:
        return bool(self.printer)

    @property
    def reads_standard_input(self) -> bool:
        return INPUT_PLACEHOLDER not in self.command and self.own_input is None

    def is_sized(self, unit: str) -> bool:
        """Tells whether it can be told how many steps to play."""
        return unit in SIZE_PLACEHOLDER.findall(self.command)

    def needs_shell(self) -> bool:
        if self.reads_standard_input:
            return True
        line = self.command.replace(INPUT_PLACEHOLDER, "input")
        return self._is_for_a_shell(SIZE_PLACEHOLDER.sub("1", line))

    def words(self, path: Path, unit: str, size: int) -> list[str]:
        """The path is ours and needs no quoting, so it is safe wherever the command puts it."""
        line = self.command.replace(INPUT_PLACEHOLDER, str(path))
        line = line.replace(f"{{{unit}s}}", str(size))
        if self.reads_standard_input:
            line = f"exec <{path}; {line}"
        return self._words_for(line)


def plain_words(line: str) -> list[str] | None:
    """Splits a line into its words, or gives None if only a shell can read it."""
    if SHELL_SYNTAX.search(QUOTED_TEXT.sub("", line)):
        return None
    try:
        return shlex.split(line)
    except ValueError:
        return None


def in_shell(line: str) -> list[str]:
    """Users type their commands for bash. dash would take `{1..9}` for one word."""
    return [shutil.which("bash") or "/bin/sh", "-c", line]


def parse_solver(text: str) -> Solver:
    """Reads the value of --vs."""
    match = re.fullmatch(r"([^:=]*):([^=]*)=(.*)", text, re.DOTALL)
    if not match:
        raise Refusal(f"--vs {text!r}: expected PUZZLE:NAME=COMMAND")
    puzzle, name, command = (part.strip() for part in match.groups())
    return Solver(puzzle=puzzle.lower(), name=name, command=command)
