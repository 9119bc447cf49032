"""The lesson's question is what each step gains. Time goes there first, then to precision."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from runner.analyse import precision, stats
from runner.analyse.rankings import Ranking, headlines, rankings_of
from runner.analyse.stats import Verdict
from runner.analyse.timed import TimedRow
from runner.measure.needs import Need, Urgency
from runner.model import Harness, Role, Run
from runner.options.tiers import Tier
from runner.races.lesson import steps

CLOSE = 1.3  # a back end within this many times the best gets the tier's close rounds
SHORT_SECONDS = 0.001
SHORT_PRECISION = 0.028  # a shorter row gets rounds until its intervals are within this


@dataclass
class Question:
    comparisons: list[tuple[TimedRow, TimedRow]]  # those that the verdict quotes
    rankings: list[Ranking]  # those whose figures should be precise

    def needs(self, tier: Tier, laps_left: int) -> list[Need]:
        needs = []
        for a, b in self.comparisons:
            needs.append(precision.for_an_interval([a, b], Urgency.QUESTION, laps_left))
            needs += precision.for_a_decision(a, b, boundary=1, tier=tier)
        for ranking in self.rankings:
            needs += _for_precision(ranking, tier)
            needs += _for_open_orders(ranking, tier)
        return needs


def of_the_lesson(run: Run, tier: Tier) -> Question:
    rankings = [ranking for ranking in rankings_of(run) if ranking.ranked]
    in_process = [ranking for ranking in rankings if ranking.harness == Harness.IN_PROCESS]
    first_layouts = {backend.name for backend in run.backends if not backend.builds_on}
    comparisons = []
    in_cache = [ranking for ranking in in_process if ranking.workload.fits_in_cache]
    for ranking in headlines(in_process) + in_cache:
        for step in steps.steps_in(ranking, run):
            # A lesson's first layout may be so slow that one run of it says enough.
            is_slow = step.before.time.median > tier.once_over
            if not (is_slow and step.before.name in first_layouts):
                comparisons.append((step.after, step.before))
    return Question(comparisons, rankings)


def _for_precision(ranking: Ranking, tier: Tier) -> Iterator[Need]:
    if ranking.harness != Harness.IN_PROCESS:
        return
    is_featured = ranking.workload.is_featured
    urgency = Urgency.PRECISION if is_featured else Urgency.SPARE
    is_main_race = is_featured and len(ranking.ranked) > 1
    close_seconds = min(CLOSE * ranking.best.time.median, tier.once_over)

    # `auto` repeats the row of the back end that it chose, so an interval is all that it gets.
    for timed in ranking.with_role(Role.BACKEND, Role.PARSER, Role.LIMIT):
        time = timed.time.median
        if time < SHORT_SECONDS:
            yield precision.for_a_width(timed, ranking, SHORT_PRECISION, urgency, tier)
        if is_main_race and time <= close_seconds and timed.row.role == Role.BACKEND:
            yield Need([timed.row], tier.close_rounds - timed.time.rounds, urgency)


def _for_open_orders(ranking: Ranking, tier: Tier) -> Iterator[Need]:
    for a, b in itertools.combinations(ranking.ranked, 2):
        ratio = stats.so_far(b.ratios_over(a), b.over(a))
        if ratio.verdict == Verdict.UNDECIDED:
            yield Need([a.row, b.row], tier.most_rounds - ratio.rounds, Urgency.SPARE)
