"""The run itself: check every row's answers, then time the rows in rounds."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from runner.errors import Failure
from runner.measure import harness, privacy, rounds
from runner.measure.programs import UNIT
from runner.model import FAULTS, Run, Sample
from runner.plan.lineup import GOLLY, Entry, Lineup, with_threads
from runner.plan.outside import Outside
from runner.plan.tiers import Tier
from runner.plan.workloads import Catalogue, job_for
from runner.progress import Progress, duration

WARM_UP_UNDER_SECONDS = 0.01  # a longer solve warms itself
HEADLINE_SECONDS = 120  # every back end should show its answer to the puzzle itself
TELLING_SECONDS = 0.1  # a shorter solve is mostly fixed costs, and predicts nothing


@dataclass
class Race:
    run: Run
    tier: Tier
    lineup: Lineup
    catalogue: Catalogue
    timeout: float  # for an outside program on the puzzle itself
    progress: Progress
    checkpoint: Callable[[], None]
    deadline: float  # on the monotonic clock
    fields: list[list[Entry]] = field(default_factory=list)
    vetted: dict[Outside, Failure | None] = field(default_factory=dict)

    def enter(self, fields: list[list[Entry]]) -> None:
        self.fields = fields
        self.run.workloads = [entries[0].job.workload for entries in fields]
        self._list_rows()

    def check_answers(self) -> None:
        for number, entries in enumerate(self.fields, start=1):
            stage = f"Checking answers {number}/{len(self.fields)}"
            for entry in entries:
                self._probe(entry, stage)
            entries[:] = _without_idle_threads(entries)
            copies = [self.lineup.baseline(entry) for entry in entries]
            copies += map(self.lineup.twin, self._fastest(entries))
            for copy in filter(None, copies):
                entries.append(copy)
                self._list_rows()
                self._probe(copy, stage)
            self._list_rows()

    def time_rounds(self) -> None:
        """Each round visits every workload, so a noisy minute is shared among all of them."""
        timed = [entry for entry in self._entries() if self._needs_rounds(entry)]
        costs = [(entry.solve_seconds, entry.round_seconds) for entry in timed]
        spent = sum(len(entry.row.samples) * entry.round_seconds for entry in timed)
        counts = rounds.plan(costs, self.tier, self.deadline - time.monotonic() + spent)
        for entry, count in zip(timed, counts, strict=True):
            entry.rounds = count
        groups: dict[str, list[Entry]] = {}
        for entry in timed:
            groups.setdefault(f"{entry.job.name}/{entry.row.harness}", []).append(entry)
        last = max(counts, default=0)
        for number, (name, group) in itertools.product(range(last), groups.items()):
            for place in rounds.balanced_order(len(group), number, f"{self.run.seed}/{name}"):
                if len(group[place].row.samples) <= number < group[place].rounds:
                    left = sum((e.rounds - len(e.row.samples)) * e.round_seconds for e in timed)
                    stage = f"Round {number + 1}/{last}, about {duration(left)} left"
                    self.progress.show(f"{stage}: {group[place].name}")
                    self._sample(group[place], number)

    def fall_back_on_checks(self) -> None:
        """For a run cut short: otherwise only the slowest rows, which run once, have a time."""
        for entry in self._entries():
            if entry.row.status == "missing" and entry.check:
                entry.row.samples, entry.row.status = [entry.check], "ok"

    def _entries(self) -> list[Entry]:
        return [entry for entries in self.fields for entry in entries]

    def _needs_rounds(self, entry: Entry) -> bool:
        return entry.row.status in ("missing", "ok") and entry.solve_seconds <= self.tier.once_over

    def _list_rows(self) -> None:
        self.run.rows = [entry.row for entry in self._entries()]

    def _probe(self, entry: Entry, stage: str) -> None:
        if entry.row.status != "missing":
            return
        left = self.deadline - time.monotonic()
        outlook = f", up to {duration(left)} left" if left > 0 else ""
        self.progress.show(f"{stage}{outlook}: {entry.name}")
        started = time.monotonic()
        try:
            self._refuse_hopeless(entry)
            sample = self._first_solve(entry)
            elapsed = time.monotonic() - started
            self._try_second_input(entry)
        except Failure as failure:
            self._fail(entry, failure)
            return
        finally:
            if entry.program not in (None, GOLLY):  # a slow guest costs the others no rounds
                self.deadline += time.monotonic() - started
        entry.check = sample
        entry.iterations = math.ceil(self.tier.sample_seconds / sample.seconds)
        entry.round_seconds = elapsed + (entry.iterations - 1) * sample.seconds
        if sample.seconds > self.tier.check_counts_over:
            self._record(entry, sample)

    def _first_solve(self, entry: Entry) -> Sample:
        yours = entry.program not in (None, GOLLY)
        if entry.job.workload.headline:
            return entry.timer.probe(entry.row, self.timeout if yours else HEADLINE_SECONDS)
        budget = min(self.tier.over_time, self.timeout) if yours else self.tier.over_time
        try:
            return entry.timer.probe(entry.row, budget)
        except Failure as failure:
            if failure.status == "timed-out":
                raise Failure("over-time", failure.detail) from None
            raise

    def _refuse_hopeless(self, entry: Entry) -> None:
        """Spares the wait for a solve that the rest of its sweep has shown to be too slow."""
        workload = entry.job.workload
        if workload.headline:
            return
        for other in self._entries():
            smaller = other.job.workload
            if _sweep(other) != _sweep(entry) or smaller.size > workload.size:
                continue
            at = f"{smaller.size:,} {UNIT[workload.puzzle]}s"
            if other.row.status in ("over-time", "timed-out"):
                raise Failure("over-time", f"not run: it was already too slow at {at}")
            # An outside program's time may be all start-up, which does not grow.
            telling = entry.solver and other.solve_seconds > TELLING_SECONDS
            if telling and other.solve_seconds * workload.size / smaller.size > self.tier.over_time:
                raise Failure(
                    "over-time",
                    f"not run: it took {other.solve_seconds:.1f} s at {at}, "
                    f"and the budget is {self.tier.over_time:g} s",
                )

    def _try_second_input(self, entry: Entry) -> None:
        """Catches an outside program that ignores its input. The verdict holds for all its rows."""
        program = entry.program
        if program is None or program is GOLLY:
            return
        if program not in self.vetted:
            job = self.catalogue.second_input(entry.job.workload)
            if program.sized:
                soonest = next(answer for answer in job.workload.answers if answer.at > 0)
                job = job_for(program.puzzle, job.path, [soonest])
            micro, scratch = self.lineup.programs.micro, self.lineup.scratch
            try:
                harness.outside_process(program, job, micro, scratch).probe(None, self.timeout)
                self.vetted[program] = None
            except Failure as failure:
                detail = f"on a second, different input ({job.path.name}): {failure.detail}"
                self.vetted[program] = Failure(failure.status, detail)
        if verdict := self.vetted[program]:
            raise verdict

    def _fastest(self, entries: list[Entry]) -> list[Entry]:
        """Each harness's best back end on a headline: its twin shows the noise floor."""
        able = [
            entry
            for entry in entries
            if entry.job.workload.headline
            and entry.row.role == "backend"
            and self._needs_rounds(entry)
        ]
        by_harness = itertools.groupby(able, key=lambda entry: entry.row.harness)
        return [min(group, key=lambda entry: entry.solve_seconds) for _, group in by_harness]

    def _sample(self, entry: Entry, number: int) -> None:
        started = time.monotonic()
        warm_up = entry.solve_seconds < WARM_UP_UNDER_SECONDS
        timeout = self.timeout + 10 * entry.round_seconds
        try:
            sample = entry.timer.sample(entry.iterations, warm_up, timeout)
        except Failure as failure:
            detail = f"in round {number + 1}: {failure.detail}"
            self._fail(entry, Failure(failure.status, detail, failure.answers))
            return
        sample.round = number
        if number == 0 and sample.page_faults is None and entry.check:
            sample.page_faults = entry.check.page_faults  # hyperfine counts none, but the probe did
        entry.round_seconds += (time.monotonic() - started - entry.round_seconds) / (number + 1)
        self._record(entry, sample)

    def _record(self, entry: Entry, sample: Sample) -> None:
        entry.row.samples.append(sample)
        entry.row.status = "ok"
        self.checkpoint()

    def _fail(self, entry: Entry, failure: Failure) -> None:
        row = entry.row
        row.status, row.answers, entry.rounds = failure.status, failure.answers, len(row.samples)
        row.detail = privacy.scrub(failure.detail, entry.job.path)
        if row.status in FAULTS:
            self.progress.say(f"{entry.name}: {row.status}: {row.detail}")
        self.checkpoint()


def _sweep(entry: Entry) -> tuple[object, ...]:
    row, solver = entry.row, entry.solver
    contender = (solver.case, solver.threads, solver.pages) if solver else entry.program
    return (row.puzzle, entry.job.workload.shape, row.role, contender)


def _without_idle_threads(entries: list[Entry]) -> list[Entry]:
    """Names rows by the threads really used, and drops those that then repeat another row."""
    kept: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        row = entry.row
        if entry.solver and entry.solver.threads > 1:
            case = entry.solver.case
            row.contender = with_threads(case, row.threads) if row.threads > 1 else case
        kept.setdefault((row.harness, row.contender), entry)
    return list(kept.values())
