"""These are the puzzles as `layoutbench list --json` describes them, and their workloads.

The C library calls a puzzle a problem, and impls/core/problem.h explains the fields.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from runner.model import FOR_OUTSIDE, NOT_STORED, YOURS, Topic, Workload
from runner.options.tiers import Tier

SECOND = "second"  # in place of a tier, this marks the recipe of a puzzle's second input

Size = int | str | None  # a last step, perhaps as the user typed it; None asks for both parts


@dataclass
class Recipe:
    """A recipe says how to generate one of the puzzle's own workloads."""

    name: str
    tier: str
    shape: str
    seed: int
    last: int = 0  # its last step, or 0 for the puzzle's two parts
    values: list[int] = field(default_factory=list)  # its answers, if they are on record
    work: int = 0
    is_long: bool = False
    fits_in_cache: bool = False
    max_memory: int = 0


YOUR_INPUT = Recipe(name=YOURS, tier="", shape=YOURS, seed=0)


@dataclass
class Peer:
    """A peer is a well-known outside program, which joins the long workloads if it is installed."""

    name: str
    summary: str
    command: str
    printer: str


@dataclass
class Puzzle:
    name: str
    title: str
    subject: str = ""
    unit: str = ""
    work_unit: str = ""
    parts: list[int] = field(default_factory=list)  # the step that each of the two asks for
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
    def topic(self) -> Topic:
        return Topic(self.name, self.title, self.subject, self.unit, self.work_unit)

    @property
    def timed_recipes(self) -> list[Recipe]:
        return [recipe for recipe in self.workloads if recipe.tier != SECOND]

    @property
    def headline(self) -> Recipe:
        """This is the puzzle itself: both parts, on an input like a real one."""
        for recipe in self.timed_recipes:
            if not recipe.last:
                return recipe
        first_shape = next(iter(self.shapes))
        return Recipe(name="real", tier="quick", shape=first_shape, seed=1)

    @property
    def second(self) -> Recipe:
        """This is another such input, which catches a solver that suits only the first."""
        for recipe in self.workloads:
            if recipe.tier == SECOND:
                return recipe
        return replace(self.headline, seed=self.headline.seed + 1, work=0)

    def recipes(self, tier: Tier, pattern: re.Pattern[str]) -> list[Recipe]:
        """Gives those of the tier, and any other whose name the filter spells out."""
        spelt = re.findall(r"[\w-]+", pattern.pattern)
        return [r for r in self.timed_recipes if r.tier in tier.includes or r.name in spelt]

    @property
    def in_cache(self) -> Recipe | None:
        """This is timed beside the puzzle itself, to tell each layout's work from its waiting."""
        return next((recipe for recipe in self.workloads if recipe.fits_in_cache), None)

    def size_option(self, size: Size) -> list[str]:
        """Gives the words that ask `layoutbench` for that size."""
        return [] if size is None else [f"--{self.unit}s", str(size)]


@dataclass(kw_only=True)
class PuzzleWorkload(Workload):
    """A puzzle's workload also has what it takes to run it, which a run does not store."""

    puzzle: Puzzle = field(metadata=NOT_STORED)
    path: Path = field(metadata=NOT_STORED)  # of its input
    # A long one lasts long enough for threads to help, and for the peer to join.
    is_long: bool = field(default=False, metadata=NOT_STORED)
    max_memory: int = field(default=0, metadata=NOT_STORED)

    @property
    def full_name(self) -> str:
        return f"{self.topic}/{self.name}"

    @property
    def asked_size(self) -> int | None:
        """Gives its size, or None if it asks for both parts."""
        return None if len(self.answers) == 2 else self.size

    def for_outside(self, name: str, part: int | None = None) -> "PuzzleWorkload":
        """Gives the same input apart from the other workloads, and perhaps only its part 1."""
        apart = replace(self, name=name, shape=FOR_OUTSIDE, headline=False)
        apart.is_long = False
        apart.max_memory = 0
        if part == 1:
            apart.answers = self.answers[:1]
            apart.size = self.answers[0].at
            apart.work = 0
        return apart
