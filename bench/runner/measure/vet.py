"""Notices back ends that break the two rules on which a fair race in process rests."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from runner.measure import children
from runner.measure.programs import MICRO, plugin_options
from runner.model import Puzzle
from runner.plan.contenders import Solver

# The larger size is for a back end so fast that its first solve would be mostly page faults.
SIZES: dict[Puzzle, tuple[int, ...]] = {"day15": (300_000, 3_000_000), "day24": (100, 1000)}
TELLING_SECONDS = 0.001
REMEMBERED = 20  # warm caches never make a solve of that length this many times faster
TRIES = 3
TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Habits:
    keeps_answers: bool = False
    own_memory: bool = False


def habits(solver: Solver, puzzle: Puzzle, path: Path, scratch: Path) -> Habits:
    """Where a back end fails this job, nothing is known, and so nothing is held against it."""
    # Through `spawn`, because a child of Python starts with Python's peak resident size.
    micro = solver.folder / MICRO
    command: list[str | Path] = [micro, "spawn", scratch / "vet.txt", micro, "vet", puzzle, path]
    options = ["--case", solver.case, *plugin_options([solver.plugin])]
    own_memory = False
    for size in SIZES[puzzle]:
        for _ in range(TRIES):  # a first solve can be slow by chance, but not every time
            done = children.run([*command, str(size), *options], TIMEOUT_SECONDS)
            try:
                first, again, stray_bytes = map(float, done.out.split()[-3:])
            except ValueError:
                return Habits(own_memory=own_memory)
            own_memory |= stray_bytes > 0
            if first < REMEMBERED * again:
                return Habits(own_memory=own_memory)
            if first < TELLING_SECONDS:
                break
        else:
            return Habits(keeps_answers=True, own_memory=own_memory)
    return Habits(own_memory=own_memory)
