"""Takes a sample of a row, in process or as a whole process, and judges its output.

Google Benchmark and hyperfine can both exit 0 on a broken run, so nothing here relies on their
exit codes: a sample exists only if the tool wrote it and the answers were right.
"""

import argparse
import json
import math
import re
import shlex
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from runner import children
from runner.children import Call, Finished, Usage
from runner.errors import EXIT_TOO_BIG, Failure
from runner.measure import judge
from runner.measure.programs import CLI, MICRO, Programs, answers_in, our_call
from runner.model import COMMANDS, Answer, Sample
from runner.plan.contenders import Compiled, Program, Solver, in_shell
from runner.plan.rows import Entry
from runner.structs import program as driver

MOST_OUTPUT_BYTES = 8 << 20  # from one run of a solver
COMMAND_TAIL_BYTES = 64 << 10  # of a command's output, kept to show if it fails
WARM_UP_UNDER_SECONDS = 0.01  # a longer solve warms itself
PATIENCE_SECONDS = 120  # every back end should show its answer to the puzzle itself
WARMED_FROM_BYTES = 8 << 20
SECONDS_A_BLOCK = 512 / 50e6  # on a slow disk
INPUT, REPORT = "input.txt", "report.json"

# What Google Benchmark says about the machine is no part of a back end's last output.
PREAMBLE = re.compile(r"(?m)^(\d{4}-\d|Run(ning| on) |CPU Caches|  L\d |Load Av|\*+WARNING).*\n")
SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
COUNTERS = ("page_faults", "cycles", "cache_misses", "branch_misses")


@dataclass
class Harness:
    programs: Programs
    scratch: Path
    options: argparse.Namespace
    first_output: tuple[int, int] | None = None  # the digest that --same-output holds commands to
    newline_changed: dict[Program, bool] = field(default_factory=dict)  # once that is known

    def patience(self, entry: Entry) -> float:
        """How long one run may take."""
        is_program = isinstance(entry.contender, Program) and entry.is_yours
        return float(self.options.timeout if is_program else PATIENCE_SECONDS + 10 * entry.cost)

    def warm(self, entry: Entry, size: int) -> None:
        """A virtual machine's first touch of memory that has lain unused can cost many times the
        usual. Touching and freeing as much just before a sample keeps that cost off the clock.
        """
        if size >= WARMED_FROM_BYTES:
            children.run([self.programs.micro, "touch", str(size), "--pages", entry.row.pages], 120)

    def sample(self, entry: Entry, fill: float, timeout: float, hyperfine: bool = False) -> Sample:
        """In process, solves are repeated to fill that many seconds. A whole process runs once.

        Raises Failure unless every answer was right.
        """
        call = self.call(entry, _iterations(entry, fill), timeout)
        if not hyperfine or entry.row.harness == "in-process":
            return self._read(entry, children.run(call, timeout), timeout)
        words = ["hyperfine", "--shell=none", "--style=none", "--ignore-failure", "--runs=1"]
        words += ["--output=inherit", f"--export-json={self._folder(entry) / REPORT}"]
        call = replace(call, command=[*words, shlex.join(map(str, call.command))])
        done = children.run(call, timeout)
        code, sample = _hyperfine_result(self._report(entry))
        self._judge(entry, replace(done, code=code) if sample else done, timeout)
        if not sample:
            raise self._stopped(done, timeout)
        return replace(sample, cpu_seconds=None) if entry.row.has_workers else sample

    def duet(self, pair: list[Entry], fill: float, timeout: float) -> list[Sample | Failure]:
        """Runs two versions at once on one core, so that both meet the same noise."""
        iterations = min(_iterations(entry, fill) for entry in pair)
        calls = [self.call(entry, iterations, timeout) for entry in pair]
        with children.on_one_core():
            finished = children.run_together(calls, timeout)
        return [self._read_duet(*each, timeout) for each in zip(pair, finished, strict=True)]

    def _read_duet(self, entry: Entry, done: Finished, timeout: float) -> Sample | Failure:
        try:
            sample = self._read(entry, done, timeout)
        except Failure as failure:
            return failure
        # Other threads and processes would seem to wait while the other version runs.
        is_single = done.usage and done.usage.own_seconds > 0.95 * done.usage.cpu_seconds
        waiting = sample.waiting_seconds if is_single else None
        return replace(sample, seconds=sample.cpu_seconds or 0, waiting_seconds=waiting)

    def call(self, entry: Entry, iterations: int, timeout: float) -> Call:
        """Gets all ready for one run. A program's input is a fresh copy, which it may spoil."""
        contender, job, folder = entry.contender, entry.job, self._folder(entry)
        for name in INPUT, REPORT:
            (folder / name).unlink(missing_ok=True)
        if isinstance(contender, Solver):
            return _solver_call(entry, contender, iterations, folder / REPORT)
        if isinstance(contender, Compiled):
            return driver.call(contender.program, job.workload.size, contender.steps)
        words = contender.words(folder / INPUT, job.puzzle.unit, job.workload.size)
        if contender.puzzle != COMMANDS:
            (folder / INPUT).write_bytes(self._input(entry, contender))
            return Call(words, contender.folder, most_output=MOST_OUTPUT_BYTES)
        if contender.prepare:
            preparing = Call(in_shell(contender.prepare), contender.folder)
            if (done := children.run(preparing, timeout)).code != 0:
                raise Failure("crashed", f"--prepare {done.ending()}", done.last_output())
        is_hashed = self.options.same_output
        return Call(words, contender.folder, kept_bytes=COMMAND_TAIL_BYTES, is_hashed=is_hashed)

    def _input(self, entry: Entry, program: Program) -> bytes:
        job = entry.job
        if program.printer:
            return self.programs.ask(job.puzzle.name, job.path, program.printer).encode()
        text = job.path.read_bytes()
        if not self.newline_changed.get(program):
            return text
        return text.rstrip(b"\r\n") if text.endswith(b"\n") else text + b"\n"

    def _folder(self, entry: Entry) -> Path:
        """Two versions may run at once, so each has its own files."""
        folder = self.scratch / ("then" if entry.row.role == "baseline" else "this")
        folder.mkdir(exist_ok=True)
        return folder

    def _report(self, entry: Entry) -> dict[str, Any]:
        try:
            return dict(json.loads((self._folder(entry) / REPORT).read_bytes()))
        except (FileNotFoundError, ValueError):
            return {}

    def _read(self, entry: Entry, done: Finished, timeout: float) -> Sample:
        row, usage = entry.row, done.usage
        if isinstance(entry.contender, Compiled):
            outcome = driver.read(done, entry.contender.steps)
            if outcome.digest != entry.contender.digest:
                raise Failure("wrong", "its results are not those that were checked")
            assert usage
            return _without_queueing(outcome.sample, usage)
        if row.harness == "in-process":
            return self._read_in_process(entry, done, timeout)
        self._judge(entry, done, timeout)
        assert usage
        row.has_workers |= usage.workers != "none"
        entry.can_duet &= not row.has_workers  # CPU time misses such workers
        entry.warm_bytes = int(usage.peak_bytes)
        sample = Sample(0, usage.seconds, page_faults=usage.page_faults)
        if usage.workers != "running":
            sample.cpu_seconds, sample.waiting_seconds = usage.cpu_seconds, usage.waiting_seconds
        is_warm_up = not entry.solve_seconds
        if is_warm_up and entry.is_yours:
            # Neither a cold file nor a busy machine is a sign that the program keeps a cache.
            reading = usage.blocks_read * SECONDS_A_BLOCK
            waiting = usage.waiting_seconds
            row.first_seconds = usage.cpu_seconds + min(waiting, max(0, waiting - reading))
        if not is_warm_up and usage.workers != "running":
            row.peak_bytes = max(row.peak_bytes or 0, int(usage.peak_bytes))
        return sample

    def _read_in_process(self, entry: Entry, done: Finished, timeout: float) -> Sample:
        results = self._report(entry).get("benchmarks", [])
        result = next((each for each in results if each["run_type"] == "iteration"), None)
        if result and result.get("error_occurred"):
            status, _, detail = result["error_message"].partition(": ")
            given = [Answer(int(at), int(n)) for at, n in re.findall(r"(\d+)=(\d+)", detail)]
            failure = Failure("over-memory" if status == "over-memory" else "crashed", detail)
            raise _wrong(given, entry) if status == "wrong" else failure
        if not result or done.code != 0 or not done.usage:
            raise self._stopped(Finished(done.code, err=PREAMBLE.sub("", done.err)), timeout)

        row, unit, iterations = entry.row, SECONDS_IN[result["time_unit"]], result["iterations"]
        row.answers = entry.job.workload.answers if "label" in result or row.role == "limit" else []
        row.peak_bytes, row.threads = int(result["peak_bytes"]), int(result["threads_used"])
        row.backend = result["label"] if row.role == "auto" else row.backend
        if "huge_page_bytes" in result:
            row.huge_page_bytes = int(result["huge_page_bytes"])
        sample = Sample(0, result["real_time"] * unit, iterations, *map(result.get, COUNTERS))
        sample.cpu_seconds = result["cpu_time"] * unit
        entry.warm_bytes = row.peak_bytes
        return _without_queueing(sample, done.usage)

    def _judge(self, entry: Entry, done: Finished, timeout: float) -> None:
        contender, row, answers = entry.contender, entry.row, entry.job.workload.answers
        if isinstance(contender, Solver) and done.code == EXIT_TOO_BIG:
            raise Failure("over-memory", done.err.strip().removeprefix("layoutbench: "))
        if done.code != 0 or done.flooded:
            raise self._stopped(done, timeout)
        try:
            if isinstance(contender, Solver):
                _judge_solver(entry, done.out)
            elif isinstance(contender, Program) and contender.puzzle != COMMANDS:
                sized = contender.is_sized(entry.job.puzzle.unit)
                row.answers = answers[-1:] if sized or contender.part else answers
                judge.require(done.out, row.answers, None if sized else contender.part)
            elif self.options.same_output:
                self.first_output = self.first_output or done.digest
                if done.digest != self.first_output:
                    raise Failure("wrong", "its output differs from the first command's")
        except Failure as failure:
            self._require_space()
            failure.output = f"{done.last_output()}\n{failure.output}".strip()
            raise

    def _stopped(self, done: Finished, timeout: float) -> Failure:
        self._require_space()
        if done.flooded:
            limit = f"{MOST_OUTPUT_BYTES >> 20} MiB"
            return Failure("flooded", f"printed more than the limit of {limit}; add `| tail`")
        if done.code is None:
            return Failure("timed-out", f"stopped after {timeout:.3g} s", done.last_output())
        return Failure("crashed", done.ending(), done.last_output())

    def _require_space(self) -> None:
        """Raises OSError on a full disk, for which no contender should be blamed."""
        with tempfile.TemporaryFile(dir=self.scratch) as test:
            test.write(bytes(1 << 16))


def _without_queueing(sample: Sample, usage: Usage) -> Sample:
    """A sample that was timed in process, less the time that it was queued behind other programs.

    On a busy machine a short sample fits in one time slice and a long one doesn't, so queueing
    would swell every ratio. Of its time off the core, only as much as the process waited is kept.
    """
    cpu_seconds = sample.cpu_seconds or 0
    off_core = sample.seconds - cpu_seconds  # threads make this negative
    waiting = min(off_core, max(0, usage.waiting_seconds) / sample.iterations)
    return replace(sample, seconds=cpu_seconds + waiting, waiting_seconds=waiting)


def _iterations(entry: Entry, fill: float) -> int:
    is_repeated = entry.row.harness == "in-process" and entry.solve_seconds
    return max(1, math.ceil(fill / entry.solve_seconds)) if is_repeated else 1


def _warms_up(entry: Entry) -> bool:
    return 0 < entry.solve_seconds < WARM_UP_UNDER_SECONDS


def _solver_call(entry: Entry, solver: Solver, iterations: int, report: Path) -> Call:
    job, answers = entry.job, entry.job.workload.answers
    words = [job.puzzle.name, str(job.path), "--pages", solver.pages]
    words += ["--max-memory", str(job.max_memory)] if job.max_memory else []
    words += ["--threads", str(solver.threads)] if solver.is_threaded else []
    if entry.row.harness == "whole-process":
        words += job.puzzle.size_option(None if len(answers) == 2 else job.workload.size)
        words += ["--json", "--backend", solver.case]
        return our_call([solver.folder / CLI, *words], [solver.plugin])
    words += [word for each in answers for word in ("--expect", f"{each.at}={each.value}")]
    words += ["--case", solver.case, "--iterations", str(iterations)]
    words += ["--warm-up"] if _warms_up(entry) else []
    words += [f"--benchmark_out={report}", "--benchmark_out_format=json"]
    return our_call([solver.folder / MICRO, "time", *words], [solver.plugin])


def _judge_solver(entry: Entry, output: str) -> None:
    row, answers = entry.row, entry.job.workload.answers
    try:
        result = json.loads(output)
    except ValueError:
        raise Failure("crashed", "printed something other than its answers") from None
    if (given := answers_in(result)) != answers:
        raise _wrong(given, entry)
    row.answers, row.threads, row.backend = answers, result.get("threads", 1), result["backend"]


def _hyperfine_result(report: dict[str, Any]) -> tuple[int, Sample | None]:
    """The exit code of its one run, which is null if a signal ended it, and the sample."""
    if not report.get("results"):
        return 0, None
    (result,) = report["results"]
    if report.get("schema_version", 1) == 1:
        code, seconds = result["exit_codes"][0], result["median"]
        cpu = result["user"] + result["system"]
    else:
        code, summary = result["measurements"][0]["exit_code"], result["summary"]
        seconds = summary["time_wall_clock"]["median"]
        cpu = summary["time_user"]["mean"] + summary["time_system"]["mean"]
    return 128 if code is None else code, Sample(0, seconds, cpu_seconds=cpu)


def _wrong(given: list[Answer], entry: Entry) -> Failure:
    unit, pairs = entry.job.puzzle.unit, zip(given, entry.job.workload.answers, strict=False)
    faults = (f"gave {a.value} on {unit} {b.at:,}, not {b.value}" for a, b in pairs if a != b)
    failure = Failure("wrong", "; ".join(faults))
    failure.answers = given
    return failure
