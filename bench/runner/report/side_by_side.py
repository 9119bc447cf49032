"""Several runs in one report."""

from collections.abc import Iterator

from runner.analyse import Analysis, machines
from runner.analyse.standings import Standing, headlines
from runner.report import tabular, text
from runner.report.document import Block, Bullets, Cell, Group, Heading, Line, Table
from runner.report.plots import dots

CAUTION = "Runs share no rounds, so a ratio between two runs includes drift and has no interval."

Same = dict[str, Standing]  # one workload, by the name of each run that has it


def by_name(analyses: list[Analysis]) -> dict[str, Analysis]:
    """A run is named after its folder, and numbered if another has the same name."""
    names = [analysis.name for analysis in analyses]
    numbered = (f"{name or 'run'} {number}" for number, name in enumerate(names, 1))
    is_distinct = all(names) and len(set(names)) == len(names)
    return dict(zip(names if is_distinct else numbered, analyses, strict=True))


def blocks(runs: dict[str, Analysis]) -> Iterator[Block]:
    """Workloads are the same only if their input and size are."""
    matched: dict[tuple[object, ...], Same] = {}
    for name, analysis in runs.items():
        for standing in analysis.standings:
            w = standing.workload
            key = (w.puzzle, w.name, w.size, w.input_sha256, standing.harness)
            matched.setdefault(key, {})[name] = standing
    shared = {next(iter(same.values())): same for same in matched.values() if len(same) > 1}
    yield from (
        Heading(2, "Side by side"),
        CAUTION if shared else "They have no workload in common.",
    )
    for same in map(shared.pop, headlines(shared)):
        yield Group([dots.side_by_side(same), Group([Bullets(_changes(same)), _table(same)])])
    yield Bullets([_describe(name, runs) for name in runs])
    if shared:
        yield Group(list(map(_table, shared.values())), "The other shared workloads")


def _describe(name: str, runs: dict[str, Analysis]) -> str:
    run, first = runs[name].run, next(iter(runs.values())).run
    differences = "; ".join(machines.differences(run.machine, first.machine))
    against = differences and f" It differs from the first in {differences}."
    return f"{name}: {text.describe(run)} Commit {text.commit(run.machine.commit)}.{against}"


def _ratios(same: Same, later: str) -> dict[str, float]:
    """Each solver's time in a later run, over its time in the first."""
    pairs = ((r, next(iter(same.values())).named(r.name)) for r in same[later].solvers)
    return {now.name: now.time.median / then.time.median for now, then in pairs if then}


def _changes(same: Same) -> list[str]:
    first, *later = same
    found = []
    for name in later:
        each = [f"{who} is ≈{text.faster_or_slower(r)}" for who, r in _ratios(same, name).items()]
        found += [f"In {name}, against {first}: {text.listed(each)}."] if each else []
    return found


def _table(same: Same) -> Table:
    """One workload: each time against its own run's best, then against the first run."""
    first, *later = same
    lines: dict[str, dict[str, Cell | None]] = {}
    for name, standing in same.items():
        for row in [*(result.row for result in standing.solvers), *standing.unranked_rows]:
            blank = {" ": tabular.name_cell(row), **dict.fromkeys(same)}
            cells = lines.setdefault(row.contender, blank)
            cells[name] = Cell(text.status_name(row))
            if result := standing.named(row.contender):
                time, note = result.time.median, text.standing_of(result, standing)
                cells[name] = Cell(f"{text.duration(time)} ({note})", time)
    for name in later:
        for who, ratio in _ratios(same, name).items():
            lines[who][f"{name} against {first}"] = Cell("≈" + text.faster_or_slower(ratio), ratio)
    return Table(text.full_title(same[first]), list(map(Line, lines.values())), [text.MARKS])
