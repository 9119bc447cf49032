"""A report on several runs starts by setting them side by side."""

from collections.abc import Iterator, Sequence

from runner.analyse import between_runs, machines
from runner.analyse.between_runs import Shared, first_of
from runner.analyse.rankings import Ranking, headlines
from runner.model import Row, Run
from runner.report import sentences, tables, text
from runner.report.colours import Palette
from runner.report.document import Block, Bullets, Cell, Group, Heading, Line, Table
from runner.report.plots import dots
from runner.report.section import Section

CAUTION = "Runs share no rounds, so a ratio between two runs includes drift and has no interval."


def by_name(sections: Sequence[Section]) -> dict[str, Section]:
    """Each run is named after its folder. If that does not tell them apart, all are numbered."""
    names = [section.name for section in sections]
    if not all(names) or len(set(names)) < len(names):
        names = [f"{name or 'run'} {number}" for number, name in enumerate(names, start=1)]
    return dict(zip(names, sections, strict=True))


def blocks(runs: dict[str, Section]) -> Iterator[Block]:
    palettes = {name: section.palette for name, section in runs.items()}
    analyses = {name: section.analysis for name, section in runs.items()}
    by_first = {first_of(shared): shared for shared in between_runs.shared_workloads(analyses)}
    yield Heading(2, "Side by side")
    yield CAUTION if by_first else "They have no workload in common."

    for main in headlines(list(by_first)):
        shared = by_first.pop(main)
        words = Group([Bullets(_changes(shared)), _table(shared, palettes)])
        yield Group([dots.side_by_side(shared, palettes), words])

    first_run = next(iter(runs.values())).run
    yield Bullets([_describe(name, section.run, first_run) for name, section in runs.items()])
    if by_first:
        others = [_table(shared, palettes) for shared in by_first.values()]
        yield Group(others, "The other shared workloads")


def _describe(name: str, run: Run, first: Run) -> str:
    said = f"{name}: {text.describe(run)} Commit {text.commit(run.machine.commit)}."
    if differences := machines.differences(run.machine, first.machine):
        said += f" It differs from the first in {'; '.join(differences)}."
    return said


def _changes(shared: Shared) -> list[str]:
    first, *later = shared
    found = []
    for name in later:
        ratios = between_runs.ratios_to_first(shared, name)
        phrases = [f"{who} is ≈{text.faster_or_slower(ratio)}" for who, ratio in ratios.items()]
        if phrases:
            found.append(f"In {name}, against {first}: {text.listed(phrases)}.")
    return found


def _table(shared: Shared, palettes: dict[str, Palette]) -> Table:
    """Each time stands against its own run's best, and then against the first run."""
    lines: dict[str, dict[str, Cell | None]] = {}
    for name, ranking in shared.items():
        rows = [timed.row for timed in ranking.solvers] + ranking.without_a_time
        for row in rows:
            if row.contender not in lines:
                label = tables.name_cell(row, palettes[name])
                lines[row.contender] = {" ": label, **dict.fromkeys(shared)}
            lines[row.contender][name] = _time_cell(row, ranking)

    first, *later = shared
    for name in later:
        for who, ratio in between_runs.ratios_to_first(shared, name).items():
            lines[who][f"{name} against {first}"] = Cell("≈" + text.faster_or_slower(ratio), ratio)
    caption = text.full_title(first_of(shared))
    return Table(caption, [Line(cells) for cells in lines.values()], [text.MARKS])


def _time_cell(row: Row, ranking: Ranking) -> Cell:
    timed = ranking.named(row.contender)
    if not timed:
        return Cell(text.status_name(row))
    time = timed.time.median
    return Cell(f"{text.duration(time)} ({sentences.against_best(timed, ranking)})", time)
