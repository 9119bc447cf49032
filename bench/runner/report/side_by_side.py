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
MARKS = "≈ marks a ratio with no interval, and ? marks what is undecided."
UNNAMED = "A command is set beside another only if both have the same --name."


def by_name(sections: Sequence[Section]) -> dict[str, Section]:
    """Each run is named after its folder. If that does not tell them apart, all are numbered."""
    names = [section.name for section in sections]
    if not all(names) or len(set(names)) < len(names):
        names = [f"{name or 'run'} {number}" for number, name in enumerate(names, start=1)]
    return dict(zip(names, sections, strict=True))


def blocks(runs: dict[str, Section]) -> Iterator[Block]:
    palettes = {name: section.palette for name, section in runs.items()}
    by_first = _shared_workloads(runs)
    yield from _opening(runs, has_any=bool(by_first))
    for main in headlines(list(by_first)):
        shared = by_first.pop(main)
        words = Group([Bullets(_changes(shared)), _table(shared, palettes)])
        yield Group([dots.side_by_side(shared, palettes), words])

    yield Bullets([_describe(name, section.run) for name, section in runs.items()])
    if by_first:
        others = [_table(shared, palettes) for shared in by_first.values()]
        yield Group(others, "The other shared workloads")


def in_brief(runs: dict[str, Section]) -> Iterator[Block]:
    """This is for the terminal and summary.md, and has only each topic's main workload."""
    by_first = _shared_workloads(runs)
    yield from _opening(runs, has_any=bool(by_first))
    for main in headlines(list(by_first)):
        yield text.full_title(main)
        yield Bullets(_changes(by_first[main]))


def _opening(runs: dict[str, Section], has_any: bool) -> Iterator[Block]:
    yield Heading(2, "Side by side")
    yield Bullets(_differences(runs), alarming=True)
    yield CAUTION if has_any else "They have no workload in common."
    rows = [(section, row) for section in runs.values() for row in section.run.rows]
    if not all(section.is_the_same_in_any_run(row) for section, row in rows):
        yield UNNAMED


def _shared_workloads(runs: dict[str, Section]) -> dict[Ranking, Shared]:
    """Gives each by its ranking in the first run that has it."""
    comparable = {name: _comparable_rankings(section) for name, section in runs.items()}
    return {first_of(shared): shared for shared in between_runs.shared_workloads(comparable)}


def _comparable_rankings(section: Section) -> list[Ranking]:
    rankings = []
    for each in section.analysis.rankings:
        if rows := [row for row in each.rows if section.is_the_same_in_any_run(row)]:
            rankings.append(Ranking(each.topic, each.workload, each.harness, rows))
    return rankings


def _differences(runs: dict[str, Section]) -> list[str]:
    first, *later = runs
    found = []
    for name in later:
        if differences := machines.differences(runs[name].run.machine, runs[first].run.machine):
            opening = f"The machine or build of {name} differs from that of {first}"
            found.append(f"{opening}, in {'; '.join(differences)}.")
    return found


def _describe(name: str, run: Run) -> str:
    return f"{name}: {text.describe(run)} Commit {text.commit(run.machine.commit)}."


def _change(ratio: float) -> str:
    if between_runs.is_about_the_same(ratio):
        return "about the same"
    return "≈" + text.faster_or_slower(ratio)


def _changes(shared: Shared) -> list[str]:
    first, *later = shared
    found = []
    for name in later:
        ratios = between_runs.ratios_to_first(shared, name)
        phrases = [f"{who} is {_change(ratio)}" for who, ratio in ratios.items()]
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
                lines[row.contender] = {"contender": label, **dict.fromkeys(shared)}
            lines[row.contender][name] = _time_cell(row, ranking)

    first, *later = shared
    for name in later:
        for who, ratio in between_runs.ratios_to_first(shared, name).items():
            lines[who][f"{name} against {first}"] = Cell(_change(ratio), ratio)
    caption = text.full_title(first_of(shared))
    return Table(caption, [Line(cells) for cells in lines.values()], [MARKS])


def _time_cell(row: Row, ranking: Ranking) -> Cell:
    timed = ranking.named(row.contender)
    if not timed:
        return Cell(text.status_name(row))
    time = timed.time.median
    return Cell(f"{text.duration(time)} ({sentences.against_best(timed, ranking)})", time)
