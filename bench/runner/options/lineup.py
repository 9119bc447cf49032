"""The user's programs are checked here, and get their names, their --prepare and their shell."""

import itertools
import re
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import replace

from runner.errors import Refusal
from runner.options import names, parameters
from runner.options.programs import AnyProgram, Command, Program, Solver, in_shell

LONGEST_NAME = 60
# We add these to the names of rows, so no program may be called so.
OUR_SUFFIX = re.compile(r" \((baseline|\d+ threads)\)")


def commands(given: list[Command], prepare_lines: list[str], lists: list[str]) -> list[Command]:
    """`lists` has the value of each -L."""
    every = parameters.expanded(_with_preparation(given, prepare_lines), lists)
    for command in every:
        _check(command)
        for line in command.prepare, command.was_prepare:
            if line and (cause := fault_in_line(line)):
                raise Refusal(f"--prepare {line!r}: {cause}")
    named = names.with_names(every)
    _require_distinct(named)
    return _with_one_shell(named)


def solvers(given: list[Solver], units: dict[str, str]) -> list[Solver]:
    """`units` has the word for a step of each puzzle, such as "day"."""
    for solver in given:
        _check_solver(solver, units)
    for puzzle in units:
        _require_distinct([solver for solver in given if solver.puzzle == puzzle])
    return _with_one_shell(given)


def name_is_taken(name: str) -> Refusal:
    return Refusal(f"the name {name!r} is already taken")


def fault_in_line(line: str) -> str:
    """Says why a command line can't be run, or gives nothing if it can."""
    if re.search("[\ud800-\udfff]", line):
        return "the command is not UTF-8 text, which hyperfine needs; put it in a script"
    if "\0" in line:
        return "the command holds a zero byte"
    try:
        words = shlex.split(line, comments=True)
    except ValueError as error:
        # A shell knows more ways to quote than shlex does, such as here-documents.
        return "" if _is_valid_in_shell(line) else f"the command has {str(error).lower()}"
    return "" if words else "the command is empty"


def _is_valid_in_shell(line: str) -> bool:
    shell, *arguments = in_shell(line)
    only_read = [shell, "-n", *arguments]
    return subprocess.run(only_read, capture_output=True, check=False).returncode == 0


def _refusal(program: Program, cause: str) -> Refusal:
    return Refusal(f"{program.name or program.command!r}: {cause}")


def _bad_name(program: Program) -> Refusal:
    return _refusal(program, f"the name must be 1 to {LONGEST_NAME} printable characters")


def _check(program: Program) -> None:
    if not program.name.isprintable() or len(program.name) > LONGEST_NAME:
        raise _bad_name(program)
    for version in program.versions():
        if cause := fault_in_line(version.command):
            raise _refusal(program, cause)


def _check_solver(solver: Solver, units: dict[str, str]) -> None:
    if solver.puzzle not in units:
        raise _refusal(solver, f"the puzzle must be one of {', '.join(units)}")
    if not solver.name:
        raise _bad_name(solver)
    _check(solver)
    unit = units[solver.puzzle]
    for version in solver.versions():
        for other in units.values():
            if other != unit and version.is_sized(other):
                raise _refusal(solver, f"{solver.puzzle} takes {{{unit}s}}, not {{{other}s}}")
        if version.is_sized(unit) != solver.is_sized(unit):
            raise _refusal(solver, f"both commands or neither must hold {{{unit}s}}")


def _require_distinct(programs: Sequence[Program]) -> None:
    taken = set()
    for program in programs:
        if program.name in taken or OUR_SUFFIX.search(program.name):
            raise name_is_taken(program.name)
        taken.add(program.name)


def _with_preparation(given: list[Command], lines: list[str]) -> list[Command]:
    """One --prepare serves every command. Several pair up with the commands in order."""
    if not lines:
        return given
    if not all(lines):
        raise Refusal("--prepare: the command is empty")
    versions = sum(len(command.versions()) for command in given)
    if len(lines) not in (1, len(given), versions):
        counts = " or ".join(str(count) for count in sorted({len(given), versions}))
        advice = f"give it once for all the commands, or once for each, which is {counts} times"
        raise Refusal(f"--prepare is given {len(lines)} times; {advice}")

    waiting = itertools.cycle(lines)
    prepared = []
    for command in given:
        prepare = next(waiting)
        was_has_its_own = command.was is not None and len(lines) == versions
        was_prepare = next(waiting) if was_has_its_own else prepare
        prepared.append(replace(command, prepare=prepare, was_prepare=was_prepare))
    return prepared


def _with_one_shell(programs: list[AnyProgram]) -> list[AnyProgram]:
    """A shell takes time to start, so either all of them get one or none does."""
    versions = [version for program in programs for version in program.versions()]
    uses_shell = any(version.needs_shell() for version in versions)
    return [replace(program, uses_shell=uses_shell) for program in programs]
