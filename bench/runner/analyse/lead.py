"""The lead says who won a ranking, and how sure that is."""

import itertools
from dataclasses import dataclass
from enum import Enum, auto

from runner.analyse.rankings import Ranking
from runner.analyse.stats import Verdict
from runner.analyse.timed import TimedRow


class Kind(Enum):
    ALONE = auto()  # nothing else was ranked
    FASTEST = auto()  # one row beats all others, and the next of them with an interval
    LOWEST_TIME = auto()  # one row leads, but that is not shown for certain
    LEVEL = auto()  # several rows tie
    UNDECIDED = auto()  # several rows lead, and the intervals leave their order open
    TOO_FEW_ROUNDS = auto()  # several rows lead, and some have no interval


@dataclass(frozen=True)
class Lead:
    kind: Kind
    leaders: list[TimedRow]  # the best comes first
    beaten: list[TimedRow]  # by the best, fastest first


def lead_of(ranking: Ranking) -> Lead:
    """The ranking must have a ranked row."""
    best, *others = ranking.ranked
    beaten = [other for other in others if best.beats(other)]
    if len(ranking.leaders) > 1:
        return Lead(_shared_lead(ranking.leaders), ranking.leaders, beaten)
    if not others:
        return Lead(Kind.ALONE, [best], beaten)
    is_sure = beaten == others and others[0].over(best).verdict == Verdict.SLOWER
    return Lead(Kind.FASTEST if is_sure else Kind.LOWEST_TIME, [best], beaten)


def _shared_lead(leaders: list[TimedRow]) -> Kind:
    pairs = itertools.combinations(leaders, 2)
    open_ratios = [second.over(first) for first, second in pairs if not first.is_level_with(second)]
    if not open_ratios:
        return Kind.LEVEL
    if all(ratio.has_interval for ratio in open_ratios):
        return Kind.UNDECIDED
    return Kind.TOO_FEW_ROUNDS
