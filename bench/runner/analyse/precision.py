"""A race asks for more rounds where they would sharpen its answer. These work out how many."""

import math

from runner.analyse import stats
from runner.analyse.rankings import Ranking
from runner.analyse.timed import TimedRow
from runner.measure.needs import Need, Urgency
from runner.model import MIN_ROUNDS
from runner.options.tiers import Tier

CHEAP_SECONDS = 0.01
CHEAP_ROUNDS = 5  # a row that is that quick may get this many times the tier's most rounds


def for_an_interval(rows: list[TimedRow], urgency: Urgency, laps_left: int) -> Need:
    """Asks for the rounds after which these rows will have shared enough for an interval."""
    rounds_run = [set(stats.seconds_by_round(timed.row.result.samples)) for timed in rows]
    shared = len(set.intersection(*rounds_run))
    rounds = max(laps_left, MIN_ROUNDS - shared)
    return Need([timed.row for timed in rows], rounds, urgency, is_all_or_nothing=True)


def for_a_decision(a: TimedRow, b: TimedRow, boundary: float, tier: Tier) -> list[Need]:
    """Asks for the fewest rounds that could put a's time over b's on one side of the boundary."""
    if boundary == 1 and a.is_level_with(b):
        return []
    ratios = a.ratios_over(b)
    wanted = stats.rounds_to_decide(ratios, boundary, tier.most_rounds)
    if wanted is None or wanted == MIN_ROUNDS:  # hopeless, or already asked for
        return []
    return [Need([a.row, b.row], wanted - len(ratios), Urgency.DECISION, is_all_or_nothing=True)]


def for_a_width(
    timed: TimedRow, ranking: Ranking, goal: float, urgency: Urgency, tier: Tier
) -> Need:
    """Asks for the rounds that would bring a row's `width` down to the goal."""
    most = tier.most_rounds
    if timed.time.median < CHEAP_SECONDS:
        most *= CHEAP_ROUNDS
    # An interval narrows as the square root of the rounds.
    taken = timed.time.rounds
    wanted = math.ceil(max(taken, MIN_ROUNDS) * (width(timed, ranking) / goal) ** 2)
    rows = [timed.row]
    if ranking.against_best(timed):
        rows.append(ranking.best.row)
    return Need(rows, min(most, wanted) - taken, urgency)


def width(timed: TimedRow, ranking: Ranking) -> float:
    """Says how far a row's time, or its ratio to the best, may be off, as a share of that."""
    estimates = [stats.so_far(timed.seconds, timed.time)]
    if against_best := ranking.against_best(timed):
        estimates.append(stats.so_far(timed.ratios_over(ranking.best), against_best))
    widest = 0.0
    for estimate in estimates:
        if estimate.low and estimate.high:
            above = estimate.high / estimate.median - 1
            below = 1 - estimate.low / estimate.median
            widest = max(widest, above, below)
    return widest
