"""These tables are the same for the terminal, Markdown and HTML."""

from runner.analyse import machines as machine_analysis
from runner.analyse import stats, trust
from runner.analyse.rankings import Ranking
from runner.analyse.timed import TimedRow
from runner.model import Role, Row, Run
from runner.report import text
from runner.report.colours import Palette
from runner.report.document import EMPTY, RANK, Cell, Emphasis, Line, Table, measured

# These fields of a Sample are shown for each unit of work.
COUNTERS = {"cycles": "cycles", "cache_misses": "cache misses", "branch_misses": "branch misses"}
# Rows that are not ranked follow the others, in this order.
ASIDE_ROLES = [
    Role.BACKEND,
    Role.OUTSIDE,
    Role.AUTO,
    Role.CONTROL,
    Role.TWIN,
    Role.LIMIT,
    Role.PARSER,
]
SHORT_COLUMNS = [RANK, "contender", "time", "CPU time", "against best", "peak memory"]


def label(row: Row) -> str:
    """Names a row, with whatever sets it apart from the ranked ones."""
    name = f"limit: {row.contender}" if row.role == Role.LIMIT else row.contender
    if row.role == Role.AUTO and row.backend not in ("", name):
        return f"{name} → {row.backend}"
    if row.result.keeps_answers:
        return f"{name} (keeps its answers)"
    if trust.remembers_answers(row):
        return f"{name} (slow first run)"
    return name


def name_cell(row: Row, palette: Palette) -> Cell:
    return Cell(label(row), colour=palette.swatch(row))


def peak_cell(timed: TimedRow) -> Cell | None:
    if timed.peak_bytes is not None:
        return measured(timed.peak_bytes, text.memory)
    is_hidden = timed.row.result.own_memory or timed.row.result.has_workers
    return Cell("unknown") if is_hidden else None


def against_cell(timed: TimedRow, best: TimedRow) -> Cell:
    ratio = timed.over(best)
    return Cell("best" if timed is best else text.ratio(ratio), ratio.median)


def ranking(ranking: Ranking, palette: Palette) -> Table:
    """Ranked rows come first, then those that are only for comparison, then those that failed."""
    shown = list(ranking.ranked)
    for role in ASIDE_ROLES:
        shown += ranking.with_role(role)
    lines = [_line(ranking, timed, palette) for timed in text.distinct(shown)]

    notes = []
    for row in ranking.without_a_time:
        status = text.status_name(row)
        cells = {RANK: Cell(""), "contender": name_cell(row, palette), "time": Cell(status)}
        lines.append(Line(cells, Emphasis.FAILED if row.result.status.is_fault else Emphasis.ASIDE))
        if row.result.detail:
            notes.append(f"{row.contender}: {status}: {row.result.detail}")
    return Table(text.title(ranking), lines, notes)


def short_ranking(of: Ranking, palette: Palette) -> Table:
    """This has only the main columns, and none of the rows that are only for comparison."""
    table = ranking(of, palette).only(SHORT_COLUMNS)
    table.lines = [line for line in table.lines if line.emphasis != Emphasis.ASIDE]
    return table


def _line(ranking: Ranking, timed: TimedRow, palette: Palette) -> Line:
    row = timed.row
    time = timed.time.median
    unit = ranking.topic.work_unit
    # An outside program may use any number of threads, so its table shows the CPU time.
    cpu_seconds = timed.counter("cpu_seconds") if ranking.with_role(Role.OUTSIDE) else None
    threads = None if row.role == Role.OUTSIDE else row.threads
    cells = {
        RANK: _rank_cell(ranking, timed),
        "contender": name_cell(row, palette),
        "time": measured(time, text.duration),
        "CPU time": measured(cpu_seconds, text.duration),
        "spread": measured(stats.spread(timed.seconds), _plus_or_minus),
        "speed-up": _speed_up_cell(ranking, timed),
        "against best": against_cell(timed, ranking.best) if ranking.against_best(timed) else None,
        "peak memory": peak_cell(timed),
        "threads": measured(threads, str),
        f"time/{unit}": measured(ranking.per_unit(timed, time), text.duration),
        "page faults": measured(timed.counter("page_faults"), "{:,.0f}".format),
    }
    for field, name in COUNTERS.items():
        count = ranking.per_unit(timed, timed.counter(field))
        cells[f"{name}/{unit}"] = measured(count, text.number)
    cells["rounds"] = measured(timed.time.rounds, str)
    cells["answers"] = _answers_cell(row)
    return Line(cells, _emphasis(ranking, timed))


def _emphasis(ranking: Ranking, timed: TimedRow) -> Emphasis:
    if timed in ranking.leaders:
        return Emphasis.BEST
    return Emphasis.NONE if timed in ranking.ranked else Emphasis.ASIDE


def _plus_or_minus(share: float) -> str:
    return "±" + text.percent(share)


def _rank_cell(ranking: Ranking, timed: TimedRow) -> Cell:
    rank = ranking.ranks.get(timed)
    if not rank:
        return Cell("")
    return Cell(f"{rank}?" if ranking.is_rank_open(timed) else str(rank), rank)


def _speed_up_cell(ranking: Ranking, timed: TimedRow) -> Cell | None:
    speed_up = ranking.speed_up(timed)
    if not speed_up:
        return None
    if timed is ranking.ranked[-1]:
        return Cell(text.times(1), 1)
    return Cell(text.short_ratio(speed_up), speed_up.median)


def _answers_cell(row: Row) -> Cell | None:
    values = [str(answer.value) for answer in row.result.answers]
    return Cell(" / ".join(values)) if values else None


def machines(runs: dict[str, Run]) -> Table:
    """This has a column for each run, under its name."""
    facts = {name: _facts(run) for name, run in runs.items()}
    subjects = text.distinct(subject for known in facts.values() for subject in known)
    lines = []
    for subject in subjects:
        cells = {"what": Cell(subject)}
        for name, known in facts.items():
            cells[name] = Cell(known.get(subject) or EMPTY)
        lines.append(Line(cells))
    return Table("Machine and build", lines)


def _facts(run: Run) -> dict[str, str]:
    machine = run.machine
    facts = machine_analysis.conditions(machine)
    facts["commit"] = machine.commit
    facts["load at the start"] = f"{machine.load:.2f}"
    facts["CPU time taken by others"] = (
        "" if run.others_share is None else f"{run.others_share:.0%}"
    )
    facts["hardware counters"] = machine.counters_missing and f"none: {machine.counters_missing}"
    for tool, version in machine.tools.items():
        facts[f"{tool} version"] = version
    when = f"started {run.started}, took {run.seconds:.0f} s"
    facts["run"] = f"{run.tier} tier, seed {run.seed}, {when}"
    return facts
