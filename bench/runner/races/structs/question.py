"""The verdict quotes one workload, and says on which others the change is worth making."""

from collections.abc import Iterator

from runner.analyse import precision
from runner.analyse.rankings import Ranking
from runner.measure.needs import Need, Urgency
from runner.options.tiers import Tier
from runner.races.structs import verdict
from runner.races.structs.verdict import Worth

PRECISION = 0.05  # the layouts get rounds until their intervals are within this


def needs(sweep: list[Ranking], tier: Tier, laps_left: int) -> Iterator[Need]:
    advice = verdict.advise(sweep)
    quoted = advice.ranking if advice else sweep[-1]
    for ranking in sweep:
        is_main = ranking is quoted or ranking is sweep[-1]
        urgency = Urgency.QUESTION if is_main else Urgency.OPEN
        yield precision.for_an_interval(ranking.timed, urgency, laps_left)
        if is_main:
            yield from _for_decisions(ranking, tier)
        if any(precision.width(timed, ranking) > PRECISION for timed in ranking.ranked):
            urgency = Urgency.PRECISION if ranking is quoted else Urgency.SPARE
            yield Need(ranking.rows, 2 * tier.most_rounds - ranking.best.time.rounds, urgency)


def _for_decisions(ranking: Ranking, tier: Tier) -> Iterator[Need]:
    for layout in verdict.candidates(ranking):
        if verdict.worth_of(ranking, layout.name) is Worth.UNDECIDED:
            for reference in verdict.references(ranking):
                yield from precision.for_a_decision(reference, layout, verdict.WORTH, tier)
