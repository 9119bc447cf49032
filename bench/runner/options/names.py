"""A command with no --name gets one that says which it is, and gives nothing private away.

The name is stored and shared. So it holds only the program and bare flags, and never a value or a
path.
"""

import itertools
import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from runner.options.programs import Command

# A command that starts with one of these only gets things ready for the next.
SETTING_UP = {"cd", "pushd", "export", "set", "unset", "source", ".", "ulimit", "umask"}
OPENINGS = {"for", "while", "until", "if"}
# These run the word after them.
PREFIXES = {"env", "exec", "time", "nice", "command", "{", "do", "then"}
ASSIGNMENT = re.compile(r"\w+=.*", re.DOTALL)
PROGRAM = re.compile(r"\w[\w.+ -]{0,39}")
# Anything longer may have a value glued to it, as `-tx` has.
BARE_FLAG = re.compile(r"-[A-Za-z]|-\d{1,2}|-O\d|--[a-z][a-z-]{0,19}")
MOST_FLAGS = 3


@dataclass(frozen=True)
class Outline:
    """This is as much of a command as its name may show."""

    program: str = ""
    flags: tuple[str, ...] = ()


def with_names(commands: list[Command]) -> list[Command]:
    outlines = _first_that_differ([_outlines_in(command.command) for command in commands])
    wishes = []
    for command, outline in zip(commands, outlines, strict=True):
        wishes.append(command.name or _telling_apart(outline, outlines))

    named = []
    for place, (command, wish) in enumerate(zip(commands, wishes, strict=True), start=1):
        if command.name:
            named.append(replace(command, is_named_by_user=True))
        elif wish and wishes.count(wish) == 1:
            named.append(replace(command, name=wish))
        else:
            named.append(replace(command, name=_ordinal(place)))
    return named


def _first_that_differ(lines: list[list[Outline]]) -> list[Outline]:
    """Passes over the programs that every line starts with, such as the `cat` of a pipeline."""
    for outlines in zip(*lines, strict=False):
        if len(set(outlines)) > 1:
            return list(outlines)
    return [line[0] for line in lines]


def _telling_apart(outline: Outline, outlines: list[Outline]) -> str:
    """Gives the program, with those of its flags that some other run of it lacks."""
    alike = [other for other in outlines if other.program == outline.program]
    flags = [flag for flag in outline.flags if any(flag not in other.flags for other in alike)]
    return " ".join([outline.program, *flags[:MOST_FLAGS]]) if outline.program else ""


def _outlines_in(line: str) -> list[Outline]:
    """Gives one for each program that the line runs, and at least one."""
    outlines = []
    for words in _simple_commands(line):
        while words and (words[0] in PREFIXES or ASSIGNMENT.fullmatch(words[0])):
            words = words[1:]
        if words and words[0] not in SETTING_UP | OPENINGS:
            program = Path(words[0]).name
            options = itertools.takewhile(lambda word: word != "--", words[1:])
            flags = tuple(word for word in options if BARE_FLAG.fullmatch(word))
            outlines.append(Outline(program, flags) if PROGRAM.fullmatch(program) else Outline())
    return outlines or [Outline()]


def _simple_commands(line: str) -> list[list[str]]:
    """Splits a line at `&&`, `;`, `|` and the like, and leaves out its redirections."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = iter(list(lexer))
    except ValueError:  # only a shell can read it
        return []

    commands: list[list[str]] = [[]]
    for word in words:
        is_operator = bool(word) and not word.strip("&|;()<>")
        if not is_operator:
            commands[-1].append(word)
        elif "<" in word or ">" in word:
            next(words, "")  # the file
            if commands[-1] and commands[-1][-1].isdigit():
                commands[-1].pop()  # the 2 of `2>log`
        else:
            commands.append([])
    return commands


def _ordinal(number: int) -> str:
    is_teen = 11 <= number % 100 <= 13
    suffix = "th" if is_teen else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
