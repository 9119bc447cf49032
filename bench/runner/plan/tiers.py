"""How much work each tier does."""

from __future__ import annotations

from dataclasses import dataclass

MIN_ROUNDS = 6  # with five, even the smallest and largest value miss the median 1 time in 16
MIN_DUETS = 3
MOST_ROUNDS_ASKED = 1000


@dataclass(frozen=True)
class Tier:
    name: str
    includes: tuple[str, ...]  # tiers named in the workloads file
    seconds: float  # for the measuring
    gate_seconds: float  # the same with a baseline, which may need more to judge every row
    headline_rounds: int  # for the puzzle itself, even once its order is decided
    most_rounds: int
    once_over: float  # a slower solve runs once
    check_counts_over: float  # for a slower solve, the run that checks it is its first round
    sample_seconds: float  # a faster solve is repeated within a round to fill this
    over_time: float  # the budget for one solve in a sweep
    latency_bytes: int
    explains: bool = True  # with simulated counts
    exact_rounds: int | None = None  # from --rounds


QUICK = Tier(
    name="quick",
    includes=("quick",),
    seconds=55,
    gate_seconds=24,
    headline_rounds=MIN_ROUNDS,
    most_rounds=24,
    once_over=2,
    check_counts_over=0.1,
    sample_seconds=0.01,
    over_time=5,
    latency_bytes=128 << 20,
    explains=False,
)
DEFAULT = Tier(
    name="default",
    includes=("quick", "default"),
    seconds=245,
    gate_seconds=245,
    headline_rounds=12,
    most_rounds=40,
    once_over=3,
    check_counts_over=0.5,
    sample_seconds=0.01,
    over_time=5,
    latency_bytes=512 << 20,
)
FULL = Tier(
    name="full",
    includes=("quick", "default", "full"),
    seconds=1500,
    gate_seconds=1500,
    headline_rounds=20,
    most_rounds=100,
    once_over=5,
    check_counts_over=5,
    sample_seconds=0.03,
    over_time=30,
    latency_bytes=1 << 30,
)
