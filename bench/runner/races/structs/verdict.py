"""The verdict says whether a user's struct is worth another layout, and for which counts."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from runner.analyse.rankings import Ranking
from runner.analyse.stats import Ratio, Verdict
from runner.analyse.timed import TimedRow
from runner.model import Role, Status, Struct, StructField
from runner.races.structs.subject import AS_WRITTEN

WORTH = 1.1  # a smaller gain is not worth changing the code for
LEAST_MOVED_SHARE = 0.5  # of the accesses; with fewer, the layouts are mostly the struct as written
CACHE_LINE = 64


class Worth(Enum):
    """A layout is held against the struct as written, and against the control."""

    YES = auto()  # the intervals of both gains are wholly at or above WORTH
    NO = auto()  # one of them is wholly below it
    UNDECIDED = auto()


class Obstacle(Enum):
    """Any of these leaves a run with no verdict."""

    FEW_MOVED = auto()
    NO_REFERENCE = auto()  # the struct as written or the control failed in a round
    NO_CANDIDATE = auto()


@dataclass(frozen=True)
class Advice:
    ranking: Ranking  # the last on which any layout is worth the change
    winner: TimedRow
    written: TimedRow
    control: TimedRow | None  # only if it takes back much of the gain over the struct as written


def obstacle(struct: Struct, sweep: list[Ranking]) -> Obstacle | None:
    if struct.moved_share is not None and struct.moved_share < LEAST_MOVED_SHARE:
        return Obstacle.FEW_MOVED
    failed = [row for ranking in sweep for row in ranking.untimed if row.result.status.is_fault]
    if any(row.contender == AS_WRITTEN or row.role == Role.CONTROL for row in failed):
        return Obstacle.NO_REFERENCE
    if not any(candidates(ranking) for ranking in sweep):
        return Obstacle.NO_CANDIDATE
    return None


def left_out(sweep: list[Ranking]) -> set[str]:
    """Gives the layouts that failed anywhere, before the race or in it. None of them is advised."""
    names = set()
    for ranking in sweep:
        for row in ranking.untimed:
            if row.result.status == Status.SKIPPED or row.result.status.is_fault:
                names.add(row.contender)
    return names


def candidates(ranking: Ranking) -> list[TimedRow]:
    return [timed for timed in ranking.ranked if timed.name != AS_WRITTEN]


def references(ranking: Ranking) -> list[TimedRow]:
    """Gives the struct as written and the control, or nothing unless both have a time.

    A stored run may have no control at all.
    """
    written = ranking.named(AS_WRITTEN)
    if not written or any(row.role == Role.CONTROL for row in ranking.untimed):
        return []
    return [written, *ranking.with_role(Role.CONTROL)]


def worth_of(ranking: Ranking, name: str) -> Worth:
    layout = ranking.named(name)
    if not layout or not references(ranking):
        return Worth.UNDECIDED
    gains = [reference.over(layout) for reference in references(ranking)]
    if any(gain.high is not None and gain.high < WORTH for gain in gains):
        return Worth.NO
    if all(gain.low is not None and gain.low >= WORTH for gain in gains):
        return Worth.YES
    return Worth.UNDECIDED


def is_ruled_out(ranking: Ranking, sweep: list[Ranking]) -> bool:
    """Tells whether every layout that raced is shown not to be worth the change here."""
    layouts = {row.contender for row in ranking.rows if row.role == Role.BACKEND}
    raced = layouts - left_out(sweep) - {AS_WRITTEN}
    return all(worth_of(ranking, name) is Worth.NO for name in raced)


def advise(sweep: list[Ranking]) -> Advice | None:
    """Finds the fastest layout that is worth the change, on the last workload that has any."""
    failed = left_out(sweep)
    for ranking in reversed(sweep):
        for layout in candidates(ranking):
            if layout.name not in failed and worth_of(ranking, layout.name) is Worth.YES:
                written, *controls = references(ranking)
                faster = [each for each in controls if written.over(each).median >= WORTH]
                return Advice(ranking, layout, written, faster[0] if faster else None)
    return None


def control_if_far_off(ranking: Ranking) -> Ratio | None:
    """Gives the control's time over that of the struct as written, if the two are far apart."""
    if len(references(ranking)) < 2:
        return None
    written, control = references(ranking)
    ratio = control.over(written)
    is_far = ratio.median >= WORTH or ratio.median <= 1 / WORTH
    is_shown = ratio.verdict in (Verdict.FASTER, Verdict.SLOWER)
    return ratio if is_far and is_shown else None


def _covered(spans: Iterable[tuple[int, int]]) -> int:
    """Counts the whole numbers in these spans, each from its start to just before its end."""
    total = 0
    reached = 0
    for start, end in sorted(spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total


def bytes_in(fields: Iterable[StructField]) -> int:
    return _covered((field.offset, field.offset + field.size) for field in fields)


def line_share(struct: Struct) -> float:
    """Gives the share of each fetched cache line that is used, with the struct as written."""
    accessed = [field for field in struct.fields if field.is_read or field.is_written]
    used = [field for field in accessed if field.size]
    # After as many records as a line has bytes, they have started at every place that they can.
    spans = []
    for record in range(CACHE_LINE):
        for field in used:
            start = record * struct.size + field.offset
            spans.append((start // CACHE_LINE, (start + field.size - 1) // CACHE_LINE + 1))
    return bytes_in(used) / _covered(spans) if spans else 0
