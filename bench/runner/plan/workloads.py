"""The problems, as `layoutbench list --json` describes them, and the jobs made from them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from runner.model import COMMANDS, Problem, Workload
from runner.plan.tiers import Tier

YOURS, FOR_OUTSIDE, SECOND = "yours", "outside", "second"

Size = int | str | None  # a last step, perhaps as the user typed it; None asks for both parts


@dataclass
class Recipe:
    """A workload of the problem's own; impls/core/problem.h explains the fields."""

    name: str
    tier: str
    shape: str
    seed: int
    last: int = 0
    values: list[int] = field(default_factory=list)
    work: int = 0
    is_long: bool = False
    max_memory: int = 0


YOUR_INPUT = Recipe(YOURS, "", YOURS, 0)


@dataclass
class Peer:
    name: str
    summary: str
    command: str
    printer: str


@dataclass
class Puzzle(Problem):
    """A problem, with all that it takes to run it."""

    parts: list[int] = field(default_factory=list)
    work_printer: str = ""
    limit_name: str = ""
    is_one_line: bool = False
    has_reads: bool = False
    most_counted: int = 0
    dimensions: int = 0
    peer: Peer | None = None
    shapes: dict[str, str] = field(default_factory=dict)
    workloads: list[Recipe] = field(default_factory=list)

    @property
    def timed(self) -> list[Recipe]:
        return [each for each in self.workloads if each.tier != SECOND]

    @property
    def headline(self) -> Recipe:
        """The puzzle itself: both parts, on an input like a real one."""
        real = (each for each in self.timed if not each.last)
        return next(real, Recipe("real", "quick", next(iter(self.shapes)), 1))

    @property
    def second(self) -> Recipe:
        """Another such input, which catches a solver that suits only the first."""
        other = replace(self.headline, seed=self.headline.seed + 1, work=0)
        return next((each for each in self.workloads if each.tier == SECOND), other)

    def recipes(self, tier: Tier, pattern: re.Pattern[str]) -> list[Recipe]:
        """Those of the tier, and any other that the filter spells out."""
        spelt = re.findall(r"[\w-]+", pattern.pattern)
        return [each for each in self.timed if each.tier in tier.includes or each.name in spelt]

    def size_option(self, size: Size) -> list[str]:
        return [] if size is None else [f"--{self.unit}s", str(size)]


@dataclass(frozen=True)
class Job:
    """A workload, with what it takes to run it."""

    puzzle: Puzzle
    workload: Workload
    path: Path
    is_long: bool = False  # long enough for threads to help, and for the peer to join
    max_memory: int = 0

    @property
    def name(self) -> str:
        return f"{self.workload.puzzle}/{self.workload.name}"

    def for_outside(self, name: str, part: int | None = None) -> Job:
        """The same input apart from the other workloads, and perhaps only its part 1."""
        answers = self.workload.answers[: 1 if part == 1 else 2]
        workload = replace(self.workload, name=name, shape=FOR_OUTSIDE, headline=False)
        work = workload.work if part != 1 else 0
        workload = replace(workload, size=answers[-1].at, work=work, answers=answers)
        return Job(self.puzzle, workload, self.path)


_NO_WORKLOAD = Workload(COMMANDS, COMMANDS, "", COMMANDS, 0, 0, "", [], headline=True)
COMMANDS_JOB = Job(Puzzle(COMMANDS, "Commands"), _NO_WORKLOAD, Path())
