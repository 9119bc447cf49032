"""Whether a user's struct is worth another layout, and for which counts."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from runner.analyse.rankings import Ranking
from runner.analyse.timed import TimedRow
from runner.model import Field, Struct

AS_WRITTEN = "aos"
WORTH = 1.1  # a smaller gain is not worth changing the code for
LINE = 64


class Worth(Enum):
    """Where the interval of a layout's gain lies."""

    YES = auto()  # wholly at or above WORTH
    NO = auto()  # wholly below it
    UNDECIDED = auto()


@dataclass(frozen=True)
class Advice:
    ranking: Ranking  # the largest count at which any layout is worth the change
    winner: TimedRow
    written: TimedRow


def worth_of(ranking: Ranking, name: str) -> Worth:
    timed = ranking.named(name)
    written = ranking.named(AS_WRITTEN)
    if not timed or not written:
        return Worth.UNDECIDED
    gain = written.over(timed)
    if gain.low is not None and gain.low >= WORTH:
        return Worth.YES
    if gain.high is not None and gain.high < WORTH:
        return Worth.NO
    return Worth.UNDECIDED


def is_ruled_out(ranking: Ranking) -> bool:
    """Whether every other layout is shown not to be worth the change at this count."""
    others = [row.contender for row in ranking.rows if row.contender != AS_WRITTEN]
    return all(worth_of(ranking, name) is Worth.NO for name in others)


def advise(sweep: list[Ranking]) -> Advice | None:
    """The fastest of the layouts that are worth the change, at the last count that has any."""
    for ranking in reversed(sweep):
        written = ranking.named(AS_WRITTEN)
        for timed in ranking.ranked:
            if written and worth_of(ranking, timed.name) is Worth.YES:
                return Advice(ranking, timed, written)
    return None


def _covered(spans: Iterable[tuple[int, int]]) -> int:
    """How many whole numbers lie in these spans, each from its start to just before its end."""
    total = 0
    reached = 0
    for start, end in sorted(spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total


def bytes_in(fields: Iterable[Field]) -> int:
    return _covered((field.offset, field.offset + field.size) for field in fields)


def line_share(struct: Struct) -> float:
    """The share of each cache line that `step` uses, of the lines that it fetches as written."""
    used = [field for field in struct.fields if field.size and (field.is_read or field.is_written)]
    # After as many records as a line has bytes, they have started at every place that they can.
    spans = []
    for record in range(LINE):
        for field in used:
            start = record * struct.size + field.offset
            spans.append((start // LINE, (start + field.size - 1) // LINE + 1))
    return bytes_in(used) / _covered(spans) if spans else 0
