"""A back end is timed in process by Google Benchmark, or as a whole process of `layoutbench`.

Google Benchmark can exit 0 on a broken run, so nothing here relies on its exit code alone. A sample
exists only if it wrote one, and the answers were right.
"""

import json
import re
from abc import abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from runner.errors import EXIT_TOO_BIG, Failure
from runner.measure.build import Build, our_call
from runner.measure.calls import Call, Finished
from runner.measure.contender import Contender, without_queueing
from runner.measure.whole_process import WholeProcess
from runner.model import USUAL_PAGES, Answer, Result, Role, Sample, Status
from runner.races.lesson.inputs import Inputs
from runner.races.lesson.library import answers_in
from runner.races.lesson.puzzles import PuzzleWorkload

WARM_UP_UNDER_SECONDS = 0.01  # a longer solve warms itself
CALIBRATION_SECONDS = 0.005  # a shorter solve is timed again, over this long
# Before its first run, a back end's memory is guessed from its work.
GUESSED_BYTES_OF_WORK = 5
MOST_GUESSED_BYTES = 256 << 20

REPORT = "report.json"
SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
# What Google Benchmark says about the machine is no part of a back end's last output.
PREAMBLE = re.compile(r"(?m)^(\d{4}-\d|Run(ning| on) |CPU Caches|  L\d |Load Av|\*+WARNING).*\n")


@dataclass(eq=False, kw_only=True)
class PuzzleContender(Contender):
    """This is any contender that solves a puzzle: a back end, or an outside solver."""

    workload: PuzzleWorkload
    inputs: Inputs

    @property
    @abstractmethod
    def program(self) -> Hashable:
        """This is equal for two contenders that run the same thing, whatever their workloads."""

    @property
    def time_grows_with_size(self) -> bool:
        return True

    def rename_after_first_run(self) -> None:
        """Corrects the row's name, where that depends on what the first run showed."""

    def on_second_input(self) -> Failure | None:
        """Tries it on another input, which catches one that suits only the first."""
        puzzle = self.workload.puzzle
        size = self.workload.asked_size
        if size is not None:
            size = min(size, puzzle.parts[1])
        if self.solve_seconds > self.context.options.tier.once_over and not self.is_users:
            size = puzzle.most_counted // 10  # it is too slow to gain by a wrong answer

        workload = self.inputs.workload(puzzle, puzzle.second, size)
        row = replace(self.row, result=Result(Status.MISSING))
        failure = replace(self, row=row, workload=workload, earlier=None).failure()
        if failure and failure.status == Status.OVER_MEMORY:
            return None
        return failure

    def failure(self) -> Failure | None:
        """Runs it once, and gives what went wrong."""
        try:
            self.sample(0, self.timeout)
        except Failure as failure:
            return failure
        return None


@dataclass(frozen=True, kw_only=True)
class Case:
    """A case is what one build of our programs is asked to run, with its settings."""

    build: Build
    name: str  # that of a back end, or "auto", "+parse" or "+limit"
    plugin: Path | None = None
    is_threaded: bool = False
    threads: int = 1
    pages: str = USUAL_PAGES

    def call(self, command: list[str | Path]) -> Call:
        return our_call(command, [self.plugin] if self.plugin else [])


@dataclass(eq=False, kw_only=True)
class BackendContender(PuzzleContender):
    case: Case

    @property
    def program(self) -> Case:
        return self.case

    @property
    def is_users(self) -> bool:
        return self.case.plugin is not None

    def rename_after_first_run(self) -> None:
        """A row is named by the threads that it really used, or that its earlier version did."""
        if self.case.threads == 1:
            return
        used = max(version.row.threads for version in self.versions)
        name = f"{self.case.name} ({used} threads)" if used > 1 else self.case.name
        self.row.contender = name
        if self.earlier:
            self.earlier.row.contender = f"{name} (baseline)"
            self.earlier.row.of = name

    def _settings(self) -> list[str]:
        """A flag and its value are two words, since the first release reads no other form."""
        workload = self.workload
        words = [workload.topic, str(workload.path), "--pages", self.case.pages]
        if workload.max_memory:
            words += ["--max-memory", str(workload.max_memory)]
        if self.case.is_threaded:
            words += ["--threads", str(self.case.threads)]
        return words

    def _wrong(self, given: list[Answer]) -> Failure:
        unit = self.workload.puzzle.unit
        faults = []
        for answer, right in zip(given, self.workload.answers, strict=False):
            if answer != right:
                faults.append(f"gave {answer.value} on {unit} {right.at:,}, not {right.value}")
        failure = Failure(Status.WRONG, "; ".join(faults))
        failure.answers = given
        return failure


@dataclass(eq=False, kw_only=True)
class BackendInProcess(BackendContender):
    def first_run(self, timeout: float) -> Sample:
        if self.row.role != Role.PARSER:
            self.warm_memory(min(self.workload.work * GUESSED_BYTES_OF_WORK, MOST_GUESSED_BYTES))
        sample = super().first_run(timeout)
        if sample.seconds < CALIBRATION_SECONDS:
            self.solve_seconds = self.sample(CALIBRATION_SECONDS, timeout).seconds
        return sample

    def call(self, iterations: int) -> Call:
        words = self._settings()
        for answer in self.workload.answers:
            words += ["--expect", f"{answer.at}={answer.value}"]
        words += ["--case", self.case.name, "--iterations", str(iterations)]
        if 0 < self.solve_seconds < WARM_UP_UNDER_SECONDS:
            words.append("--warm-up")
        words += [f"--benchmark_out={self.fresh_file(REPORT)}", "--benchmark_out_format=json"]
        return self.case.call([self.case.build.micro, "time", *words])

    def untimed_call(self, job: str, size: int) -> Call:
        """Says how to start another of layoutbench-micro's jobs, on this input at that size."""
        words = [job, self.workload.topic, str(self.workload.path), str(size)]
        return self.case.call([self.case.build.micro, *words, "--case", self.case.name])

    def read(self, done: Finished, timeout: float) -> Sample:
        figures = self._figures()
        if figures.get("error_occurred"):
            raise self._failure_in(figures["error_message"])
        if not figures or done.code != 0 or not done.usage:
            raise self.stopped(Finished(done.code, err=PREAMBLE.sub("", done.err)), timeout)

        self._describe_row(figures)
        unit = SECONDS_IN[figures["time_unit"]]
        sample = Sample(
            round=0,
            seconds=figures["real_time"] * unit,
            iterations=figures["iterations"],
            page_faults=figures.get("page_faults"),
            cycles=figures.get("cycles"),
            cache_misses=figures.get("cache_misses"),
            branch_misses=figures.get("branch_misses"),
            cpu_seconds=figures["cpu_time"] * unit,
        )
        return without_queueing(sample, done.usage)

    def _figures(self) -> dict[str, Any]:
        """Reads Google Benchmark's report. It gives nothing if there is no line for the run."""
        try:
            report = json.loads(self.file(REPORT).read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        for figures in report.get("benchmarks", []):
            if figures["run_type"] == "iteration":
                return dict(figures)
        return {}

    def _failure_in(self, message: str) -> Failure:
        """layoutbench-micro gives a status and a detail, such as "wrong: 2020=437"."""
        status, _, detail = message.partition(": ")
        if status == Status.WRONG:
            pairs = re.findall(r"(\d+)=(\d+)", detail)
            return self._wrong([Answer(int(at), int(value)) for at, value in pairs])
        if status == Status.OVER_MEMORY:
            return Failure(Status.OVER_MEMORY, detail)
        return Failure(Status.CRASHED, detail)

    def _describe_row(self, figures: dict[str, Any]) -> None:
        row = self.row
        row.threads = int(figures["threads_used"])
        if row.role == Role.AUTO:
            row.backend = figures["label"]
        if row.role != Role.PARSER:
            row.result.answers = self.workload.answers
        row.result.peak_bytes = int(figures["peak_bytes"])
        if "huge_page_bytes" in figures:
            row.result.huge_page_bytes = int(figures["huge_page_bytes"])
        self.warm_bytes = row.result.peak_bytes


@dataclass(eq=False, kw_only=True)
class BackendProcess(BackendContender, WholeProcess):
    def call(self, iterations: int) -> Call:
        size = self.workload.puzzle.size_option(self.workload.asked_size)
        words = [*self._settings(), *size, "--json", "--backend", self.case.name]
        return self.case.call([self.case.build.cli, *words])

    def check_ending(self, done: Finished, timeout: float) -> None:
        if done.code == EXIT_TOO_BIG:
            raise Failure(Status.OVER_MEMORY, done.err.strip().removeprefix("layoutbench: "))
        super().check_ending(done, timeout)

    def check_output(self, done: Finished) -> None:
        try:
            output = json.loads(done.out)
        except ValueError:
            detail = "printed something other than its answers"
            raise Failure(Status.CRASHED, detail, done.last_output()) from None
        given = answers_in(output)
        if given != self.workload.answers:
            raise self._wrong(given)
        self.row.result.answers = given
        self.row.threads = output.get("threads", 1)
        self.row.backend = output["backend"]
