"""How much work each tier does."""

from __future__ import annotations

from dataclasses import dataclass

FAST_SECONDS = 0.5


@dataclass(frozen=True)
class Tier:
    name: str
    includes: tuple[str, ...]  # tiers named in the workloads file
    seconds: float  # rounds past the least are added while the measuring fits in this
    least_rounds_fast: int  # for solves under FAST_SECONDS
    least_rounds: int
    most_rounds: int
    once_over: float  # a slower solve runs once
    check_counts_over: float  # for a slower solve, the run that checks it is its first round
    sample_seconds: float  # a faster solve is repeated within a round to fill this
    over_time: float  # the budget for one solve in a sweep
    latency_bytes: int


QUICK = Tier(
    name="quick",
    includes=("quick",),
    seconds=36,
    least_rounds_fast=1,
    least_rounds=1,
    most_rounds=8,
    once_over=2,
    check_counts_over=0.1,
    sample_seconds=0.01,
    over_time=5,
    latency_bytes=128 << 20,
)
DEFAULT = Tier(
    name="default",
    includes=("quick", "default"),
    seconds=250,
    least_rounds_fast=12,
    least_rounds=6,
    most_rounds=20,
    once_over=2,
    check_counts_over=2,
    sample_seconds=0.01,
    over_time=5,
    latency_bytes=512 << 20,
)
FULL = Tier(
    name="full",
    includes=("quick", "default", "full"),
    seconds=1500,
    least_rounds_fast=20,
    least_rounds=8,
    most_rounds=40,
    once_over=5,
    check_counts_over=5,
    sample_seconds=0.03,
    over_time=30,
    latency_bytes=1 << 30,
)
