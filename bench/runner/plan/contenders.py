"""The kinds of contender: a case of our own programs, a struct's layout, and any other program."""

from __future__ import annotations

import itertools
import re
import shlex
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from runner.errors import Refusal
from runner.model import COMMANDS, Backend

LONGEST_NAME = 60
SIZE_PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z]+)s\}")
QUOTED_TEXT = re.compile(r"""'[^']*'|"[^"$`\\]*\"""")
SHELL_SYNTAX = re.compile(r"[|&;<>(){$`*?\[~#\n]")


@dataclass(frozen=True)
class Solver:
    """A case of one build of our own programs, with its settings."""

    folder: Path
    case: str
    plugin: Path | None = None
    is_threaded: bool = False
    threads: int = 1
    pages: str = "auto"


@dataclass(frozen=True)
class Compiled:
    """A layout of a user's struct."""

    program: Path
    steps: int
    digest: int  # of the results that it was checked to give


@dataclass(frozen=True)
class Build:
    """A folder with our two programs, and the back ends that they have."""

    folder: Path
    backends: list[Backend]
    plugins: dict[tuple[str, str], Path]  # the file of each back end that is not built in
    cores: int

    def of(self, puzzle: str) -> list[Backend]:
        """One that delegates has no layout to rank and no vote to give; `auto` stands for it."""
        return [b for b in self.backends if b.puzzle == puzzle and not b.delegates]

    def solver(self, puzzle: str, case: str) -> Solver:
        is_threaded = any(b.threaded for b in self.of(puzzle) if case in (b.name, "auto"))
        return Solver(self.folder, case, self.plugins.get((puzzle, case)), is_threaded)


@dataclass(frozen=True)
class Program:
    """A plain command, a --vs program or a problem's peer."""

    puzzle: str
    name: str
    command: str
    folder: Path | None = None  # --in
    own_input: str | None = None
    part: int | None = None
    was: str | None = None
    printer: str = ""  # a peer's: the option of `layoutbench` that writes its input
    summary: str = ""
    prepare: str = ""
    was_prepare: str = ""
    uses_shell: bool = False  # because it or another of the user's programs needs one

    @property
    def earlier(self) -> Program | None:
        if self.was is None:
            return None
        return replace(self, command=self.was, was=None, prepare=self.was_prepare)

    @property
    def versions(self) -> list[Program]:
        return [self, self.earlier] if self.earlier else [self]

    @property
    def reads_standard_input(self) -> bool:
        return self.puzzle != COMMANDS and "{input}" not in self.command and self.own_input is None

    @property
    def needs_shell(self) -> bool:
        """Whether it has shell syntax, or starts with a word that only a shell could know."""
        line = self.command
        if self.puzzle != COMMANDS:
            line = SIZE_PLACEHOLDER.sub("1", line.replace("{input}", "input"))
        if self.reads_standard_input or SHELL_SYNTAX.search(QUOTED_TEXT.sub("", line)):
            return True
        first = shlex.split(line)[0]
        path = str((self.folder or Path()).absolute() / first) if "/" in first else first
        return first.startswith("-") or not shutil.which(path)

    def is_sized(self, unit: str) -> bool:
        """Whether it can be told how many steps to play."""
        return unit in SIZE_PLACEHOLDER.findall(self.command)

    def words(self, path: Path, unit: str, size: int) -> list[str]:
        """`path` is ours and needs no quoting, so it is safe wherever the command puts it."""
        line = self.command
        if self.reads_standard_input:
            line = f"exec <{path}; {line}"
        if self.puzzle != COMMANDS:
            line = line.replace("{input}", str(path)).replace(f"{{{unit}s}}", str(size))
        return in_shell(line) if self.uses_shell or self.needs_shell else shlex.split(line)


def in_shell(line: str) -> list[str]:
    """Users type their commands for bash. dash would take `{1..9}` for one word."""
    return [shutil.which("bash") or "/bin/sh", "-c", line]


def with_one_shell(programs: list[Program]) -> list[Program]:
    """A shell takes time to start, so either all of them get one or none does."""
    uses_shell = any(each.needs_shell for program in programs for each in program.versions)
    return [replace(program, uses_shell=uses_shell) for program in programs]


def with_preparation(programs: list[Program], lines: list[str]) -> list[Program]:
    """One --prepare serves every command. Several pair up with the commands in order."""
    for line in lines:
        if cause := _fault_in_line(line):
            raise Refusal(f"--prepare {line!r}: {cause}")
    if not lines:
        return programs
    versions = sum(len(program.versions) for program in programs)
    if len(lines) not in (1, len(programs), versions):
        counts = " or ".join(str(count) for count in sorted({len(programs), versions}))
        advice = f"give it once for all the commands, or once for each, which is {counts} times"
        raise Refusal(f"--prepare is given {len(lines)} times; {advice}")
    waiting = itertools.cycle(lines)
    found = []
    for program in programs:
        prepare = next(waiting)
        was_has_its_own = program.was is not None and len(lines) == versions
        was_prepare = next(waiting) if was_has_its_own else prepare
        found.append(replace(program, prepare=prepare, was_prepare=was_prepare))
    return found


def parse_vs(text: str) -> Program:
    match = re.fullmatch(r"([^:=]*):([^=]*)=(.*)", text, re.DOTALL)
    if not match:
        raise Refusal(f"--vs {text!r}: expected PUZZLE:NAME=COMMAND")
    puzzle, name, command = (part.strip() for part in match.groups())
    return Program(puzzle.lower(), name, command, summary="an outside program")


def checked(programs: list[Program], units: dict[str, str]) -> list[Program]:
    """Refuses what can't be run, and names each command that has no name after its program.

    `units` has the word for a step of each puzzle.
    """
    found: list[Program] = []
    for program in programs:
        if cause := _fault(program, units):
            raise Refusal(f"{program.name or program.command!r}: {cause}")
        stem, taken = _program_name(program.command), {other.name for other in found + programs}
        names = [stem, *(f"{stem} {number}" for number in range(2, len(programs) + 2))]
        found.append(replace(program, name=program.name or min(names, key=taken.__contains__)))
    return found


def _program_name(command: str) -> str:
    """The rest of a command may be private, and so may the folder that its program is in."""
    words = re.split(r"[;&|<>()]", command.lstrip("( "))[0]
    try:
        first = next(word for word in shlex.split(words) if not re.match(r"\w+=", word))
    except (ValueError, StopIteration):
        return "command"
    name = Path(first).name
    return name if re.fullmatch(r"[\w.+ -]{1,40}", name) else "command"


def _fault(program: Program, units: dict[str, str]) -> str:
    is_command, unit = program.puzzle == COMMANDS, units.get(program.puzzle, "")
    if not is_command and not unit:
        return f"the puzzle must be one of {', '.join(units)}"
    name = program.name
    if not (name or is_command) or not name.isprintable() or len(name) > LONGEST_NAME:
        return f"the name must be 1 to {LONGEST_NAME} printable characters"
    for version in program.versions:
        if cause := _fault_in_line(version.command):
            return cause
        if unit and (wrong := [u for u in units.values() if u != unit and version.is_sized(u)]):
            return f"{program.puzzle} takes {{{unit}s}}, not {{{wrong[0]}s}}"
        if version.is_sized(unit) != program.is_sized(unit):
            return f"both commands or neither must hold {{{unit}s}}"
    return ""


def _fault_in_line(line: str) -> str:
    if re.search("[\ud800-\udfff]", line):
        return "the command is not UTF-8 text, which hyperfine needs; put it in a script"
    if "\0" in line:
        return "the command holds a zero byte"
    try:
        words = shlex.split(line, comments=True)
    except ValueError as error:
        return f"the command has {str(error).lower()}"
    return "" if words else "the command is empty"
