"""Rows need rounds, and a run has only so much time. This shares that time out."""

import math
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from runner.measure.contender import Contender
from runner.model import USUAL_PAGES, Harness, Role, Row
from runner.options.tiers import Tier

# A whole process or a variant mostly repeats what its layout shows in process. So when time is
# shared out, it is taken to cost this many times as much.
REPEAT_PRICE = 5


class Urgency(IntEnum):
    """The run's time is given out in this order."""

    ALWAYS = 0  # whatever the time
    QUESTION = 1  # an interval for a comparison that the run is for
    OPEN = 2  # an interval for another that the verdict rests on
    DECISION = 3  # the rounds that could decide such a comparison
    BEGUN = 4  # the rest of an interval that is under way
    PRECISION = 5
    INTERVAL = 6  # an interval for any other row
    SPARE = 7


class Sampling(Enum):
    """The gate asks for one of these at a time."""

    ROUND = auto()
    DUET = auto()


@dataclass(frozen=True)
class Need:
    """A need is a number of further rounds, which these rows must take together."""

    rows: list[Row]
    rounds: int
    urgency: Urgency
    is_all_or_nothing: bool = False  # fewer rounds would decide nothing


Grants = dict[Contender, int]  # the rounds that each is still to get


def basic_needs(contender: Contender, laps_left: int, tier: Tier) -> list[Need]:
    """Every row needs a sample, and all but the slowest need one in each lap."""
    row = contender.row
    taken = len(row.result.samples)
    laps_done = tier.laps - laps_left
    is_slow = contender.solve_seconds > tier.once_over
    # A long first run counts as the sample of the first lap.
    rounds = laps_left if laps_done else laps_left - taken

    gets_exact_rounds = tier.exact_rounds and (contender.earlier or not is_slow)
    if contender.is_users or gets_exact_rounds:
        return [Need([row], rounds, Urgency.ALWAYS)]
    needs = [Need([row], 1 - taken, Urgency.ALWAYS)]
    # A row that has missed a lap would share too few rounds with the others.
    if not is_slow and taken >= laps_done:
        urgency = Urgency.BEGUN if taken > 1 else Urgency.INTERVAL
        needs.append(Need([row], rounds, urgency, is_all_or_nothing=True))
    return needs


def share_out(
    needs: list[Need], contenders: list[Contender], seconds: float, overrun: float
) -> Grants:
    """Grants the urgent needs first, and the cheap ones first among those of one urgency.

    A need up to PRECISION may also use the `overrun`, which is in seconds too. The run's question
    may use twice as much, since without it the run would be in vain.
    """
    running = {id(contender.row): contender for contender in contenders if contender.is_running}

    def members_of(need: Need) -> list[Contender]:
        return [running[id(row)] for row in need.rows if id(row) in running]

    def place_in_line(need: Need) -> tuple[Urgency, int, float]:
        # The comparison that lacks the fewest rounds is the likeliest to be decided.
        rounds = need.rounds if need.urgency == Urgency.DECISION else 0
        price = sum(_price(member) for member in members_of(need))
        return need.urgency, rounds, price

    grants: Grants = {}
    for need in sorted(needs, key=place_in_line):
        if need.urgency == Urgency.ALWAYS:
            _grant(need, members_of(need), grants, math.inf)
        elif need.urgency == Urgency.QUESTION:
            seconds -= _grant(need, members_of(need), grants, seconds + 2 * overrun)
        elif need.urgency <= Urgency.PRECISION:
            seconds -= _grant(need, members_of(need), grants, seconds + overrun)
        else:
            seconds -= _grant(need, members_of(need), grants, seconds)
    return grants


def _grant(need: Need, members: list[Contender], grants: Grants, seconds: float) -> float:
    """Grants as much of a need as fits in those seconds, and gives what that costs."""
    fewest = max(1, need.rounds) if need.is_all_or_nothing else 1
    for rounds in range(need.rounds, fewest - 1, -1):
        cost = 0.0
        for member in members:
            further_rounds = max(0, rounds - grants.get(member, 0))
            cost += further_rounds * member.cost_of_round
        if cost <= max(0, seconds):
            for member in members:
                grants[member] = max(rounds, grants.get(member, 0))
            return cost
    return 0


def _price(contender: Contender) -> float:
    row = contender.row
    is_layout = row.role == Role.BACKEND and row.harness == Harness.IN_PROCESS
    if is_layout and row.pages == USUAL_PAGES:
        return contender.cost_of_round
    return REPEAT_PRICE * contender.cost_of_round
