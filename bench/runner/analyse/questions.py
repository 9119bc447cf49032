"""Which rows are worth more rounds: first those that answer the run's question, and then those near
the best, those not yet precise, and those whose order is still open."""

import itertools
import math
from collections.abc import Iterator

from runner.analyse import stats, steps, structs
from runner.analyse.standings import (
    Result,
    Standing,
    by_puzzle,
    headlines,
    league,
    standings_of,
)
from runner.model import COMMANDS, Run
from runner.plan.schedule import Need, Urgency
from runner.plan.tiers import MIN_ROUNDS, Tier

CLOSE = 1.3  # times the best
SHORT_SECONDS = 0.001
SHORT_PRECISION = 0.028
COMMAND_PRECISION = 0.05
SHORT_ROUNDS = 5  # times the tier's most rounds, since theirs cost so little


def still_open(run: Run, tier: Tier, laps_left: int) -> list[Need]:
    if run.baseline and run.baseline.started:  # then the gate is the question
        return []
    every = [standing for standing in standings_of(run) if standing.ranked]
    if run.struct:
        return list(_struct_needs(every, tier, laps_left))
    needs = []
    for a, b in _compared_in_the_verdict(run, every, tier):
        needs.append(_interval([a, b], Urgency.QUESTION, laps_left))
        needs += _to_decide(a, b, 1, tier)
    for group in by_puzzle(every):
        for standing in group + league(group):
            if standing.ranked:
                needs += _for_precision(standing, tier)
    return needs


def _compared_in_the_verdict(
    run: Run, every: list[Standing], tier: Tier
) -> Iterator[tuple[Result, Result]]:
    """Each step of the lesson, and each of the user's solvers with the fastest back end."""
    for standing in headlines(each for each in every if each.harness == "in-process"):
        first_steps = {backend.name for backend in run.backends if not backend.builds_on}
        for step in steps.lesson(run, standing).steps:
            is_slow = step.before.time.median > tier.once_over
            if not (is_slow and step.before.name in first_steps):
                yield step.result, step.before
    for standing in every:
        if standing.workload.headline:
            for fastest in standing.with_role("backend")[:1]:
                for solver in standing.with_role("outside"):
                    yield solver, fastest


def _struct_needs(sweep: list[Standing], tier: Tier, laps_left: int) -> Iterator[Need]:
    """The verdict quotes one count, and says at which others the change is worth making."""
    if not sweep:
        return
    advice = structs.advise(sweep)
    quoted = advice.standing if advice else sweep[-1]
    for standing in sweep:
        is_main = standing is quoted or standing is sweep[-1]
        yield _interval(standing.ranked, Urgency.QUESTION if is_main else Urgency.OPEN, laps_left)
        written = standing.named("aos")
        if written and is_main:
            for result in standing.ranked:
                if result is not written:
                    yield from _to_decide(written, result, structs.WORTH, tier)
        best = standing.ranked[0]
        if max(_width(result, best) for result in standing.ranked) > COMMAND_PRECISION:
            urgency = Urgency.PRECISION if standing is quoted else Urgency.SPARE
            yield Need(standing.rows, 2 * tier.most_rounds - best.time.rounds, urgency)


def _interval(results: list[Result], urgency: Urgency, laps_left: int) -> Need:
    """The rounds after which these rows will have shared enough for an interval."""
    shared = set.intersection(*(set(stats.seconds_by_round(r.row.samples)) for r in results))
    rounds = max(laps_left, MIN_ROUNDS - len(shared))
    return Need([result.row for result in results], rounds, urgency, is_all_or_nothing=True)


def _to_decide(a: Result, b: Result, boundary: float, tier: Tier) -> list[Need]:
    """The fewest rounds that could put their ratio's interval on one side of the boundary."""
    ratios = a.ratios_over(b)
    is_tie = boundary == 1 and a.is_level_with(b)
    wanted = stats.rounds_to_decide(ratios, boundary, tier.most_rounds)
    if is_tie or wanted is None or wanted == MIN_ROUNDS:
        return []
    return [Need([a.row, b.row], wanted - len(ratios), Urgency.DECISION, is_all_or_nothing=True)]


def _for_precision(standing: Standing, tier: Tier) -> Iterator[Need]:
    best = standing.ranked[0]
    is_commands = standing.workload.puzzle == COMMANDS
    urgency = Urgency.PRECISION if standing.workload.is_featured else Urgency.SPARE
    in_process = standing.harness == "in-process"
    is_main_race = standing.workload.is_featured and in_process and len(standing.ranked) > 1
    # `auto` repeats the row of the back end that it chose, so an interval is all that it gets.
    for result in standing.with_role("backend", "outside", "parser", "limit"):
        rounds = result.time.rounds
        time = result.time.median
        if is_commands or (in_process and time < SHORT_SECONDS):
            goal = COMMAND_PRECISION if is_commands else SHORT_PRECISION
            most = tier.most_rounds * (SHORT_ROUNDS if time < 10 * SHORT_SECONDS else 1)
            # An interval narrows as the square root of the rounds.
            wanted = math.ceil(max(rounds, MIN_ROUNDS) * (_width(result, best) / goal) ** 2)
            rows = [result.row, best.row] if result.against_best else [result.row]
            yield Need(rows, min(most, wanted) - rounds, urgency)
        is_close = time <= min(CLOSE * best.time.median, tier.once_over)
        if is_main_race and is_close and result.row.role == "backend":
            yield Need([result.row], tier.close_rounds - rounds, urgency)

    if not is_commands:
        for a, b in itertools.combinations(standing.ranked, 2):
            ratio = stats.so_far(b.ratios_over(a), b.over(a))
            if ratio.verdict == "undecided":
                yield Need([a.row, b.row], tier.most_rounds - ratio.rounds, Urgency.SPARE)


def _width(result: Result, best: Result) -> float:
    """How far its time, or its ratio to the best, may be off, as a share of that."""
    estimates = [stats.so_far(result.seconds, result.time)]
    if result.against_best:
        estimates.append(stats.so_far(result.ratios_over(best), result.against_best))
    widths = [0.0]
    for each in estimates:
        if each.low and each.high:
            widths += [each.high / each.median - 1, 1 - each.low / each.median]
    return max(widths)
