"""The tables, the same for the terminal, Markdown and HTML."""

from collections.abc import Callable

from runner.analyse import Analysis, stats
from runner.analyse.standings import Result, Standing, remembers
from runner.model import FAULTS, Machine, Row, Run
from runner.report import text
from runner.report.colours import colour
from runner.report.document import Cell, Column, Line, Table

COUNTERS = {"cycles": "cycles", "cache_misses": "cache misses", "branch_misses": "branch misses"}
ASIDE_ROLES = ("backend", "outside", "auto", "twin", "limit", "parser")


def measured(value: float | None, show: Callable[[float], str]) -> Cell:
    return Cell(text.NOTHING) if value is None else Cell(show(value), value)


def ratio_cell(ratio: stats.Ratio) -> Cell:
    return Cell(text.ratio(ratio), ratio.median)


def peak_cell(result: Result) -> Cell:
    hidden = result.row.own_memory or result.row.has_workers
    return (
        Cell("unknown")
        if hidden and not result.peak_bytes
        else measured(result.peak_bytes, text.memory)
    )


def name_cell(row: Row) -> Cell:
    if row.role == "auto" and row.backend not in ("", row.contender):
        return Cell(f"{row.contender} → {row.backend}", colour=colour(row))
    if row.role == "limit":
        return Cell(f"limit: {row.contender}")
    if remembers(row):
        return Cell(
            f"{row.contender} ({'keeps its answers' if row.keeps_answers else 'slow first run'})",
            colour=colour(row),
        )
    return Cell(row.contender, colour="" if row.role == "parser" else colour(row))


def ranking(standing: Standing) -> Table:
    """One-thread solvers by rank, then the rows that are shown only for reference."""
    ranked, leaders = standing.ranked, standing.leaders
    unit = standing.problem.work_unit
    numeric = ["time", "CPU time", "spread", "speed-up", "against best", "peak memory", "threads"]
    numeric += [f"time/{unit}", "page faults", *(f"{name}/{unit}" for name in COUNTERS.values())]
    columns = [Column("#"), Column("contender", False), *map(Column, [*numeric, "rounds"])]
    with_cpu = bool(standing.with_role("outside"))

    def line(result: Result, kind: str) -> Line:
        row, time = result.row, result.time.median
        speed_up = against = Cell(text.NOTHING)
        if (gain := result.speed_up) and result.against_best:
            rough = "≈" if gain.low is None and result is not ranked[-1] else ""
            speed_up = Cell(rough + text.times(gain.median), gain.median)
            against = Cell("best", 1) if result is ranked[0] else ratio_cell(result.against_best)
        counts = [standing.per_unit(result, result.counter(counter)) for counter in COUNTERS]
        cells = [
            Cell(str(result.rank or ""), result.rank),
            name_cell(row),
            measured(time, text.duration),
            measured(result.counter("cpu_seconds") if with_cpu else None, text.duration),
            measured(stats.spread(result.seconds), lambda share: "±" + text.percent(share)),
            speed_up,
            against,
            peak_cell(result),
            Cell(text.NOTHING) if row.role == "outside" else measured(row.threads, str),
            measured(standing.per_unit(result, time), text.duration),
            measured(result.counter("page_faults"), lambda faults: f"{faults:,.0f}"),
            *(measured(count, text.number) for count in counts),
            measured(result.time.rounds, str),
            Cell(text.answers(row.answers) or text.NOTHING),
        ]
        return Line(cells, kind)

    others = [e for role in ASIDE_ROLES for e in standing.with_role(role)]
    asides = [result for result in others if result not in ranked]
    lines = [line(result, "best" if result in leaders else "") for result in ranked]
    lines += [line(result, "aside") for result in asides]
    lines += [_untimed_line(standing, row) for row in standing.unranked_rows]
    table = Table(text.title(standing), [*columns, Column("answers", False)], lines)
    return table.without_empty_columns()


def _untimed_line(standing: Standing, row: Row) -> Line:
    detail = row.detail
    if row.status == "wrong" and row.answers and not detail:
        detail = f"gave {text.answers(row.answers)}, not {text.answers(standing.workload.answers)}"
    cells = [Cell(""), name_cell(row), Cell(text.status_name(row) + f": {detail}" * bool(detail))]
    return Line(cells, "failed" if row.status in FAULTS else "aside", spans=True)


def rankings(analysis: Analysis, group: list[Standing]) -> list[Table]:
    """A table for each standing, and one for all the outside programs of their puzzle."""
    league = analysis.leagues[group[0].problem.name]
    in_league = [result.row for result in league.timed] if league else []
    shown = (
        standing
        for standing in group
        if not standing.workload.is_for_outside
        or standing.unranked_rows
        or any(result.row not in in_league for result in standing.solvers)
    )
    return list(map(ranking, [*shown, *filter(None, [league])]))


def winners(group: list[Standing]) -> Table:
    """Every workload on a line: who won, by how much, and how close `auto` came."""
    lines, blank = [], [Cell(text.NOTHING)] * 2
    for standing in sorted(group, key=lambda s: (s.workload.shape, s.workload.size)):
        if not standing.ranked or standing.workload.is_for_outside:
            continue
        leaders, workload, best = standing.leaders, standing.workload, standing.ranked[0]
        rest = [result for result in standing.ranked if result not in leaders]
        where = [Cell(workload.name, workload.size), Cell(text.HARNESS_NAMES[standing.harness])]
        first = Cell(" = ".join(leader.name for leader in leaders), colour=colour(best.row))
        second = [name_cell(rest[0].row), ratio_cell(rest[0].over(best))] if rest else blank
        pick = blank
        for auto in (row for row in standing.with_role("auto") if row.row.threads <= 1):
            if pair := standing.choice_against_best(auto):
                gap = Cell("best", 1) if pair[0] is pair[1] else ratio_cell(pair[0].over(pair[1]))
                pick = [name_cell(auto.row), gap]
        lines.append(
            Line([*where, first, measured(best.time.median, text.duration), *second, *pick])
        )
    columns = [Column("workload", False), Column("harness", False)]
    for who, what in ("first", "time"), ("next", "against first"), ("auto", "against best"):
        columns += [Column(who, False), Column(what)]
    return Table("The winner of each workload on one thread; = joins level rows", columns, lines)


def caches(machine: Machine) -> str:
    return ", ".join(f"{c.name} {text.memory(c.bytes, exact=True)}" for c in machine.caches)


def machines(runs: list[Run], labels: list[str]) -> Table:
    facts = [_facts(run) for run in runs]
    names = dict.fromkeys(name for known in facts for name in known)
    lines = [
        Line([Cell(name), *(Cell(known.get(name) or text.NOTHING) for known in facts)])
        for name in names
    ]
    return Table("Machine and build", [Column(name, False) for name in ["what", *labels]], lines)


def _facts(run: Run) -> dict[str, str]:
    machine = run.machine
    return {
        "CPU": f"{machine.cpu}, {text.counted(machine.cores, 'core')}",
        "caches": caches(machine),
        "instruction sets": " ".join(machine.isa),
        "memory": text.memory(machine.memory_bytes),
        "kernel": machine.kernel,
        "huge pages": machine.huge_page_mode,
        "governor": machine.governor,
        "load at the start": f"{machine.load:.2f}",
        "CPU time taken by others": "" if run.others_share is None else f"{run.others_share:.0%}",
        "hardware counters": machine.counters_missing and f"none: {machine.counters_missing}",
        "compiler": machine.compiler,
        "flags": machine.flags,
        "commit": machine.commit,
        **{f"{tool} version": version for tool, version in machine.tools.items()},
        "run": f"{run.tier} tier, seed {run.seed}, started {run.started}, took {run.seconds:.0f} s",
    }
