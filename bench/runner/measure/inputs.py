"""Turns a user's input into a job, with answers on which our back ends agree."""

from __future__ import annotations

import hashlib
import os
import re
import sys
from pathlib import Path

from runner.errors import EXIT_FAILURE, Refusal
from runner.measure import children
from runner.measure.programs import PATIENCE_SECONDS, Programs, size_option
from runner.model import Puzzle
from runner.plan.contenders import OutsideProgram
from runner.plan.workloads import Job, job_for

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
    path = scratch / f"{puzzle}-{hashlib.sha256(text).hexdigest()[:12]}.txt"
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


def own_jobs(
    programs: Programs, outside: list[OutsideProgram], scratch: Path
) -> dict[OutsideProgram, Job]:
    """The puzzle on each program's --own-input."""
    jobs = {}
    for program in outside:
        if (name := program.own_input) is None:
            continue
        is_list = program.puzzle == "day15" and re.fullmatch(r"[\[(]?[\d\s,;]+[\])]?", name)
        if is_list and not os.path.isfile(name):  # noqa: PTH113 (never raises)
            name, text = "--own-input", name.encode()
        elif name == "-":
            raise Refusal("--own-input: needs the file that the program reads, not standard input")
        else:
            text = read_input(os.path.expanduser(name))  # noqa: PTH111
        jobs[program] = your_job(programs, program.puzzle, name, text, scratch)
    return jobs


def sized_jobs(programs: Programs, headline: Job, sizes: list[str]) -> list[Job]:
    """The headline's input for each --turns or --days. The program reads and limits the sizes."""
    puzzle, path, jobs = headline.workload.puzzle, headline.path, {}
    for text in sizes:
        answers = programs.agreed_answers(puzzle, path, text)
        jobs[answers[0].at] = job_for(
            puzzle, path, answers, programs.work(puzzle, path, answers[0].at)
        )
    what = headline.workload.summary.rpartition(", ")[0]
    for size, job in jobs.items():
        job.workload.name += f"-{size}" * (len(jobs) > 1)
        job.workload.summary = f"{what}, {job.workload.summary.rpartition(', ')[2]}"
    return [jobs[size] for size in sorted(jobs)]
