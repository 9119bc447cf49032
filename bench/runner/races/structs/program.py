"""One layout as a program, and what a run of it tells. driver.c is the other side."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from runner.errors import Failure
from runner.measure.calls import Call, Finished
from runner.measure.contender import Contender, without_queueing
from runner.model import Sample, Status

RESULT = re.compile(r"^layoutbench: (\S+) (\S+) (\d+) (\d+)$", re.MULTILINE)
FILLED = "\nlayoutbench: filled\n"


@dataclass(frozen=True)
class Outcome:
    sample: Sample  # for one step
    bytes: int
    digest: int  # of every return value and field


def call(program: Path, count: int, steps: int, warm_ups: int = 0) -> Call:
    return Call([program, *map(str, (count, warm_ups or steps // 4 + 1, steps))])


def read(done: Finished, steps: int) -> Outcome:
    """Raises Failure, which names the user's function, if the program did not get to its end."""
    if done.code != 0 or not (result := RESULT.search(done.out[-200:])):
        detail = f"`{'step' if FILLED in done.out else 'fill'}` {done.ending()}"
        said = replace(done, out=done.out.replace(FILLED, "")).last_output()
        raise Failure(Status.TIMED_OUT if done.code is None else Status.CRASHED, detail, said)
    sample = Sample(0, float(result[1]) / steps, steps, cpu_seconds=float(result[2]) / steps)
    return Outcome(sample, int(result[3]), int(result[4]))


@dataclass(eq=False, kw_only=True)
class LayoutContender(Contender):
    program: Path
    steps: int
    digest: int  # of the results that it was checked to give

    def call(self, iterations: int) -> Call:
        return call(self.program, self.workload.size, self.steps)

    def counted_call(self, steps: int, count: int) -> Call:
        return call(self.program, count, steps, warm_ups=1)

    def read(self, done: Finished, timeout: float) -> Sample:
        outcome = read(done, self.steps)
        if outcome.digest != self.digest:
            raise Failure(Status.WRONG, "its results are not those that were checked")
        assert done.usage
        return without_queueing(outcome.sample, done.usage)
