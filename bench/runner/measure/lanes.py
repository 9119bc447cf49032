"""A row while it is being measured, and the one place where its samples and failures land."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

from runner.errors import Failure
from runner.measure import children, privacy
from runner.measure.harness import Timer
from runner.measure.programs import Programs
from runner.measure.recorder import Recorder
from runner.model import FAULTS, Row, Sample
from runner.plan.lineup import Entrant
from runner.plan.tiers import Tier
from runner.progress import Progress

WARMED_FROM_BYTES = 8 << 20


@dataclass(eq=False)
class Lane:
    entrant: Entrant
    timer: Timer
    first_look: Sample | None = None  # the solve that checked its answers
    round_seconds: float = 0.0  # what a sample costs, with all that it takes to start
    baseline: Lane | None = None

    @property
    def row(self) -> Row:
        return self.entrant.row

    @property
    def solve_seconds(self) -> float:
        return self.first_look.seconds if self.first_look else 0.0

    @property
    def is_running(self) -> bool:
        return self.row.status in ("missing", "ok") and self.first_look is not None

    @property
    def with_baseline(self) -> list[Lane]:
        """Itself, and its baseline if both still run."""
        paired = self.baseline and self.baseline.is_running and self.is_running
        return [self, self.baseline] if paired and self.baseline else [self]


@dataclass
class Track:
    """What the first look and the rounds share."""

    tier: Tier
    timeout: float  # for an outside program on the puzzle itself
    deadline: float  # on the monotonic clock
    timer_for: Callable[[Entrant], Timer]
    programs: Programs
    recorder: Recorder
    progress: Progress

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def warm(self, size: int, pages: str) -> None:
        """A virtual machine's first touch of memory that has lain unused can cost many times the
        usual. Touching and freeing as much just before a sample keeps that cost off the clock.
        """
        if size >= WARMED_FROM_BYTES:
            children.run(
                [self.programs.micro, "touch", str(size), "--pages", pages], self.timeout + 60
            )

    def record(self, lane: Lane, sample: Sample) -> None:
        lane.row.samples.append(sample)
        lane.row.status = "ok"
        self.recorder.checkpoint()

    def fail(self, lane: Lane, failure: Failure) -> None:
        row = lane.row
        row.status, row.answers = failure.status, failure.answers
        row.detail = privacy.scrub(failure.detail, lane.entrant.job.path)
        if row.status in FAULTS:
            self.progress.say(f"{lane.entrant.name}: {row.status}: {row.detail}")
        self.recorder.checkpoint()
