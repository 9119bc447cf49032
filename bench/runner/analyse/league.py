"""Ranks all outside programs together, whatever their inputs, by their ratio to a back end."""

from __future__ import annotations

from dataclasses import dataclass

from runner.analyse import stats
from runner.analyse.standings import PLAIN_GAP, Result, Standing, shared_ranks
from runner.model import REAL_SIZE
from runner.plan.contenders import GOLLY


@dataclass(eq=False)
class Place:
    result: Result
    standing: Standing
    backend: Result  # the fastest on the same input, in the same rounds
    ratio: stats.Ratio
    rank: int | None = None  # None unless it solved the puzzle at its real size

    def beats(self, other: Place) -> bool:
        if self.standing is other.standing:
            return self.result.beats(other.result)
        if self.ratio.high and other.ratio.low:
            return self.ratio.high < other.ratio.low
        slowest, fastest = (
            self.ratio.high or self.ratio.median,
            other.ratio.low or other.ratio.median,
        )
        return PLAIN_GAP * slowest <= fastest


def league(group: list[Standing]) -> list[Place]:
    """Each program of one puzzle once: at the real size if it ran there, else at its largest."""
    places = {}
    for standing in sorted(
        group, key=lambda s: (_is_real(s), s.workload.is_featured, s.workload.size)
    ):
        best = next((result for result in standing.ranked if result.row.role == "backend"), None)
        for result in standing.with_role("outside"):
            if best and result in standing.solvers and result.name != GOLLY.name:
                places[result.name] = Place(result, standing, best, result.over(best))
    ordered = sorted(places.values(), key=lambda p: (not _is_real(p.standing), p.ratio.median))
    ranked = [place for place in ordered if _is_real(place.standing)]
    for place, rank in zip(ranked, shared_ranks(ranked, Place.beats), strict=True):
        place.rank = rank
    return ordered


def _is_real(standing: Standing) -> bool:
    workload = standing.workload
    return workload.headline or workload.size == REAL_SIZE[workload.puzzle]
