"""Shows that every layout gives the results of the file as written, on the work to be timed."""

import contextlib
import itertools
import math
import time
from pathlib import Path

from runner import progress
from runner.errors import Failure
from runner.measure import children
from runner.model import Status
from runner.options import Options
from runner.races.structs import program
from runner.races.structs.build import Builder

MOST_STEPS = 1000  # with more, the data would drift far from what `fill` made
SAMPLE_SHARE = 1 / 25  # of the tier's time. The sweep ends where one sample would take more.
LEAST_RECORDS = 256  # to see whether `step` visits them
# Without these a compiler may round differently in each layout, as it vectorises each differently.
EXACT = "-fno-fast-math", "-ffp-contract=off", "-fno-openmp"
ROUNDING = (
    "The compiler rounds differently in each layout. They agree bit for bit when built with "
    "-fno-fast-math and -ffp-contract=off, and were timed with your flags."
)
OTHER_RESULTS = "other results"
DEPENDS = (
    "So the code depends on the layout. It may read one field through the address of another, run "
    "past the end of an array field, read what it never set, or find a record from its field"
)


class Check:
    """Raises Failure unless the layouts agree."""

    def __init__(self, builder: Builder, counts: list[int], options: Options) -> None:
        self.source, self.options = builder.source, options
        self.notes: list[str] = []
        self.steps: dict[int, int] = {}  # by count, the same for every layout
        self.outcomes: dict[tuple[Path, int], program.Outcome] = {}  # by program and count
        self.costs: dict[tuple[Path, int], float] = {}  # the seconds that each of those took

        self.survey, self.layouts = builder.survey()
        self.programs = [builder.build(layout) for layout in self.layouts]
        self._choose_steps(self.programs[0], counts)
        if difference := self._difference(self.programs):
            exact = (builder.build(layout, *EXACT) for layout in self.layouts)
            if OTHER_RESULTS not in difference or self._difference(list(exact)):
                raise Failure(Status.WRONG, f"{difference}. {DEPENDS}.")
            self.notes.append(ROUNDING)
        for name in sorted(map(".".join, self.survey.escaped)):
            self.notes.append(f"{name} is not taken apart, as the code needs its true address.")

    def _run(self, path: Path, count: int, steps: int) -> program.Outcome:
        progress.show(f"Checking {path.name} on {count:,} records")
        patience = math.inf if self.options.counts else self.options.tier.seconds
        started = time.monotonic()
        done = children.run(program.call(path, count, steps), min(self.options.timeout, patience))
        self.costs[path, count] = time.monotonic() - started
        try:
            return program.read(done, steps)
        except Failure as failure:
            failure.detail += f" on {count:,} records"
            raise

    def _choose_steps(self, written: Path, counts: list[int]) -> None:
        """Enough to fill a sample, at each count until the next would take too long."""
        tier, last_cost = self.options.tier, math.inf
        for count in counts:
            seconds = max(1e-9, self._run(written, count, 1).sample.seconds)
            self.steps[count] = min(MOST_STEPS, math.ceil(tier.sample_seconds / seconds))
            cost = self.costs[written, count]
            next_cost, last_cost = cost * max(3, cost / last_cost), cost
            if next_cost > SAMPLE_SHARE * tier.seconds and not self.options.counts:
                break
        if count < counts[-1]:
            self.notes.append(f"The sweep ends at {count:,} records, as more would take too long.")
        if seconds < 1e-4:
            self._require_work(written, max(LEAST_RECORDS, count))

    def _require_work(self, written: Path, count: int) -> None:
        """A step that takes no longer for 64 times the records does not visit them."""

        def seconds(records: int) -> float:
            return min(self._run(written, records, MOST_STEPS).sample.seconds for _ in range(3))

        # A file that fails here was written for the user's own counts alone.
        with contextlib.suppress(Failure):
            if seconds(count) < 2 * seconds(count // 64):
                cause = f"`step` takes as long for {count // 64:,} records as for {count:,}"
                advice = "the compiler deletes a loop whose result is not stored or returned"
                raise self.source.refusal(self.source.step, f"{cause}; {advice}")

    def _difference(self, programs: list[Path]) -> str:
        """The first way in which one differs from the first. Each runs at every count."""
        written, difference = programs[0], ""
        for (count, steps), path in itertools.product(self.steps.items(), programs):
            try:
                self.outcomes[path, count] = self._run(path, count, steps)
            except Failure as failure:
                if path == written:
                    raise
                return f"laid out as {path.name}, {failure.detail}"
            right = self.outcomes[written, count].digest
            if self.outcomes[path, count].digest != right and not difference:
                if self._run(written, count, steps).digest != right:
                    advice = "seed any random numbers with a constant"
                    raise Failure(Status.WRONG, f"its results differ from run to run; {advice}")
                difference = f"laid out as {path.name}, {count:,} records give {OTHER_RESULTS}"
        return difference
