"""The two ways to time a contender: in process, and as a whole process.

Google Benchmark and hyperfine can both exit 0 on a broken run, so nothing here relies on their
exit codes: a sample exists only if the tool wrote it and the answers were right.
"""

from __future__ import annotations

import dataclasses
import json
import math
import os
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from runner.errors import EXIT_TOO_BIG, Failure
from runner.measure import children
from runner.measure.children import Call, Finished
from runner.measure.programs import CLI, MICRO, plugin_options, size_option
from runner.model import UNIT, Answer, Row, Sample
from runner.plan.contenders import Solver
from runner.plan.workloads import Job, answers_in

CALIBRATION_SECONDS = 0.005
INPUT = "input.txt"
MOST_OUTPUT_BYTES = 8 << 20  # from one run
SEPARATOR = "\036\036"  # printed before each of hyperfine's runs, to tell their outputs apart
JUDGED_RUNS = 3  # the last of a sample

# What Google Benchmark says about the machine is no part of a back end's last output.
PREAMBLE = re.compile(
    r"^(\d{4}-\d\d-|Running |Run on |CPU Caches:|  L\d |Load Average:|\*\*\*WARNING).*\n",
    re.MULTILINE,
)
SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}


class Timer(Protocol):
    """A sample is taken in two steps, so that two can be under way at once."""

    def probe(self, row: Row, timeout: float) -> Sample:
        """A first solve, which fills in the row's answers, memory and threads. Raises Failure."""

    def call(self, iterations: int, warm_up: bool) -> Call:
        """What to run for a sample."""

    def read(self, done: Finished, timeout: float) -> Sample:
        """The time of one solve, from that run. Raises Failure unless the answers were right."""


def sample(timer: Timer, iterations: int, warm_up: bool, timeout: float) -> Sample:
    return timer.read(children.run(timer.call(iterations, warm_up), timeout), timeout)


def solver_options(solver: Solver, job: Job) -> list[str]:
    words = [*plugin_options([solver.plugin]), "--pages", solver.pages]
    if job.workload.puzzle == "day24":
        words += ["--threads", str(solver.threads)]
    return words + (["--max-memory", str(job.max_memory)] if job.max_memory else [])


@dataclass(frozen=True)
class InProcess:
    solver: Solver
    job: Job
    scratch: Path

    def probe(self, row: Row, timeout: float) -> Sample:
        result = self._result(children.run(self.call(1, False), timeout), timeout)
        row.answers = [] if self.solver.case == "+parse" else self.job.workload.answers
        row.peak_bytes = int(result["peak_bytes"])
        row.threads = int(result["threads_used"])
        if "huge_page_bytes" in result:
            row.huge_page_bytes = int(result["huge_page_bytes"])
        if row.role == "auto":
            row.backend = result["label"]
        cold = self._sample(result)
        repeats = math.floor(CALIBRATION_SECONDS / cold.seconds)
        return sample(self, repeats, True, timeout) if repeats else cold

    def call(self, iterations: int, warm_up: bool) -> Call:
        workload, report = self.job.workload, _fresh(self.scratch / "benchmark.json")
        command = [str(self.solver.folder / MICRO), "time", workload.puzzle, str(self.job.path)]
        for answer in workload.answers:
            command += ["--expect", f"{answer.at}={answer.value}"]
        command += ["--case", self.solver.case, *solver_options(self.solver, self.job)]
        command += ["--iterations", str(iterations), *(["--warm-up"] if warm_up else [])]
        command += [f"--benchmark_out={report}", "--benchmark_out_format=json"]
        # Google Benchmark would take any of its flags from these.
        clean = {name: value for name, value in os.environ.items() if name[:10] != "BENCHMARK_"}
        return Call(command, environment=clean)

    def read(self, done: Finished, timeout: float) -> Sample:
        return self._sample(self._result(done, timeout))

    def _result(self, done: Finished, timeout: float) -> dict[str, Any]:
        done = Finished(done.code, "", PREAMBLE.sub("", done.err))
        try:
            rows = json.loads(_read(self.scratch / "benchmark.json"))["benchmarks"]
            (result,) = (row for row in rows if row["run_type"] == "iteration")
        except (ValueError, KeyError):
            raise _stopped(done, timeout, self.scratch) from None
        if result.get("error_occurred"):
            raise self._failure(result["error_message"])
        if done.code != 0:
            raise _stopped(done, timeout, self.scratch)
        return dict(result)

    def _failure(self, message: str) -> Failure:
        status, _, detail = message.partition(": ")
        if status == "wrong":
            given = [Answer(int(at), int(n)) for at, n in re.findall(r"(\d+)=(\d+)", detail)]
            return _wrong(given, self.job)
        return Failure("over-memory" if status == "over-memory" else "crashed", detail)

    @staticmethod
    def _sample(result: dict[str, Any]) -> Sample:
        return Sample(
            round=0,
            seconds=result["real_time"] * SECONDS_IN[result["time_unit"]],
            iterations=result["iterations"],
            page_faults=result.get("page_faults"),
            cycles=result.get("cycles"),
            cache_misses=result.get("cache_misses"),
            branch_misses=result.get("branch_misses"),
            cpu_seconds=result["cpu_time"] * SECONDS_IN[result["time_unit"]],
        )


@dataclass(frozen=True)
class WholeProcess:
    command: list[str]
    check: Callable[[str, Row | None], None]  # reads the output, and fills in the row if given
    micro: Path
    scratch: Path
    ours: bool = False  # then exit 3 means that it declined for want of memory
    input_text: Callable[[], bytes] | None = None  # an outside program's, copied for each run
    folder: Path | None = None

    def probe(self, row: Row | None, timeout: float) -> Sample:
        self._write_input(INPUT)
        report = _fresh(self.scratch / "spawn.txt")
        spawn: list[str | Path] = [self.micro, "spawn", report, *self.command]
        done = children.run(Call(spawn, self.folder, most_output=MOST_OUTPUT_BYTES), timeout)
        try:
            code, seconds, peak, faults, *usage = _read(report).split()
        except ValueError:
            raise _stopped(done, timeout, self.scratch) from None
        self._judge(dataclasses.replace(done, code=int(code)), row, timeout)
        if row:
            row.peak_bytes = None if "running" in usage else int(peak)
            row.has_workers = len(usage) > 1
        cpu = None if "running" in usage else float(usage[0])
        return Sample(0, float(seconds), page_faults=float(faults), cpu_seconds=cpu)

    def call(self, iterations: int, warm_up: bool) -> Call:
        # The program writes to our pipes: a file could fill the disk, and /dev/stdout empties it.
        prepare = f"printf {SEPARATOR}; printf {SEPARATOR} >&2"
        if self.input_text:
            copy = ["cp", "-f", str(self._write_input("original.txt")), str(self.scratch / INPUT)]
            prepare += f"; {shlex.join(copy)}"
        command = ["hyperfine", "--shell=none", "--style=none", "--ignore-failure"]
        command += [f"--runs={iterations}", f"--warmup={int(warm_up)}", "--output=inherit"]
        command += [f"--prepare={shlex.join(['/bin/sh', '-c', prepare])}"]
        command += [f"--export-json={_fresh(self.scratch / 'hyperfine.json')}"]
        most = (MOST_OUTPUT_BYTES + len(SEPARATOR)) * (iterations + warm_up)
        return Call([*command, "--", shlex.join(self.command)], self.folder, most_output=most)

    def read(self, done: Finished, timeout: float) -> Sample:
        outs, errs = done.out.split(SEPARATOR), done.err.split(SEPARATOR)
        try:
            (result,) = json.loads(_read(self.scratch / "hyperfine.json"))["results"]
        except (ValueError, KeyError):
            last = dataclasses.replace(done, out=outs[-1], err=errs[-1])
            raise _stopped(last, timeout, self.scratch) from None
        # hyperfine may write null for a run that a signal ended.
        codes = [128 if code is None else code for code in result["exit_codes"]]
        runs = list(map(Finished, reversed(codes), reversed(outs), reversed(errs)))
        failed = [run for run in runs if run.code] or [Finished(c, "", "") for c in codes if c]
        for run in failed or dict.fromkeys(runs[:JUDGED_RUNS]):
            self._judge(run, None, timeout)
        busy = (result["user"] + result["system"]) / result["mean"]
        return Sample(0, result["median"], len(codes), cpu_seconds=busy * result["median"])

    def _write_input(self, name: str) -> Path:
        path = _fresh(self.scratch / name)
        if self.input_text:
            path.write_bytes(self.input_text())
        return path

    def _judge(self, done: Finished, row: Row | None, timeout: float) -> None:
        if self.ours and done.code == EXIT_TOO_BIG:
            raise Failure("over-memory", done.err.strip().removeprefix("layoutbench: "))
        if done.code != 0 or done.flooded:
            raise _stopped(done, timeout, self.scratch)
        try:
            self.check(done.out, row)
        except Failure as failure:
            _require_space(self.scratch)
            failure.detail = failure.detail if self.ours else _with_output(failure.detail, done)
            raise


def our_process(solver: Solver, job: Job, micro: Path, scratch: Path) -> WholeProcess:
    workload = job.workload

    def check(output: str, row: Row | None) -> None:
        try:
            result = json.loads(output)
        except ValueError:
            raise Failure("crashed", "printed something other than its answers") from None
        if answers_in(result) != workload.answers:
            raise _wrong(answers_in(result), job)
        if row:
            row.answers, row.threads = workload.answers, result.get("threads", 1)
            row.backend = result["backend"]

    command = [str(solver.folder / CLI), workload.puzzle, str(job.path), "--json"]
    command += ["--backend", solver.case, *size_option(workload.puzzle, job.size_asked)]
    return WholeProcess(command + solver_options(solver, job), check, micro, scratch, ours=True)


def _wrong(given: list[Answer], job: Job) -> Failure:
    faults = [
        f"gave {answer.value} on {UNIT[job.workload.puzzle]} {right.at:,}, not {right.value}"
        for answer, right in zip(given, job.workload.answers, strict=False)
        if answer != right
    ]
    return Failure("wrong", "; ".join(faults), given)


def _stopped(done: Finished, timeout: float, scratch: Path) -> Failure:
    _require_space(scratch)
    if done.flooded:
        limit = f"{MOST_OUTPUT_BYTES >> 20} MiB"
        return Failure("flooded", f"printed more than the limit of {limit}; end it with `| tail`")
    if done.code is None:
        return Failure("timed-out", _with_output(f"stopped after {timeout:.3g} s", done))
    return Failure("crashed", _with_output(done.ending(), done))


def _with_output(detail: str, done: Finished) -> str:
    return f"{detail}. Last output:\n{done.last_output()}" if done.last_output() else detail


def _require_space(scratch: Path) -> None:
    """Raises OSError on a full disk, for which no contender should be blamed."""
    test = scratch / "space"
    try:
        test.write_bytes(bytes(1 << 16))
    finally:
        test.unlink(missing_ok=True)


def _fresh(path: Path) -> Path:
    """So that an earlier contender's file is never read as this one's."""
    path.unlink(missing_ok=True)
    return path


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
