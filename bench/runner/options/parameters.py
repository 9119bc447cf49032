"""`-L NAME a,b,c` makes a command of its own for each value, which takes the place of `{NAME}`."""

import itertools
import math
import re
from dataclasses import replace

from runner.errors import Refusal
from runner.options.programs import Command

MOST_COMMANDS = 200
PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")  # `${NAME}` is the shell's


def expanded(commands: list[Command], lists: list[str]) -> list[Command]:
    """Each of `lists` is a name, a space, and its values. Several give every combination."""
    values = _values_by_name(lists)
    unused = set(values)
    every: list[Command] = []
    for command in commands:
        used = [name for name in values if name in _names_in(command)]
        unused -= set(used)
        if len(every) + math.prod(len(values[name]) for name in used) > MOST_COMMANDS:
            raise Refusal(f"that makes more than {MOST_COMMANDS} commands, which is the limit")
        missing = [name for name in used if f"{{{name}}}" not in command.name]
        if command.name and missing:
            raise Refusal(f"--name {command.name!r} needs {{{missing[0]}}}, to tell its rows apart")
        for combination in itertools.product(*(values[name] for name in used)):
            every.append(_filled_in(command, dict(zip(used, combination, strict=True))))
    for name in sorted(unused):
        raise Refusal(f"-L {name} has no effect, since no command holds {{{name}}}")
    return every


def _values_by_name(lists: list[str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for each in lists:
        name, _, text = each.partition(" ")
        if not re.fullmatch(r"\w+", name):
            raise Refusal(f"-L {name!r}: a name has only letters, digits and _")
        if name in values:
            raise Refusal(f"-L {name} is given twice; give all its values at once")
        values[name] = [value.replace("\\,", ",") for value in re.split(r"(?<!\\),", text)]
    return values


def _names_in(command: Command) -> set[str]:
    lines = [command.command, command.was or "", command.prepare, command.was_prepare]
    return set(PLACEHOLDER.findall("\n".join(lines)))


def _filled_in(command: Command, values: dict[str, str]) -> Command:
    def fill(line: str) -> str:
        return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), line)

    return replace(
        command,
        name=fill(command.name),
        command=fill(command.command),
        was=None if command.was is None else fill(command.was),
        prepare=fill(command.prepare),
        was_prepare=fill(command.was_prepare),
    )
