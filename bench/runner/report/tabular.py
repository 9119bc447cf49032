"""The tables, the same for the terminal, Markdown and HTML."""

from runner.analyse import Analysis, machines, stats
from runner.analyse.standings import Result, Standing, remembers
from runner.model import FAULTS, Row, Run
from runner.report import text
from runner.report.colours import colour
from runner.report.document import RANK, Cell, Line, Table, measured

COUNTERS = ("cycles", "cache_misses", "branch_misses")
ASIDE_ROLES = ("backend", "outside", "auto", "twin", "limit", "parser")


def name_cell(row: Row) -> Cell:
    name = f"limit: {row.contender}" if row.role == "limit" else row.contender
    if row.role == "auto" and row.backend not in ("", name):
        name += f" → {row.backend}"
    elif remembers(row):
        name += " (keeps its answers)" if row.keeps_answers else " (slow first run)"
    return Cell(name, colour=colour(row) if row.colour else "")


def peak_cell(result: Result) -> Cell | None:
    is_hidden = result.row.own_memory or result.row.has_workers
    return measured(result.peak_bytes, text.memory) or (Cell("unknown") if is_hidden else None)


def _against(result: Result, best: Result) -> Cell:
    ratio = result.over(best)
    return Cell("best" if result is best else text.ratio(ratio), ratio.median)


def ranking(standing: Standing) -> Table:
    """One-thread solvers by rank, then the rows that are shown only for reference."""
    others = [result for role in ASIDE_ROLES for result in standing.with_role(role)]
    timed = dict.fromkeys(standing.ranked + others)
    table = Table(text.title(standing), [_line(standing, result) for result in timed])
    for row in standing.unranked_rows:
        cells = {RANK: Cell(""), "contender": name_cell(row), "time": Cell(text.status_name(row))}
        table.lines.append(Line(cells, "failed" if row.status in FAULTS else "aside"))
        if row.detail:
            table.notes.append(f"{row.contender}: {text.status_name(row)}: {row.detail}")
    return table


def _rank_cell(standing: Standing, result: Result) -> Cell:
    """? marks a rank that more rounds could change."""
    if not result.rank:
        return Cell("")
    is_open = any(result.is_undecided_against(other) for other in standing.ranked)
    return Cell(f"{result.rank}?" if is_open else str(result.rank), result.rank)


def _speed_up_cell(standing: Standing, result: Result) -> Cell | None:
    if not result.speed_up:
        return None
    if result is standing.ranked[-1]:
        return Cell(text.times(1), 1)
    return Cell(text.short_ratio(result.speed_up), result.speed_up.median)


def _joined(leaders: list[Result]) -> str:
    names = leaders[0].name
    for leader in leaders[1:]:
        names += " = " if leader.is_level_with(leaders[0]) else " or "
        names += leader.name
    return names


def _line(standing: Standing, result: Result) -> Line:
    row, time, unit = result.row, result.time.median, standing.problem.work_unit
    cpu_seconds = result.counter("cpu_seconds") if standing.with_role("outside") else None
    cells = {
        RANK: _rank_cell(standing, result),
        "contender": name_cell(row),
        "time": measured(time, text.duration),
        "CPU time": measured(cpu_seconds, text.duration),
        "spread": measured(stats.spread(result.seconds), lambda share: "±" + text.percent(share)),
        "speed-up": _speed_up_cell(standing, result),
        "against best": _against(result, standing.ranked[0]) if result.against_best else None,
        "peak memory": peak_cell(result),
        "threads": None if row.role == "outside" else measured(row.threads, str),
        f"time/{unit}": measured(standing.per_unit(result, time), text.duration),
        "page faults": measured(result.counter("page_faults"), "{:,.0f}".format),
    }
    for name in COUNTERS:
        count = standing.per_unit(result, result.counter(name))
        cells[f"{name.replace('_', ' ')}/{unit}"] = measured(count, text.number)
    cells["rounds"] = measured(result.time.rounds, str)
    cells["answers"] = Cell(" / ".join(str(a.value) for a in row.answers)) if row.answers else None
    kind = "best" if result in standing.leaders else "" if result in standing.ranked else "aside"
    return Line(cells, kind)


def rankings(analysis: Analysis, group: list[Standing]) -> list[Table]:
    """A table for each standing that says more than its puzzle's league does, and one for that."""
    leagues = analysis.leagues[group[0].problem.name]
    known = [result.row for league in leagues for result in league.timed]

    def adds_more(standing: Standing) -> bool:
        is_new = standing.unranked_rows or any(each.row not in known for each in standing.solvers)
        return bool(is_new) or not standing.workload.is_for_outside

    return list(map(ranking, [*filter(adds_more, group), *leagues]))


def winners(group: list[Standing]) -> Table:
    """Every workload on a line: who won, by how much, and how close `auto` came."""
    key = "= joins level rows, and “or” those whose order is undecided"
    table = Table(f"The winner of each workload on one thread; {key}", [])
    for standing in (s for s in group if s.ranked and not s.workload.is_for_outside):
        leaders, best = standing.leaders, standing.ranked[0]
        second = next((result for result in standing.ranked if result not in leaders), None)
        auto = next((each for each in standing.with_role("auto") if each.row.threads <= 1), None)
        choice = auto and standing.choice_against_best(auto)
        cells = {
            "workload": Cell(standing.workload.name, standing.workload.size),
            "harness": Cell(standing.harness.replace("-", " ")),
            "first": Cell(_joined(leaders or [best]), colour=colour(best.row)),
            "time": measured(best.time.median, text.duration),
            "next": name_cell(second.row) if second else None,
            "against first": _against(second, best) if second else None,
            "auto": name_cell(auto.row) if auto else None,
            "against best": _against(*choice) if choice else None,
        }
        table.lines.append(Line(cells))
    return table


def machine_table(runs: dict[str, Run]) -> Table:
    facts = {label: _facts(run) for label, run in runs.items()}
    lines = [
        Line({" ": Cell(name)} | {label: Cell(facts[label].get(name) or "–") for label in facts})
        for name in dict.fromkeys(name for known in facts.values() for name in known)
    ]
    return Table("Machine and build", lines)


def _facts(run: Run) -> dict[str, str]:
    machine = run.machine
    return machines.conditions(machine) | {
        "commit": machine.commit,
        "load at the start": f"{machine.load:.2f}",
        "CPU time taken by others": "" if run.others_share is None else f"{run.others_share:.0%}",
        "hardware counters": machine.counters_missing and f"none: {machine.counters_missing}",
        **{f"{tool} version": version for tool, version in machine.tools.items()},
        "run": f"{run.tier} tier, seed {run.seed}, started {run.started}, took {run.seconds:.0f} s",
    }
