"""Outside programs: one table for them all, and what a reader should know of each figure."""

from __future__ import annotations

from runner.analyse import Analysis
from runner.analyse.league import Place
from runner.analyse.standings import Result, Standing
from runner.model import Run
from runner.report import text
from runner.report.document import Cell, Column, Line, Table
from runner.report.tabular import measured, name_cell, peak_cell, ratio_cell

SEVERAL_CORES = 1.2  # CPU time over wall time
TELLING_SHARE = 0.1


def tables(analysis: Analysis, puzzle: str) -> list[Table]:
    def line(place: Place) -> Line:
        result, workload = place.result, place.standing.workload
        where = workload.name
        if workload.is_for_outside:
            own = "its own" if workload.name.startswith("own-") else "the suite's"
            where = own + ", part 1 only" * (len(workload.answers) == 1)
        cells = [
            Cell(str(place.rank or ""), place.rank),
            name_cell(result.row),
            ratio_cell(place.ratio),
            measured(result.time.median, text.duration),
            measured(result.counter("cpu_seconds"), text.duration),
            peak_cell(result),
            Cell(f"{place.backend.name}, {text.duration(place.backend.time.median)}"),
            Cell(where),
        ]
        return Line(cells, {1: "best", None: "aside"}.get(place.rank, ""))

    columns = [Column("#"), Column("program", False)]
    columns += map(Column, ["against the back end", "time", "CPU time", "peak memory"])
    columns += [Column("back end", False), Column("input", False)]
    caption = "Outside programs, by their time over the fastest back end's on the same input"
    places = analysis.leagues.get(puzzle)
    return [Table(caption, columns, list(map(line, places)))] if places else []


def notes(run: Run, group: list[Standing]) -> list[str]:
    programs = {
        result.name: (result, standing)
        for standing in sorted(group, key=lambda s: (s.workload.is_featured, s.workload.size))
        for result in standing.with_role("outside")
    }
    said: dict[str, list[str]] = {}
    for result, _ in programs.values():
        for note in result.row.notes + _habits(result):
            said.setdefault(note, []).append(result.name)
    found = [
        f"{'Each of ' * (len(names) > 1)}{text.listed(names)} {note}."
        for note, names in said.items()
    ]
    whole = [
        s for s in group if s.harness == "whole-process" and s.workload.is_featured and s.ranked
    ]
    rows = [r for s in whole for r in s.ranked if r.row.role == "backend"][:1]
    shares = [
        f"{min(1, share):.0%} of {result.name}'s" + " (with its shell)" * bool(result.row.shell)
        for result in rows + [result for result, _ in programs.values()]
        if (share := run.start_seconds.get(result.row.shell, 0) / result.time.median)
        >= TELLING_SHARE
    ]
    if shares:
        found.append(
            f"Merely starting a process takes about {text.listed(shares)} time as a whole process."
        )
    return found


def _habits(result: Result) -> list[str]:
    found = []
    if (result.counter("cpu_seconds") or 0) > SEVERAL_CORES * result.time.median:
        found.append("used more than one core: its CPU time is above its wall time")
    if result.row.has_workers and result.peak_bytes:
        found.append("has workers that it never waits for; their memory and CPU time are counted")
    elif result.row.has_workers:
        found.append("leaves workers running, so its memory and CPU time are unknown")
    return found
