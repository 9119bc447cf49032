"""Which rows are worth more rounds: those near the best, those not yet precise, and those whose
order is still open."""

import itertools
import math
from collections.abc import Iterator

from runner.analyse.standings import Result, Standing, by_puzzle, league, standings_of
from runner.model import COMMANDS, STRUCT, Run
from runner.plan.schedule import Need, Urgency
from runner.plan.tiers import MIN_ROUNDS, Tier

CLOSE = 1.3  # times the best
SHORT_SECONDS = 0.001
SHORT_PRECISION, COMMAND_PRECISION = 0.028, 0.05
SHORT_ROUNDS = 5  # times the tier's most rounds, since theirs cost so little


def still_open(run: Run, tier: Tier) -> list[Need]:
    if run.baseline and run.baseline.started:  # then the gate is the question
        return []
    every = standings_of(run)
    every += [standing for group in by_puzzle(every) for standing in league(group)]
    return [need for s in every if s.ranked for need in _needs(s, tier)]


def _needs(standing: Standing, tier: Tier) -> Iterator[Need]:
    best, is_commands = standing.ranked[0], standing.workload.puzzle == COMMANDS
    urgency = Urgency.MAIN if standing.workload.is_featured else Urgency.SPARE
    if standing.workload.puzzle == STRUCT:  # each is compared with the one as written, too
        if max(map(_width, standing.ranked)) > COMMAND_PRECISION:
            yield Need(standing.rows, 2 * tier.most_rounds - best.time.rounds, Urgency.MAIN)
        return
    in_process = standing.harness == "in-process"
    is_main_race = standing.workload.is_featured and in_process and len(standing.ranked) > 1
    for result in (each for each in standing.timed if each.row.role != "baseline"):
        rounds, time = result.time.rounds, result.time.median
        is_short = in_process and time < SHORT_SECONDS
        most = tier.most_rounds * (SHORT_ROUNDS if time < 10 * SHORT_SECONDS else 1)
        if is_short or is_commands:
            goal = COMMAND_PRECISION if is_commands else SHORT_PRECISION
            # An interval narrows as the square root of the rounds.
            wanted = min(most, math.ceil(rounds * (_width(result) / goal) ** 2))
            rows = [result.row, best.row] if result.against_best else [result.row]
            yield Need(rows, wanted - rounds, urgency)
        is_close = time <= min(CLOSE * best.time.median, tier.once_over)
        if is_main_race and is_close and result.row.role in ("backend", "auto"):
            yield Need([result.row], tier.close_rounds - rounds, urgency)

    for a, b in itertools.combinations(() if is_commands else standing.ranked, 2):
        if (ratio := b.over(a)).verdict == "undecided":
            yield Need([a.row, b.row], tier.most_rounds - ratio.rounds, Urgency.SPARE)


def _width(result: Result) -> float:
    """How far its time, or its ratio to the best, may be off, as a share of that."""
    if result.time.rounds < MIN_ROUNDS:
        return 0
    estimates = [each for each in (result.time, result.against_best) if each]
    ends = [end / each.median for each in estimates for end in (each.low, each.high) if end]
    return max(max(ends) - 1, 1 - min(ends))
