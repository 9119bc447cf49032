"""Calls an outside program on a job, and holds it to the answers."""

from __future__ import annotations

import functools
import re
import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from runner.errors import Failure
from runner.measure.children import Call, Finished
from runner.measure.harness import INPUT, WholeProcess
from runner.measure.programs import Programs
from runner.model import Row, Sample
from runner.outside import judge
from runner.plan.contenders import GOLLY, OutsideProgram
from runner.plan.workloads import Catalogue, Job, job_for

QUOTED_TEXT = re.compile(r"""'[^']*'|"[^"$`\\]*\"""")
SHELL_SYNTAX = re.compile(r"[|&;<>()$`*?\[~#\n]")
BASH_SYNTAX = re.compile(r"&>|\|&|<<<|[<>]\(|\[\[")  # /bin/sh takes `cmd &>log` for two commands
MISSING_FILE = re.compile(r"no such file|notfound|enoent|cannot open|can't open", re.IGNORECASE)
SHELLS = ("sh", "bash")
OWN_INPUT_ADVICE = "name that input with --own-input FILE, and its folder with --in DIR"
SEEMS_TO_READ_ITS_OWN = (
    "it gave the same answers on different inputs, so it seems to read its own input; "
    + OWN_INPUT_ADVICE
)


def command(program: OutsideProgram, path: Path, size: int) -> list[str]:
    """`path` is ours and needs no quoting, so it is safe wherever the template puts it."""
    assert shlex.quote(str(path)) == str(path)
    line = program.template.replace("{input}", str(path))
    line = line.replace(program.size_placeholder, str(size))
    syntax = QUOTED_TEXT.sub("", line)
    shell = (shutil.which("bash") if BASH_SYNTAX.search(syntax) else None) or "/bin/sh"
    if "{input}" not in program.template and program.own_input is None:
        return [shell, "-c", f"exec <{path}; {line}"]
    if not SHELL_SYNTAX.search(syntax):
        words = shlex.split(line)
        if shutil.which(
            str((program.folder or Path()).absolute() / words[0]) if "/" in words[0] else words[0]
        ):
            return words  # spares it the time that a shell takes to start
    return [shell, "-c", line]


@dataclass
class Caller:
    programs: Programs
    catalogue: Catalogue
    timeout: float
    second_verdicts: dict[OutsideProgram, Failure | list[str]] = field(default_factory=dict)

    def process(
        self, program: OutsideProgram, job: Job, scratch: Path, newline_changed: bool
    ) -> WholeProcess:
        """The program gets a fresh copy of the input for each run, which it may spoil."""
        answers = job.workload.answers
        expected = answers[-1:] if program.sized or program.part else answers

        def check(output: str, row: Row | None) -> None:
            judge.require(output, expected, None if program.sized else program.part)
            if row:
                row.answers = expected

        @functools.cache
        def text() -> bytes:
            if program == GOLLY:
                return self.programs.ask("day24", job.path, "--days", "0", "--rle").encode()
            saved = job.path.read_bytes()
            if not newline_changed:
                return saved
            return saved.rstrip(b"\r\n") if saved.endswith(b"\n") else saved + b"\n"

        words = command(program, scratch / INPUT, job.workload.size)
        micro = self.programs.micro
        return WholeProcess(words, check, micro, scratch, input_text=text, folder=program.folder)

    def solve(
        self, program: OutsideProgram, job: Job, scratch: Path, row: Row | None, timeout: float
    ) -> tuple[WholeProcess, Sample, list[str]]:
        """One run, and notes on it. Real inputs come with and without a final newline, and a solver
        need only read the kind that its author had, so it fails only if it fails on both.
        """
        process = self.process(program, job, scratch, newline_changed=False)
        try:
            return process, process.probe(row, timeout), []
        except Failure as failure:
            if failure.status not in ("wrong", "crashed") or program.own_input or program == GOLLY:
                raise
            process = self.process(program, job, scratch, newline_changed=True)
            try:
                sample = process.probe(row, timeout)
            except Failure:
                raise failure from None
        form = "without" if job.path.read_bytes().endswith(b"\n") else "with"
        return process, sample, [f"is right only {form} a final newline, so it was run that way"]

    def second_input(
        self, program: OutsideProgram, first: Job, scratch: Path
    ) -> Failure | list[str]:
        """Catches a program that ignores its input. The verdict holds for all its rows."""
        if program not in self.second_verdicts:
            job = self.catalogue.second_input(first.workload)
            if program.sized or program.part == 1:
                soonest = next(a for a in job.workload.answers if a.at > 0 or program.part == 1)
                job = job_for(program.puzzle, job.path, [soonest])
            try:
                self.second_verdicts[program] = self.solve(
                    program, job, scratch, None, self.timeout
                )[2]
            except Failure as failure:
                self.second_verdicts[program] = failure
        return self.second_verdicts[program]


@dataclass
class OutsideTimer:
    caller: Caller
    program: OutsideProgram
    job: Job
    scratch: Path
    process: WholeProcess = field(init=False)  # in the form that passed the first look

    def probe(self, row: Row, timeout: float) -> Sample:
        caller, program = self.caller, self.program
        try:
            self.process, sample, row.notes = caller.solve(
                program, self.job, self.scratch, row, timeout
            )
        except Failure as failure:
            raise self._with_advice(failure) from None
        shell, *rest = self.process.command
        row.shell = Path(shell).name if rest[:1] == ["-c"] and Path(shell).name in SHELLS else ""
        if program.own_input:
            row.notes.append("was checked on one input only, its own")
        elif program != GOLLY:
            second = caller.second_input(program, self.job, self.scratch)
            if isinstance(second, Failure):
                detail = f"on a second, different input: {second.detail}"
                same = second.found == [answer.value for answer in row.answers]
                raise Failure(
                    second.status, f"{SEEMS_TO_READ_ITS_OWN}. Here: {detail}" if same else detail
                )
            row.notes += [note for note in second if note not in row.notes]
        return sample

    def call(self, iterations: int, warm_up: bool) -> Call:
        return self.process.call(iterations, warm_up)

    def read(self, done: Finished, timeout: float) -> Sample:
        return self.process.read(done, timeout)

    def _with_advice(self, failure: Failure) -> Failure:
        detail, program = failure.detail, self.program
        if failure.found and not program.own_input and program != GOLLY:
            second = self.caller.second_input(program, self.job, self.scratch)
            if isinstance(second, Failure) and second.found == failure.found:
                detail = f"{SEEMS_TO_READ_ITS_OWN}. Here: {detail}"
        elif failure.status == "crashed" and MISSING_FILE.search(detail) and not program.folder:
            detail = (
                f"a file is missing; if it opens its own input, {OWN_INPUT_ADVICE}. It {detail}"
            )
        return Failure(failure.status, detail, failure.answers)
