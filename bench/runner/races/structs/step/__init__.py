"""The subject here is a file with a `fill` and a `step`, which is raced at many counts of records.

main_file.py writes the part of the program that knows the struct. driver.c and guards.c are the
rest of it.
"""

import functools
import hashlib
import math
import os
import time
from dataclasses import dataclass

from relayout.compilers import Compilers
from relayout.count import AccessCounts, Tally
from relayout.read import NotFound
from runner.errors import EXIT_FAILURE, Failure, Refusal
from runner.measure import cachegrind, children
from runner.measure.cachegrind import Cachegrind
from runner.measure.calls import Finished
from runner.measure.contender import Contender, Context
from runner.model import Harness, Machine, Role, Run, Topic, Workload
from runner.options.structs import StepFile
from runner.options.tiers import Tier
from runner.races.structs.step import counts, driver, main_file
from runner.races.structs.step.compiler import OUR_FLAGS, UsersCompiler
from runner.races.structs.step.driver import Part, StepContender, StepResults
from runner.races.structs.subject import (
    AS_WRITTEN,
    COUNTING_SLOWDOWN,
    NOT_COUNTED,
    TOPIC,
    Counted,
    Difference,
    Entrant,
    Subject,
    show_progress,
)

MOST_REPEATS = 1000
FILLING_SECONDS = 0.1  # the fills of one sample may take this long in all
SAMPLE_SHARE = 1 / 25  # of the tier's time. The sweep ends where one sample would take more.
COUNTED_SECONDS = 0.3  # the counting build runs at each count that takes less than this
MOST_SIMULATED_BYTES = 32 << 20
UNOPTIMISED = "unoptimised"


@dataclass(frozen=True)
class Trial:
    """A trial is one run of one build at one count."""

    results: StepResults
    seconds: float  # from start to exit


class StepSubject(Subject):
    own_file = main_file.NAME
    own_flags = OUR_FLAGS
    exact_flags = (*Subject.exact_flags, "-fno-openmp")

    def __init__(self, asked: StepFile, context: Context, tier: Tier, machine: Machine) -> None:
        self.asked = asked
        self.context = context
        self.tier = tier
        self.root = asked.path.absolute().parent
        self.folder = context.scratch / "step"
        self.folder.mkdir()
        self.notes = []

        show_progress(f"Reading {asked.path}")
        self.compiler = UsersCompiler(asked.path, self.folder)
        self.interface = main_file.write(self.compiler.read(self.root), self.folder)
        self.struct_name = self.interface.struct_name
        most = counts.most_records(self.interface.record_size, machine, context.build)
        self.counts = counts.to_race(asked.counts, self.interface.record_size, most, machine)
        self.repeats: dict[int, int] = {}  # by count, and the same for every layout
        self.compared = set(Part)
        self.trials: dict[tuple[str, int], Trial] = {}  # by build and count
        self.racing: list[StepContender] = []

    def build(self, name: str, compilers: Compilers) -> Finished:
        return self.compiler.build(self.folder / name, compilers)

    def why_it_does_not_build(self, done: Finished) -> Refusal:
        advice = "#include the sources that it needs, or set LDLIBS"
        return self.compiler.refusal(f"{self.asked.path} does not link; {advice}", done)

    def why_it_lacks_the_struct(self, not_found: NotFound, compiled: int) -> Refusal:
        return Refusal(f"{self.asked.path}: its struct has no fields that this file can see")

    def why_nothing_was_accessed(self) -> Refusal:
        cause = "`step` uses no field of a record, so there is nothing to choose a layout by"
        return Refusal(f"{self.interface.step}: {cause}. {NOT_COUNTED}", placed=True)

    def learn_what_is_right(self, compiler: str) -> None:
        try:
            self._choose_repeats()
            for count in self.counts:
                self._trial(AS_WRITTEN, count)
            self._find_what_varies()
        except Failure as failure:
            message = f"{self.asked.path}: {failure.detail}\n{failure.output}".rstrip()
            raise Refusal(message, EXIT_FAILURE) from None

    def _choose_repeats(self) -> None:
        """Each count gets enough to fill a sample, until the next count would take too long."""
        last_seconds = math.inf
        for count in self.counts:
            trial = self._run(AS_WRITTEN, count, repeats=1)
            for_the_clock = self.tier.sample_seconds / trial.results.sample.seconds
            for_the_fills = FILLING_SECONDS / trial.results.seconds_with_fill
            self.repeats[count] = math.ceil(min(MOST_REPEATS, for_the_clock, for_the_fills))

            growth = max(3, trial.seconds / last_seconds)
            last_seconds = trial.seconds
            is_next_too_slow = growth * trial.seconds > SAMPLE_SHARE * self.tier.seconds
            if is_next_too_slow and not self.asked.counts and count < self.counts[-1]:
                self.notes.append(
                    f"The sweep ends at {count:,} records, as more would take too long."
                )
                break
        self.counts = list(self.repeats)

    def _find_what_varies(self) -> None:
        count = self.counts[0]
        first = self._trial(AS_WRITTEN, count).results
        second = self._run(AS_WRITTEN, count, self.repeats[count]).results
        for part in Part:
            if first.digests[part] == second.digests[part]:
                continue
            if part is Part.RECORDS:
                cause = (
                    "its results differ from run to run; seed any random numbers with a constant"
                )
                raise Refusal(f"{self.asked.path}: {cause}", EXIT_FAILURE)
            self.compared.remove(part)
            self.notes.append(
                f"{part.value.capitalize()} vary from run to run, and were not compared."
            )

    def require_compiled_work(self, compilers: Compilers) -> None:
        """No clock can tell a fast step from an empty one. The pages that it touches can."""
        touched = self._touched_pages(AS_WRITTEN)
        if touched is None or touched >= driver.MOST_PAGES / 2:
            return
        compilers.order_as_written(["-O0"])
        if self.build(UNOPTIMISED, compilers).code != 0:
            return
        if touched < (self._touched_pages(UNOPTIMISED) or 0) / 2:
            cause = "as it was compiled, `step` skips most of the records that its source uses"
            advice = "the compiler deletes a loop whose result is not stored or returned"
            raise Refusal(f"{self.interface.step}: {cause}; {advice}", placed=True)

    def _touched_pages(self, name: str) -> int | None:
        return driver.touched_pages(self.folder / name, self.counts[-1], self._time_limit)

    def count(self, name: str, tally: Tally) -> Counted:
        """The heat is that of `step` alone: a run at the last count, less one with no step."""
        quick = [n for n in self.counts if self._trial(AS_WRITTEN, n).seconds < COUNTED_SECONDS]
        counts = quick or self.counts[:1]
        runs = [(counts[-1], False)] + [(count, True) for count in counts]
        each_run = []
        for count, takes_steps in runs:
            tally.reset()
            call = driver.call(
                self.folder / name, count, 1, takes_steps, os.environ | tally.environment
            )
            limit = COUNTING_SLOWDOWN * self._trial(AS_WRITTEN, count).seconds
            done = children.run(call, max(self.context.options.timeout, limit))
            observed = tally.read()
            each_run.append(observed.counts)
            if done.code != 0:
                difference = Difference(driver.how_it_failed(done), ran_to_its_end=False)
                return Counted(observed, AccessCounts(), AccessCounts(), difference)
        return Counted(observed, sum(each_run, AccessCounts()), each_run[-1] - each_run[0], None)

    def difference(self, name: str, reference: str, is_exact: bool = False) -> Difference | None:
        for count in self.counts:
            self.trials.pop((name, count), None)  # it may have been built anew
        differences = []
        for count in self.counts:
            try:
                right = self._trial(reference, count).results
                results = self._trial(name, count).results
            except Failure as failure:
                return Difference(failure.detail, ran_to_its_end=False)
            if part := results.first_difference(right, self.compared):
                differences.append(f"{part.value} differ on {count:,} records")
        return Difference(differences[0], ran_to_its_end=True) if differences else None

    def topic(self, title: str) -> Topic:
        return Topic(TOPIC, title, unit="record", work_unit="record")

    def contenders(self, entrants: list[Entrant]) -> list[Contender]:
        for count in self.counts:
            workload = self._workload(count)
            self.racing += [self._contender(entrant, workload) for entrant in entrants]
        return list(self.racing)

    def _workload(self, count: int) -> Workload:
        return Workload(
            topic=TOPIC,
            name=f"records-{count}",
            summary=f"{self.repeats[count]:,} steps, each after a fresh fill",
            shape="records",
            size=count,
            work=count,
            input_sha256=hashlib.sha256(self.interface.text.encode()).hexdigest(),
            answers=[],
            headline=count == self.counts[-1],
        )

    def _contender(self, entrant: Entrant, workload: Workload) -> StepContender:
        count = workload.size
        contender = StepContender(
            context=self.context,
            row=entrant.row_on(workload, Harness.IN_PROCESS),
            workload=workload,
            program=self.folder / entrant.name,
            repeats=self.repeats[count],
            right=self._trial(entrant.reference, count).results,
            compared=self.compared,
        )
        if not entrant.why_it_is_left_out:
            trial = self._trial(entrant.name, count)
            contender.solve_seconds = trial.results.sample.seconds
            contender.cost = trial.seconds
            contender.warm_bytes = count * entrant.record_size
            contender.row.result.peak_bytes = count * entrant.record_size
        return contender

    def count_with_cachegrind(self, run: Run) -> None:
        layouts = [each for each in self.racing if each.row.role == Role.BACKEND]
        counted = [each for each in layouts if each.workload.headline and each.is_running]
        if counted:
            most = MOST_SIMULATED_BYTES // self.interface.record_size + 1
            simulation = cachegrind.scaled_down(counted[0].workload, most, dimensions=1)
            call_of = functools.partial(StepContender.counted_call, count=simulation.size)
            counter = Cachegrind(run, simulation, call_of)
            counter.count_solves(counted, work=simulation.size, can_repeat=False)

    def _trial(self, name: str, count: int) -> Trial:
        """Runs a build as the race will, unless it has already run so."""
        if (name, count) not in self.trials:
            self.trials[name, count] = self._run(name, count, self.repeats[count])
        return self.trials[name, count]

    @property
    def _time_limit(self) -> float:
        """At a count that we chose, one run must also fit the tier's time."""
        timeout = self.context.options.timeout
        return timeout if self.asked.counts else min(timeout, self.tier.seconds)

    def _run(self, name: str, count: int, repeats: int) -> Trial:
        show_progress(f"Checking {name} on {count:,} records")
        started = time.monotonic()
        done = children.run(driver.call(self.folder / name, count, repeats), self._time_limit)
        try:
            return Trial(driver.read(done, repeats), time.monotonic() - started)
        except Failure as failure:
            failure.detail += f" on {count:,} records"
            raise
