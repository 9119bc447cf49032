"""Each step from one layout to the next, and the change in time that its counts predict."""

import math
from dataclasses import dataclass

from runner.analyse.standings import Result, Standing
from runner.model import Backend, Run

# Rough cycles for each. A write that misses costs nothing, since a program does not wait for it.
CYCLES = {"instructions": 0.35, "read_misses": 200, "branch_misses": 15}
AGREEMENT = 1.3  # a prediction within this factor of the measurement explains it
TELLING = 0.05


@dataclass(frozen=True)
class Step:
    result: Result
    before: Result
    backend: Backend

    @property
    def predicted(self) -> float | None:
        """The ratio of their times, if both were counted."""
        now, then = (sum(_cycles(each).values()) for each in (self.result, self.before))
        return now / then if now and then else None

    @property
    def telling(self) -> list[str]:
        """The counts that make up a fair share of the cycles on either side."""
        sides = [_cycles(self.result), _cycles(self.before)]
        return [n for n in CYCLES if any(each[n] > TELLING * sum(each.values()) for each in sides)]

    @property
    def is_unexplained(self) -> bool:
        """The prediction is far from the measurement or points the other way, beyond the noise."""
        ratio, predicted = self.result.over(self.before), self.predicted or math.inf
        if ratio.low is None:
            return False
        is_near = 1 / AGREEMENT <= predicted / ratio.median <= AGREEMENT
        has_direction = ratio.verdict in ("faster", "slower")
        is_alike = (predicted < 1) == (ratio.median < 1) or not has_direction
        return not (is_near and is_alike or (ratio.low or 0) <= predicted <= (ratio.high or 0))


@dataclass(frozen=True)
class Lesson:
    standing: Standing
    steps: list[Step]  # each after the one that it builds on


def lesson(run: Run, standing: Standing) -> Lesson:
    """A back end meets the nearest of those that it builds on. If there is none, and nothing builds
    on it, it meets the built-in one that is nearest in memory."""
    said = {b.name: b for b in run.backends if b.puzzle == standing.workload.puzzle}
    layouts = {r.name: r for r in standing.ranked if r.name in said and r.row.role == "backend"}
    steps = []
    for name in sorted(layouts, key=lambda name: len(_ancestors(name, said)) or math.inf):
        earlier = [layouts[each] for each in _ancestors(name, said) if each in layouts]
        if not earlier and all(name != backend.builds_on for backend in said.values()):
            built_in = (layouts[each] for each in layouts if each != name and not said[each].plugin)
            earlier = sorted(built_in, key=lambda other: _distance(layouts[name], other))
        steps += [Step(layouts[name], before, said[name]) for before in earlier[:1]]
    return Lesson(standing, steps)


def _ancestors(name: str, said: dict[str, Backend]) -> list[str]:
    path = [name]
    while (name := said[name].builds_on) in said and name not in path:
        path.append(name)
    return path[1:]


def _distance(a: Result, b: Result) -> float:
    return abs(math.log((a.peak_bytes or 1) / (b.peak_bytes or 1)))


def _cycles(result: Result) -> dict[str, float]:
    counts = vars(result.row.counts) if result.row.counts else {}
    return {name: counts.get(name, 0) * cost for name, cost in CYCLES.items()}
