"""Several runs in one report."""

from runner.analyse import Analysis, machines
from runner.analyse.standings import Standing, headlines
from runner.model import Machine
from runner.report import tabular, text, verdict
from runner.report.document import (
    Block,
    Bullets,
    Cell,
    Column,
    Folded,
    Heading,
    Line,
    Paragraph,
    PlotNames,
    Table,
    gallery,
)
from runner.report.plots import dots

CAUTION = "Runs share no rounds, so a ratio between two runs includes drift and has no interval."


def labels(analyses: list[Analysis]) -> list[str]:
    """Each run's folder, with all of CPU, compiler, flags and commit that set the runs apart."""
    names = [analysis.name for analysis in analyses]
    every = [analysis.run.machine for analysis in analyses]
    shared_flags = set.intersection(*(set(machines.code_flags(machine)) for machine in every))

    def traits(machine: Machine) -> list[str]:
        flags = " ".join(flag for flag in machines.code_flags(machine) if flag not in shared_flags)
        return [machine.cpu, machine.compiler, flags, text.commit(machine.commit)]

    differs = [len(set(values)) > 1 for values in zip(*map(traits, every), strict=True)]
    found = []
    for number, (name, machine) in enumerate(zip(names, every, strict=True), 1):
        own = [t for t, shown in zip(traits(machine), differs, strict=True) if t and shown]
        label = name if name and names.count(name) == 1 else f"{name or 'run'} {number}"
        found.append(f"{label} ({text.shorten(', '.join(own), 80)})" if own else label)
    return found


def blocks(analyses: list[Analysis], names: PlotNames) -> list[Block]:
    """Workloads are the same only if their input and size are."""
    named = labels(analyses)
    matched: dict[tuple[object, ...], list[Standing | None]] = {}
    for i, analysis in enumerate(analyses):
        for standing in analysis.standings:
            w = standing.workload
            key = (w.puzzle, w.name, w.size, w.input_sha256, standing.harness)
            matched.setdefault(key, [None] * len(analyses))[i] = standing
    shared = [same for same in matched.values() if sum(map(bool, same)) > 1]
    main = headlines(next(filter(None, same)) for same in shared)
    featured = [same for same in shared if any(standing in main for standing in same)]

    sentences = []
    for analysis, label in zip(analyses, named, strict=True):
        differences = machines.differences(analysis.run.machine, analyses[0].run.machine)
        against = f" It differs from the first in {'; '.join(differences)}." if differences else ""
        sentences.append(f"{label}: {text.describe(analysis.run)}{against}")
        for standing in headlines(analysis.standings):
            sentences.append(
                f"In {label}, on {text.full_title(standing)}, {verdict.winner(standing)}"
            )
    found: list[Block] = [Heading(2, "Side by side"), Bullets(sentences)]
    found.append(Paragraph(CAUTION if shared else "These runs have no workload in common."))
    found += gallery(*(dots.side_by_side(names.new("runs"), same, named) for same in featured))
    found += [_table(same, named) for same in featured]
    if others := [_table(same, named) for same in shared if same not in featured]:
        found.append(Folded("The other shared workloads", others))
    return found


def _table(same: list[Standing | None], named: list[str]) -> Table:
    """One workload: each time against its own run's best, then against the first run."""
    present = [standing for standing in same if standing]
    rows = {result.name: result.row for standing in present for result in standing.solvers}
    rows |= {r.contender: r for s in present for r in s.unranked_rows if r.contender not in rows}

    def time(standing: Standing | None, name: str) -> Cell:
        if standing and (result := standing.named(name)):
            note = text.standing_of(result, standing)
            return Cell(f"{text.duration(result.time.median)} ({note})", result.time.median)
        untimed = [row for row in standing.untimed if row.contender == name] if standing else []
        return Cell(text.status_name(untimed[0]) if untimed else text.NOTHING)

    def line(name: str) -> Line:
        times = [time(standing, name) for standing in same]
        first = times[0].order
        ratios = [cell.order / first if first and cell.order else None for cell in times[1:]]
        between = (tabular.measured(ratio, lambda r: "≈" + text.times(r)) for ratio in ratios)
        return Line([tabular.name_cell(rows[name]), *times, *between])

    short = [label.partition(" (")[0] for label in named]
    columns = [*named, *(f"{name} over {short[0]}" for name in short[1:])]
    lines = [line(name) for name in rows]
    return Table(
        text.full_title(present[0]), [Column("contender", False), *map(Column, columns)], lines
    )
