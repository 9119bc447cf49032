"""A tier says how much work a run does. --quick and --full choose one."""

from dataclasses import dataclass

from runner.model import MIN_ROUNDS


@dataclass(frozen=True, kw_only=True)
class Tier:
    name: str
    includes: tuple[str, ...]  # it runs the workloads of these tiers
    seconds: float  # for the measuring, apart from the gate and the user's own programs
    gate_seconds: float  # for each row that has an earlier version
    close_rounds: int  # for the rows near the best, on the puzzle itself
    most_rounds: int
    once_over: float  # a back end that takes more seconds than this runs only once
    over_time: float  # the most seconds that one solve may take in a sweep
    latency_bytes: int  # the largest working set whose read latency is measured
    sample_seconds: float = 0.01  # in process, a faster solve is repeated to fill this
    explains: bool = True  # with simulated counts
    exact_rounds: int | None = None  # from --rounds

    @property
    def laps(self) -> int:
        """All rows share this many rounds. Any further rounds are spread between those."""
        return self.exact_rounds or MIN_ROUNDS


QUICK = Tier(
    name="quick",
    includes=("quick",),
    seconds=55,
    gate_seconds=25,
    close_rounds=15,
    most_rounds=24,
    once_over=2,
    over_time=5,
    latency_bytes=128 << 20,
    explains=False,
)
DEFAULT = Tier(
    name="default",
    includes=("quick", "default"),
    seconds=245,
    gate_seconds=60,
    close_rounds=20,
    most_rounds=40,
    once_over=3,
    over_time=5,
    latency_bytes=512 << 20,
)
FULL = Tier(
    name="full",
    includes=("quick", "default", "full"),
    seconds=1500,
    gate_seconds=300,
    close_rounds=30,
    most_rounds=100,
    once_over=15,
    over_time=30,
    latency_bytes=1 << 30,
    sample_seconds=0.03,
)
