"""The verdict quotes one count, and says at which others the change is worth making."""

from collections.abc import Iterator

from runner.analyse import precision
from runner.analyse.rankings import Ranking
from runner.measure.needs import Need, Urgency
from runner.options.tiers import Tier
from runner.races.structs import advice

PRECISION = 0.05  # the layouts get rounds until their intervals are within this


def needs(sweep: list[Ranking], tier: Tier, laps_left: int) -> Iterator[Need]:
    advised = advice.advise(sweep)
    quoted = advised.ranking if advised else sweep[-1]
    for ranking in sweep:
        is_main = ranking is quoted or ranking is sweep[-1]
        urgency = Urgency.QUESTION if is_main else Urgency.OPEN
        yield precision.for_an_interval(ranking.ranked, urgency, laps_left)

        written = ranking.named(advice.AS_WRITTEN)
        if written and is_main:
            for timed in ranking.ranked:
                if timed is not written:
                    yield from precision.for_a_decision(written, timed, advice.WORTH, tier)

        if any(precision.width(timed, ranking) > PRECISION for timed in ranking.ranked):
            urgency = Urgency.PRECISION if ranking is quoted else Urgency.SPARE
            yield Need(ranking.rows, 2 * tier.most_rounds - ranking.best.time.rounds, urgency)
