"""Each step from one layout to the next, and whether the counts account for its time."""

import math
from dataclasses import dataclass

from runner.analyse.standings import Result, Standing
from runner.model import Backend, Run

# Rough cycles for each. They only weigh the counts against one another, and are never shown.
# A write that misses costs nothing here, since a program does not wait for it.
CYCLES = {"instructions": 0.35, "read_misses": 200, "branch_misses": 15}
MEMORY_WEIGHT = 10
LEAST_SHARE, MOST_SHARE = 0.5, 2  # of the gap in time, on a log scale, that the counts must span


@dataclass(frozen=True)
class Step:
    result: Result
    before: Result
    backend: Backend
    is_direct: bool  # `before` is what it says it builds on, and not merely the nearest
    cause: str | None  # the count that accounts for most of the gap, if together they do


@dataclass(frozen=True)
class Lesson:
    standing: Standing
    steps: list[Step]  # each after the one that it builds on


def lesson(run: Run, standing: Standing) -> Lesson:
    said = {b.name: b for b in run.backends if b.puzzle == standing.workload.puzzle}
    layouts = {r.name: r for r in standing.ranked if r.name in said and r.row.role == "backend"}
    depths = {name: _depth(name, said) for name in layouts}
    foundations = {backend.builds_on for backend in said.values()}
    steps = []
    for name in sorted(layouts, key=lambda name: (depths[name], -layouts[name].time.median)):
        result, backend = layouts[name], said[name]
        before = layouts.get(backend.builds_on) if backend.builds_on != name else None
        if not before:
            # A back end with no place in the lesson may meet any; the others, only earlier ones.
            is_stray = backend.plugin or not (backend.builds_on or name in foundations)
            earlier = (n for n in layouts if n != name and (is_stray or depths[n] < depths[name]))
            near = [layouts[n] for n in earlier if not said[n].plugin]
            before = min(near, key=lambda other: _distance(result, other), default=None)
        if before:
            is_direct = before.name == backend.builds_on
            steps.append(Step(result, before, backend, is_direct, _cause(result, before)))
    return Lesson(standing, steps)


def _depth(name: str, said: dict[str, Backend]) -> int:
    """Steps from the start of the lesson. One that builds on nothing and leads nowhere is last."""
    if not said[name].builds_on:
        return 0 if any(b.builds_on == name for b in said.values()) else len(said)
    path = [name]
    while (name := said[name].builds_on) in said and name not in path:
        path.append(name)
    return len(path) - 1


def _distance(a: Result, b: Result) -> float:
    """On a log scale. Memory says most about a layout, and then the counts or else the time."""
    memory = MEMORY_WEIGHT * abs(math.log((a.peak_bytes or 1) / (b.peak_bytes or 1)))
    if not a.row.counts:
        return memory + abs(math.log(a.time.median / b.time.median))
    if not b.row.counts:
        return math.inf
    pairs = zip(_cycles(a).values(), _cycles(b).values(), strict=True)
    return memory + sum(abs(math.log((x + 1) / (y + 1))) for x, y in pairs)


def _cycles(result: Result) -> dict[str, float]:
    return {name: getattr(result.row.counts, name) * cost for name, cost in CYCLES.items()}


def _cause(result: Result, before: Result) -> str | None:
    if not result.row.counts or not before.row.counts or result.is_level_with(before):
        return None
    now, then = _cycles(result), _cycles(before)
    if not sum(now.values()) or not sum(then.values()):
        return None
    gap = math.log(result.time.median / before.time.median)
    share = math.log(sum(now.values()) / sum(then.values())) / gap
    if not LEAST_SHARE <= share <= MOST_SHARE:
        return None
    return max(CYCLES, key=lambda name: (now[name] - then[name]) * gap)
