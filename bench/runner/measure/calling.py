"""Turns the text of a user's command into the words that run it."""

from __future__ import annotations

import re
import shlex
import shutil
from pathlib import Path

from runner.model import COMMANDS
from runner.plan.contenders import Program
from runner.plan.workloads import Job

QUOTED_TEXT = re.compile(r"""'[^']*'|"[^"$`\\]*\"""")
SHELL_SYNTAX = re.compile(r"[|&;<>()$`*?\[~#\n]")
BASH_SYNTAX = re.compile(r"&>|\|&|<<<|[<>]\(|\[\[")  # /bin/sh takes `cmd &>log` for two commands


def words_of(line: str, folder: Path | None) -> list[str]:
    """A command with no shell syntax is spared the time that a shell takes to start."""
    syntax = QUOTED_TEXT.sub("", line)
    if not SHELL_SYNTAX.search(syntax):
        first, *_ = words = shlex.split(line)
        path = str((folder or Path()).absolute() / first) if "/" in first else first
        if shutil.which(path) and first[0] != "-":
            return words
    return [(shutil.which("bash") if BASH_SYNTAX.search(syntax) else None) or "/bin/sh", "-c", line]


def words_for(program: Program, job: Job, path: Path) -> list[str]:
    """`path` is ours and needs no quoting, so it is safe wherever the command puts it."""
    line = program.command
    if program.puzzle != COMMANDS:
        if "{input}" not in line and program.own_input is None:
            line = f"exec <{path}; {line}"
        line = line.replace("{input}", str(path))
        line = line.replace(f"{{{job.puzzle.unit}s}}", str(job.workload.size))
    return words_of(line, program.folder)
