"""This starts one build of a `step`, and reads what came of it. driver.c is the other side."""

import re
import zlib
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from runner.errors import Failure
from runner.measure import children
from runner.measure.calls import Call, Finished
from runner.measure.contender import Contender, without_queueing
from runner.model import Sample, Status

FILLED = "\nlayoutbench: filled\n"
LAST_LINE = re.compile(r"\nlayoutbench: (\S+) (\S+) (\S+) (\d+) (\d+)\n\Z")
SHORTEST_SECONDS = 1e-9
# These are as in guards.c.
PAGES_CODE = 100
MOST_PAGES = 64


class Part(Enum):
    """These are the parts of a run's results."""

    RECORDS = "its records or return values"
    GLOBALS = "its global variables"
    OUTPUT = "its printed lines"


@dataclass(frozen=True)
class StepResults:
    sample: Sample  # for one step
    seconds_with_fill: float  # for one step too
    digests: dict[Part, int]

    def first_difference(self, right: "StepResults", compared: set[Part]) -> Part | None:
        for part in Part:
            if part in compared and self.digests[part] != right.digests[part]:
                return part
        return None


def call(
    program: Path,
    count: int,
    repeats: int,
    takes_steps: bool = True,
    environment: dict[str, str] | None = None,
) -> Call:
    words = [str(count), str(repeats), "step" if takes_steps else "skip"]
    return Call([program, *words], environment=environment)


def touched_pages(program: Path, count: int, timeout: float) -> int | None:
    """Counts the pages of records that one step touches, up to MOST_PAGES. None is a failure."""
    code = children.run([program, str(count), "1", "pages"], timeout).code
    if code is None or not PAGES_CODE <= code <= PAGES_CODE + MOST_PAGES:
        return None
    return code - PAGES_CODE


def how_it_failed(done: Finished) -> str:
    function = "step" if FILLED in done.out else "fill"
    return f"`{function}` {done.ending()}"


def read(done: Finished, repeats: int) -> StepResults:
    """Raises Failure, which names the user's function, if the program did not get to its end."""
    last_line = LAST_LINE.search(done.out, max(0, len(done.out) - 200))
    if done.code != 0 or not last_line:
        status = Status.TIMED_OUT if done.code is None else Status.CRASHED
        output = replace(done, out=done.out.replace(FILLED, "")).last_output()
        raise Failure(status, how_it_failed(done), output)

    seconds, cpu_seconds, with_fills, records, globals_ = last_line.groups()
    sample = Sample(
        round=0,
        seconds=max(SHORTEST_SECONDS, float(seconds) / repeats),
        iterations=repeats,
        cpu_seconds=max(SHORTEST_SECONDS, float(cpu_seconds) / repeats),
    )
    # Only the end of a long output is kept, and where that starts depends on our own last line.
    printed = done.out[: last_line.start()][-(1 << 20) :]
    digests = {
        Part.RECORDS: int(records),
        Part.GLOBALS: int(globals_),
        Part.OUTPUT: zlib.crc32(printed.encode()),
    }
    return StepResults(sample, max(SHORTEST_SECONDS, float(with_fills) / repeats), digests)


@dataclass(eq=False, kw_only=True)
class StepContender(Contender):
    """This is a `step` in one layout at one count. Its results are checked in every run."""

    program: Path
    repeats: int
    right: StepResults
    compared: set[Part]

    @property
    def timeout(self) -> float:
        return self.context.options.timeout

    def call(self, iterations: int) -> Call:
        return call(self.program, self.workload.size, self.repeats)

    def counted_call(self, steps: int, count: int) -> Call:
        return call(self.program, count, repeats=1, takes_steps=steps > 0)

    def read(self, done: Finished, timeout: float) -> Sample:
        results = read(done, self.repeats)
        if part := results.first_difference(self.right, self.compared):
            raise Failure(Status.WRONG, f"{part.value} are not those that were checked")
        assert done.usage
        return without_queueing(results.sample, done.usage)
