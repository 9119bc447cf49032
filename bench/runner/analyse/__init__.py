"""Ratios, ranks and the gate, from a run alone. No input or output."""

from __future__ import annotations

from dataclasses import dataclass

from runner.analyse import gate
from runner.analyse.standings import Standing, standings_of
from runner.model import Run


@dataclass(frozen=True)
class Analysis:
    """Every verdict on a run. Tables, sentences and plots all read it, and compute none."""

    run: Run
    standings: list[Standing]
    changes: list[gate.Change]
    name: str = ""  # of its folder


def analyse(run: Run, name: str = "") -> Analysis:
    return Analysis(run, standings_of(run), gate.changes(run), name)
