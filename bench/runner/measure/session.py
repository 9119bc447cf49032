"""What the parts of a run share, and the one place where its samples and failures land."""

from __future__ import annotations

import time
from dataclasses import dataclass

from runner.errors import Failure
from runner.measure import children
from runner.measure.harness import Harness
from runner.measure.recorder import LOG, Recorder
from runner.model import FAULTS, Sample
from runner.plan.rows import Entry
from runner.plan.tiers import Tier
from runner.progress import Progress

WARMED_FROM_BYTES = 8 << 20


@dataclass
class Session:
    entries: list[Entry]
    tier: Tier
    timeout: float  # for one run of a user's program
    deadline: float  # on the monotonic clock
    harness: Harness
    recorder: Recorder
    progress: Progress

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def list_rows(self) -> None:
        every = (each for entry in self.entries for each in (entry, entry.old) if each)
        self.recorder.run.rows = [each.row for each in every]

    def warm(self, size: int, pages: str) -> None:
        """A virtual machine's first touch of memory that has lain unused can cost many times the
        usual. Touching and freeing as much just before a sample keeps that cost off the clock.
        """
        if size >= WARMED_FROM_BYTES:
            children.run([self.harness.programs.micro, "touch", str(size), "--pages", pages], 120)

    def record(self, entry: Entry, sample: Sample) -> None:
        entry.row.samples.append(sample)
        entry.row.status = "ok"
        self.recorder.checkpoint()

    def fail(self, entry: Entry, failure: Failure, when: str = "") -> None:
        row = entry.row
        failure.detail = f"{when}: " * bool(when) + failure.detail
        row.status, row.detail, row.answers = failure.status, failure.detail, failure.answers
        if row.status in FAULTS:
            self.progress.say(f"{row.name}: {failure}")
            self.recorder.log(f"{row.name}: {failure}")
            row.detail += f" (its output is in {LOG})" * bool(failure.output)
        self.recorder.checkpoint()
