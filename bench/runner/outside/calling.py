"""Calls an outside program on a job, and holds it to the answers."""

from __future__ import annotations

import functools
import re
import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from runner.errors import Failure
from runner.measure.harness import INPUT, WholeProcess
from runner.measure.programs import Programs
from runner.model import Row
from runner.outside import judge
from runner.plan.contenders import GOLLY, OutsideProgram
from runner.plan.workloads import Catalogue, Job, job_for

QUOTED_TEXT = re.compile(r"""'[^']*'|"[^"$`\\]*\"""")
SHELL_SYNTAX = re.compile(r"[|&;<>()$`*?\[~#\n]")


def command(program: OutsideProgram, path: Path, size: int) -> list[str]:
    """`path` is ours and needs no quoting, so it is safe wherever the template puts it."""
    assert shlex.quote(str(path)) == str(path)
    line = program.template.replace("{input}", str(path))
    line = line.replace(program.size_placeholder, str(size))
    if "{input}" not in program.template:
        return ["/bin/sh", "-c", f"exec <{path}; {line}"]
    if not SHELL_SYNTAX.search(QUOTED_TEXT.sub("", line)):
        words = shlex.split(line)
        if shutil.which(words[0]):
            return words  # spares it the time that a shell takes to start
    return ["/bin/sh", "-c", line]


@dataclass
class Caller:
    programs: Programs
    scratch: Path
    catalogue: Catalogue
    timeout: float
    second_verdicts: dict[OutsideProgram, Failure | None] = field(default_factory=dict)

    def timer(self, program: OutsideProgram, job: Job) -> WholeProcess:
        """The program gets a fresh copy of the input, which it may spoil."""
        expected = job.workload.answers[-1:] if program.sized else job.workload.answers

        def check(output: str, row: Row | None) -> None:
            if program.sized:
                judge.require_last(output, expected[0])
            else:
                judge.require_in_order(output, expected)
            if row:
                row.answers = expected

        @functools.cache
        def text() -> bytes:
            if program is GOLLY:
                return self.programs.ask("day24", job.path, "--days", "0", "--rle").encode()
            return job.path.read_bytes()

        words = command(program, self.scratch / INPUT, job.workload.size)
        return WholeProcess(words, check, self.programs.micro, self.scratch, input_text=text)

    def try_second_input(self, program: OutsideProgram, first: Job) -> None:
        """Catches a program that ignores its input. The verdict holds for all its rows."""
        if program not in self.second_verdicts:
            job = self.catalogue.second_input(first.workload)
            if program.sized:
                soonest = next(answer for answer in job.workload.answers if answer.at > 0)
                job = job_for(program.puzzle, job.path, [soonest])
            try:
                self.timer(program, job).probe(None, self.timeout)
                self.second_verdicts[program] = None
            except Failure as failure:
                detail = f"on a second, different input ({job.path.name}): {failure.detail}"
                self.second_verdicts[program] = Failure(failure.status, detail)
        if verdict := self.second_verdicts[program]:
            raise verdict
