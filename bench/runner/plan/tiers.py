"""How much work each tier does."""

from dataclasses import dataclass

MIN_ROUNDS = 6  # with five, even the smallest and largest value miss the median 1 time in 16


@dataclass(frozen=True)
class Tier:
    name: str
    includes: tuple[str, ...]  # the tiers that its workloads name
    seconds: float  # for the measuring, apart from the gate and the user's own programs
    gate_seconds: float  # for each row that has an earlier version
    close_rounds: int  # for the rows near the best, on the puzzle itself
    most_rounds: int
    once_over: float  # a slower back end runs once
    over_time: float  # the budget for one solve in a sweep
    latency_bytes: int
    sample_seconds: float = 0.01  # in process, a faster solve is repeated to fill this
    explains: bool = True  # with simulated counts
    exact_rounds: int | None = None  # from --rounds

    @property
    def laps(self) -> int:
        """How many rounds all rows share. Any further rounds are spread between those."""
        return self.exact_rounds or MIN_ROUNDS


QUICK = Tier("quick", ("quick",), 55, 25, 15, 24, 2, 5, 128 << 20, explains=False)
DEFAULT = Tier("default", ("quick", "default"), 245, 60, 20, 40, 3, 5, 512 << 20)
FULL = Tier("full", ("quick", "default", "full"), 1500, 300, 30, 100, 15, 30, 1 << 30, 0.03)
