"""Options are what the user asked for. parser.py makes them from the command line."""

import re
from dataclasses import dataclass
from pathlib import Path

from runner.options.programs import Command, Program, Solver
from runner.options.structs import StepFile, WholeProgram
from runner.options.tiers import Tier


@dataclass(frozen=True, kw_only=True)
class Options:
    # The launcher gives these three.
    bin: Path  # holds our two programs
    results: Path  # where a new run's folder goes
    source: Path | None  # the checkout, unless this copy is installed

    # Either of these takes the place of a benchmark.
    check: bool
    reports: list[Path]

    # These are for any race.
    tier: Tier
    seed: int
    out: Path | None
    explain: bool
    timeout: float
    is_timeout_given: bool

    # These are for the gate.
    baseline: Path | None
    threshold: float  # 0.10 for 10%
    together: bool

    # These are for puzzles. The two dictionaries are by the puzzle's name.
    filter: re.Pattern[str]
    plugins: list[Path]
    inputs: dict[str, str]  # a file's name, or "-"
    sizes: dict[str, list[str]]  # as they were typed
    solvers: list[Solver]

    # These are for commands.
    commands: list[Command]
    same_output: bool
    ignore_failure: bool

    struct: StepFile | WholeProgram | None

    @property
    def programs(self) -> list[Program]:
        return [*self.commands, *self.solvers]

    @property
    def has_was(self) -> bool:
        return any(program.was is not None for program in self.programs)

    @property
    def is_gated(self) -> bool:
        return self.baseline is not None or self.has_was
