"""Judges a run against an earlier binary that was raced in the same rounds.

The intervals in stats.py only count signs, so 12 rounds can never give a p-value under 1/4096 and
6 rounds none under 1/64: too weak once a hundred rows share a 5% chance of a false alarm. The test
here also uses the sizes of the log ratios, which are symmetric about 0 when nothing has changed.
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from runner.analyse import stats
from runner.model import DEFAULT_THRESHOLD, Machine, Row, Run

# For the whole run, however many rows it has. The trimmed test is too eager in its far tail, so
# it is held well under the 5% of false alarms that is promised.
SIGNIFICANCE = 0.02

Outcome = Literal["slowdown", "suspect", "no slowdown", "too few rounds"]


@dataclass(frozen=True)
class Change:
    row: Row
    ratio: stats.Ratio  # now over then
    p_value: float | None  # corrected for the number of rows
    outcome: Outcome  # "suspect" is over the threshold, but not significant

    @property
    def name(self) -> str:
        return f"{self.row.puzzle}/{self.row.workload}/{self.row.contender} ({self.row.harness})"


def threshold(run: Run) -> float:
    return run.baseline.threshold if run.baseline else DEFAULT_THRESHOLD


def changes(run: Run) -> list[Change]:
    """Every row that has right answers and shared rounds under both binaries."""
    good = [row for row in run.rows if row.status == "ok"]
    current = {(row.puzzle, row.workload, row.harness, row.contender): row for row in good}
    pairs: list[tuple[Row, stats.Ratio]] = []
    p_values = {}
    for old in (row for row in good if row.role == "baseline"):
        new = current.get((old.puzzle, old.workload, old.harness, old.of))
        if new is None or (ratio := stats.paired_ratio(new.samples, old.samples)) is None:
            continue
        if ratio.rounds >= stats.MIN_ROUNDS:
            p_values[len(pairs)] = slower_p_value(stats.round_ratios(new.samples, old.samples))
        pairs.append((new, ratio))
    corrected = dict(zip(p_values, holm(list(p_values.values())), strict=True))
    return [
        Change(row, ratio, corrected.get(i), _outcome(ratio, corrected.get(i), threshold(run)))
        for i, (row, ratio) in enumerate(pairs)
    ]


def _outcome(ratio: stats.Ratio, p_value: float | None, limit: float) -> Outcome:
    if p_value is None:
        return "too few rounds"
    if ratio.median <= 1 + limit:
        return "no slowdown"
    return "slowdown" if p_value <= SIGNIFICANCE else "suspect"


def slower_p_value(ratios: Sequence[float]) -> float:
    """One-sided trimmed t-test (Tukey and McLaughlin) that the log ratios centre above 0.

    Up to a fifth is trimmed from each end, so that one disturbed round can't hide a slowdown.
    """
    logs, count = sorted(map(math.log, ratios)), len(ratios)
    trim = max(0, min(count // 5, (count - stats.MIN_ROUNDS) // 2))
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


def machine_differences(a: Machine, b: Machine) -> list[str]:
    """What differs that could change a time, as "what: a's, against b's"."""
    first, second = _conditions(a), _conditions(b)
    return [
        f"{what}: {first[what] or 'none'}, against {second[what] or 'none'}"
        for what in first
        if first[what] != second[what]
    ]


def _conditions(machine: Machine) -> dict[str, str]:
    return {
        "CPU": machine.cpu,
        "cores": str(machine.cores),
        "caches": " + ".join(f"{c.name} {c.bytes // 1024} KiB" for c in machine.caches),
        "instruction sets": " ".join(sorted(machine.isa)),
        "memory": f"{machine.memory_bytes / 2**30:.0f} GiB",  # the exact figure varies by boot
        "kernel": machine.kernel,
        "huge pages": machine.huge_page_mode,
        "governor": machine.governor,
        "compiler": machine.compiler,
        "flags": machine.flags,
    }
