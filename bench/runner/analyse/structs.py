"""Whether a user's struct is worth another layout, and for which counts."""

from collections.abc import Iterable
from dataclasses import dataclass

from runner.analyse.standings import Result, Standing
from runner.model import Field, Struct

WORTH = 1.1  # a smaller gain is not worth changing the code for
LINE = 64


@dataclass(frozen=True)
class Advice:
    winner: Result  # at the largest count at which any layout is worth the change
    written: Result
    first: int  # it is worth the change at every count from this one to that
    last: int


def _is_worth(standing: Standing, name: str) -> bool:
    result, written = standing.named(name), standing.named("aos")
    if not (result and written):
        return False
    return result.beats(written) and written.over(result).median >= WORTH


def advise(sweep: list[Standing]) -> Advice | None:
    """The fastest of the layouts that are worth the change, at the last count that has any."""
    for end, standing in reversed(list(enumerate(sweep))):
        for result in standing.ranked:
            if _is_worth(standing, result.name) and (written := standing.named("aos")):
                start = end
                while start > 0 and _is_worth(sweep[start - 1], result.name):
                    start -= 1
                return Advice(result, written, sweep[start].workload.size, standing.workload.size)
    return None


def is_doubtful(standing: Standing) -> bool:
    """The rounds leave room for a layout to be well worth the change."""
    written = standing.named("aos")
    gains = [written.over(each) for each in standing.ranked if written and each is not written]
    return any((gain.high or 2 * gain.median) >= WORTH**2 for gain in gains)


def bytes_of(fields: Iterable[Field]) -> set[int]:
    return {at for field in fields for at in range(field.offset, field.offset + field.size)}


def line_share(struct: Struct) -> float:
    """The share of each cache line that `step` uses, of the lines that it fetches as written."""
    used = bytes_of(field for field in struct.fields if field.is_read or field.is_written)
    # After as many records as a line has bytes, they have started at every place that they can.
    lines = {(record * struct.size + at) // LINE for record in range(LINE) for at in used}
    return len(used) / len(lines) if lines else 0
