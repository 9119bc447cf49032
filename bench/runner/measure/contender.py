"""A contender is anything that can be timed. Each kind of race has contenders of its own.

A contender says how to start one run of itself, and how to read and judge what came of it. That is
all that the scheduler needs to know.
"""

from __future__ import annotations

import math
import tempfile
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from runner.errors import Failure
from runner.measure import children
from runner.measure.build import Build
from runner.measure.calls import Call, Finished, Usage
from runner.model import Harness, Role, Row, Sample, Status, Workload
from runner.options import Options

if TYPE_CHECKING:
    from typing import Self  # Python 3.10 lacks it

PATIENCE_SECONDS = 120  # every back end should get to show its answer to the puzzle itself
WARMED_FROM_BYTES = 8 << 20
MOST_OUTPUT_BYTES = 8 << 20  # for a contender whose output is read


@dataclass(frozen=True)
class Context:
    """The context holds what all the contenders of a run share."""

    options: Options
    build: Build
    scratch: Path


@dataclass(eq=False, kw_only=True)
class Contender(ABC):
    context: Context
    row: Row  # where its result goes
    workload: Workload
    earlier: Self | None = None  # its earlier version, which the gate holds it against

    # It learns these as it runs.
    solve_seconds: float = field(default=0.0, init=False)  # for one solve, in its first run
    cost: float = field(default=0.0, init=False)  # the seconds that taking a sample takes in all
    warm_bytes: int = field(default=0, init=False)  # the memory that its latest run took
    has_clashed: bool = field(default=False, init=False)  # with its other version, in a duet

    @abstractmethod
    def call(self, iterations: int) -> Call:
        """Gets all ready for one run, which solves that many times, and says how to start it."""

    @abstractmethod
    def read(self, done: Finished, timeout: float) -> Sample:
        """Reads the sample of a finished run. Raises Failure unless every answer was right."""

    @property
    def is_users(self) -> bool:
        """The user asked for such a contender by name, so it gets its rounds whatever the time."""
        return False

    @property
    def timeout(self) -> float:
        """One run may take this many seconds."""
        return PATIENCE_SECONDS + 10 * self.cost

    @property
    def can_duet(self) -> bool:
        """Tells whether it may share one core with its other version."""
        if self.has_clashed or self.row.result.has_workers:  # CPU time misses such workers
            return False
        return self.row.threads == 1  # one core would hide what threads gain

    def may_be_a_clash(self, failure: Failure) -> bool:
        """Tells whether a failure in a duet could come of sharing a file, a lock or a port."""
        return False

    def first_run(self, timeout: float) -> Sample:
        """Runs it once before the rounds, and learns how long a solve takes."""
        sample = self.sample(0, timeout)
        self.solve_seconds = sample.seconds
        return sample

    def sample(self, fill_seconds: float, timeout: float) -> Sample:
        """Runs it once. In process, it solves again and again to fill that many seconds."""
        call = self.call(self.iterations(fill_seconds))
        return self.read(children.run(call, timeout), timeout)

    def finish(self) -> None:  # noqa: B027 (most have nothing to do)
        """Does whatever is left to do after the last round."""

    @property
    def is_running(self) -> bool:
        """Tells whether it has had its first run, and has not failed."""
        return self.row.result.status in (Status.MISSING, Status.OK) and self.solve_seconds > 0

    @property
    def versions(self) -> list[Self]:
        """Gives itself, and its earlier version if both are still running."""
        if self.is_running and self.earlier and self.earlier.is_running:
            return [self, self.earlier]
        return [self]

    @property
    def cost_of_round(self) -> float:
        return sum(version.cost for version in self.versions)

    def iterations(self, fill_seconds: float) -> int:
        if self.row.harness != Harness.IN_PROCESS or not self.solve_seconds:
            return 1
        return max(1, math.ceil(fill_seconds / self.solve_seconds))

    def fresh_file(self, name: str) -> Path:
        """Gives a path with no file at it. Two versions may run at once, so each has a folder."""
        path = self.file(name)
        path.parent.mkdir(exist_ok=True)
        path.unlink(missing_ok=True)
        return path

    def file(self, name: str) -> Path:
        folder = "then" if self.row.role == Role.BASELINE else "this"
        return self.context.scratch / folder / name

    def warm_memory(self, size: int) -> None:
        """Touches and frees that many bytes, just before a sample.

        A virtual machine's first touch of memory that has lain unused can cost many times the
        usual. This keeps that cost off the clock.
        """
        if size >= WARMED_FROM_BYTES:
            touch = [str(self.context.build.micro), "touch", str(size), "--pages", self.row.pages]
            children.run(touch, PATIENCE_SECONDS)

    def stopped(self, done: Finished, timeout: float) -> Failure:
        """Makes the failure for a run that did not come to a good end."""
        self.require_space()
        if done.flooded:
            limit = f"{MOST_OUTPUT_BYTES >> 20} MiB"
            return Failure(Status.FLOODED, f"printed more than the limit of {limit}; add `| tail`")
        if done.code is None:
            return Failure(Status.TIMED_OUT, f"stopped after {timeout:.3g} s", done.last_output())
        return Failure(Status.CRASHED, done.ending(), done.last_output())

    def require_space(self) -> None:
        """Raises OSError on a full disk, for which no contender should be blamed."""
        with tempfile.TemporaryFile(dir=self.context.scratch) as test:
            test.write(bytes(1 << 16))


def new_row(workload: Workload, harness: Harness, name: str, role: Role, summary: str = "") -> Row:
    return Row(
        topic=workload.topic,
        workload=workload.name,
        harness=harness,
        contender=name,
        backend=name,
        role=role,
        summary=summary,
    )


def baseline_row(row: Row) -> Row:
    """Makes the row for a contender's earlier version."""
    return Row(
        topic=row.topic,
        workload=row.workload,
        harness=row.harness,
        contender=f"{row.contender} (baseline)",
        backend=row.backend,
        role=Role.BASELINE,
        summary=row.summary,
        of=row.contender,
        threads=row.threads,
        is_named_by_user=row.is_named_by_user,
    )


def without_queueing(sample: Sample, usage: Usage) -> Sample:
    """Takes from a sample that was timed in process the time it was queued behind other programs.

    On a busy machine a short sample fits in one time slice and a long one doesn't, so queueing
    would swell every ratio. Of its time off the core, only as much as the process waited is kept.
    """
    cpu_seconds = sample.cpu_seconds or 0
    off_core = sample.seconds - cpu_seconds  # threads make this negative
    waiting = min(off_core, max(0, usage.waiting_seconds) / sample.iterations)
    return replace(sample, seconds=cpu_seconds + waiting, waiting_seconds=waiting)
