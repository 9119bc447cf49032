"""--struct has two forms: a struct in a whole program, or a file with a `fill` and a `step`."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from runner.errors import Refusal
from runner.options import lineup

C_NAME = re.compile(r"(?:struct\s+)?([^\W\d][\w$]*)")
EXAMPLE = "--struct particle --build make './sim 1000'"


@dataclass(frozen=True)
class WholeProgram:
    name: str  # the struct's tag or typedef
    build: str
    run: str
    folder: Path  # both commands start in a copy of this


@dataclass(frozen=True)
class StepFile:
    path: Path
    counts: list[int]  # from --count


def whole_program(name: str, build: str, commands: list[str], folders: list[Path]) -> WholeProgram:
    c_name = C_NAME.fullmatch(name.strip())
    if not c_name:
        raise Refusal(f"--struct {name}: with --build, give the struct's name, as in {EXAMPLE}")
    if not commands:
        raise Refusal(f"--build needs the command that runs the program too, as in {EXAMPLE}")
    if len(commands) > 1:
        cause = f"--struct runs one command, so {commands[1]!r} is one too many"
        raise Refusal(f"{cause}; quote a command that has spaces")
    if len(folders) > 1:
        raise Refusal("--in is given twice, and a run can use only one; leave one out")
    for line in build, commands[0]:
        if cause := lineup.fault_in_line(line):
            raise Refusal(f"{line!r}: {cause}")
    folder = folders[0] if folders else Path.cwd()
    return WholeProgram(c_name[1], build, commands[0], folder)


def step_file(name: str, counts: list[int]) -> StepFile:
    # Unlike Path's methods, these never raise.
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112
        return StepFile(Path(name), counts)
    if C_NAME.fullmatch(name):
        raise Refusal(f"--struct {name}: no such file. A struct's name needs more, as in {EXAMPLE}")
    raise Refusal(f"--struct {name}: no such file")
