"""The test behind the gate.

The intervals in stats.py only count signs, so 12 rounds can never give a p-value under 1/4096 and
6 rounds none under 1/64: too weak once a hundred rows share a 5% chance of a false alarm. This test
also uses the sizes of the log ratios, which are symmetric about 0 when nothing has changed.
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence

from runner.plan.tiers import MIN_ROUNDS


def slower_p_value(ratios: Sequence[float]) -> float:
    """One-sided trimmed t-test (Tukey and McLaughlin) that the log ratios centre above 0.

    Up to a fifth is trimmed from each end, so that one disturbed round can't hide a slowdown.
    """
    logs, count = sorted(map(math.log, ratios)), len(ratios)
    trim = max(0, min(count // 5, (count - MIN_ROUNDS) // 2))
    kept = logs[trim : count - trim]
    winsorised = [kept[0]] * trim + kept + [kept[-1]] * trim
    centre = statistics.fmean(winsorised)
    squares = sum((value - centre) ** 2 for value in winsorised)
    error = math.sqrt(squares / (len(kept) * (len(kept) - 1)))
    mean = statistics.fmean(kept)
    if error == 0:
        return 0.0 if mean > 0 else 1.0
    return t_tail(mean / error, len(kept) - 1)


def t_tail(t: float, freedom: int) -> float:
    """P(T > t) for Student's t: the finite series that holds for whole degrees of freedom."""
    angle = math.atan(t / math.sqrt(freedom))
    odd = freedom % 2
    term, series = math.cos(angle) ** odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    central = math.sin(angle) * series
    if odd:
        central = (angle + central) * 2 / math.pi
    return max(0.0, (1 - central) / 2)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction, which holds however the rows depend on one another."""
    corrected, floor = [0.0] * len(p_values), 0.0
    for rank, i in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = max(floor, min(1.0, p_values[i] * (len(p_values) - rank)))
        corrected[i] = floor
    return corrected
