"""A logarithmic axis gets its range and its ticks here."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import Any

from runner.report import text

Show = Callable[[float], str]  # writes a tick's label

# These are shares of an axis's length.
SPARE = 0.08  # beyond the values, at each end
CORNER = 0.05  # has no tick, so that no label hangs over it
LABEL = 0.19  # is the room that a label needs
WIDE_LABEL = 0.21  # is the same for one such as "256 MiB", where they stand side by side
FEWEST_TICKS = 3


def make_log(axis: Any, values: Collection[float], show: Show, least_span: float = 30) -> None:
    """Makes the axis hold the values. Its margins are those of a span of at least that factor."""
    is_ratio = show is text.times  # such an axis always shows 1×
    if is_ratio:
        values = [*values, 1]
    span = max(max(values) / min(values), least_span)
    low = min(values) / span**SPARE
    high = max(values) * span**SPARE
    axis.axes.set(**{f"{axis.axis_name}scale": "log", f"{axis.axis_name}lim": (low, high)})

    base = 2 if show is text.memory else 10
    candidates = _round_values(low, high, base)
    first = 1 if is_ratio else min(candidates, default=math.sqrt(low * high))
    is_wide = show is text.memory and axis.axis_name == "x"
    room = WIDE_LABEL if is_wide else LABEL
    ticks = _thinned(candidates, first, least_ratio=(high / low) ** room)
    axis.set_ticks(ticks, [text.bare(show(tick)) for tick in ticks])
    axis.set_ticks([], minor=True)
    axis.grid(axis.axis_name == "y")


def _round_values(low: float, high: float, base: int) -> list[float]:
    """Finds the roundest values of which the axis holds a few."""
    corner = (high / low) ** CORNER
    powers = range(math.floor(math.log(low, base)), math.ceil(math.log(high, base)) + 1)
    ticks = []
    for steps in _ever_finer_steps(base):
        candidates = [step * float(base) ** power for power in powers for step in steps]
        ticks = [tick for tick in candidates if low * corner <= tick <= high / corner]
        if len(ticks) >= FEWEST_TICKS:
            break
    return ticks


def _ever_finer_steps(base: int) -> list[Sequence[float]]:
    """Each is a way to put ticks within one power of the base."""
    if base == 2:
        return [[1], [1, 1.25, 1.5, 1.75]]
    steps: list[Sequence[float]] = [[1], [1, 3], [1, 2, 5]]
    for parts in 1, 2, 10, 50:
        steps.append([step / parts for step in range(parts, 10 * parts)])
    return steps


def _thinned(ticks: list[float], first: float, least_ratio: float) -> list[float]:
    """Keeps `first`, and from there outwards each tick that leaves room for the labels."""
    kept = [first]
    for tick in ticks:
        if tick > kept[-1] * least_ratio:
            kept.append(tick)
    for tick in reversed(ticks):
        if tick < kept[0] / least_ratio:
            kept.insert(0, tick)
    return kept
