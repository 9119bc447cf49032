"""Turns a user's input into a job, with answers on which our back ends agree."""

from __future__ import annotations

import sys
from pathlib import Path

from runner.errors import EXIT_FAILURE, Refusal
from runner.measure import children
from runner.measure.programs import PATIENCE_SECONDS, Programs, size_option
from runner.model import Puzzle
from runner.plan.workloads import YOURS, Job, job_for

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


def your_job(programs: Programs, puzzle: Puzzle, name: str, text: bytes, scratch: Path) -> Job:
    """Works on a copy, because a pipe can be read only once and a file may change."""
    path = scratch / f"{puzzle}-{YOURS}.txt"
    path.write_bytes(text)
    parse = [programs.cli, puzzle, str(path), *size_option(puzzle, 1)]
    done = children.run(parse, PATIENCE_SECONDS)
    message = done.err.strip().replace(str(path), "<stdin>" if name == "-" else name)
    if done.code != 0:
        code = done.code if done.code in (2, 3) else EXIT_FAILURE
        raise Refusal(message or f"layoutbench {done.ending()}", code, placed=True)
    if message:
        print(message, file=sys.stderr)
    answers = programs.agreed_answers(puzzle, path, None)
    return job_for(puzzle, path, answers, programs.work(puzzle, path, answers[-1].at))
