"""What the gate found, as sentences and as a table."""

from runner.analyse import Analysis, gate, machines
from runner.analyse.gate import Change
from runner.model import FAULTS, Run
from runner.report import steps, text
from runner.report.colours import colour
from runner.report.document import Cell, Column, Line, Table

ADVICE = "Give it more time with --full, use a quieter machine, or raise --threshold."


def figure(change: Change) -> str:
    """The change in mean time, with its interval."""
    ratio = change.ratio
    if ratio is None:
        return text.NOTHING
    if ratio.low is None or ratio.high is None:
        return f"≈{text.change(ratio.median)}"
    return f"{text.change(ratio.median)} ({text.change(ratio.low)} to {text.change(ratio.high)})"


def failures(analysis: Analysis) -> list[str]:
    """A sentence for each row that the gate does not pass."""
    limit = f"the threshold of {gate.threshold(analysis.run) * 100:g}%"
    endings = {
        "slowdown": f"is slower than its baseline: its time changed by {{}}, over {limit}.",
        "undecided": f"is undecided: its time changed by {{}}, which may be over {limit}. {ADVICE}",
        "not compared": "could not be compared with the baseline: {}.",
    }
    return [
        f"{c.row.name} {endings[c.outcome].format(figure(c) if c.ratio else _why(c))}"
        for c in analysis.changes
        if c.outcome in gate.FAILING
    ]


def findings(analysis: Analysis) -> list[str]:
    run = analysis.run
    if not run.baseline:
        return []
    found = [summary(analysis)]
    if run.baseline.started:
        name, commit = run.baseline.name, text.commit(run.baseline.machine.commit)
        found.append(
            f"The baseline is the run {name}, of {run.baseline.started} and commit {commit}."
        )
    paired = {(change.row.puzzle, change.row.contender) for change in analysis.changes}
    new = [r for r in run.rows if r.status == "ok" and (r.puzzle, r.contender) not in paired]
    for role, why in ("backend", "being new"), ("outside", "for want of --was"):
        if (names := {r.contender for r in new if r.role == role}) and (
            run.baseline.started or role == "outside"
        ):
            found.append(f"Not compared, {why}: {text.listed(sorted(names))}.")
    found += [
        f"{c.row.name} has {text.listed(steps.count_changes(c.row.counts, c.old.counts))}."
        for c in analysis.changes
        if c.row.counts and c.old.counts
    ]
    return found + differences(run)


def summary(analysis: Analysis) -> str:
    changes, limit = analysis.changes, f"{gate.threshold(analysis.run) * 100:g}%"
    passed = sum(change.outcome not in gate.FAILING for change in changes)
    rows = text.counted(len(changes), "row")
    tally = f"The gate passed {passed} of {rows}, with a threshold of {limit}."
    worst = max((c for c in changes if c.ratio), key=_ratio, default=None)
    return f"{tally} The time of {worst.row.name} changed by {figure(worst)}." if worst else tally


def _ratio(change: Change) -> float:
    return change.ratio.median if change.ratio else 1


def differences(run: Run) -> list[str]:
    found = machines.differences(run.baseline.machine, run.machine) if run.baseline else []
    return [f"The baseline's machine or build differed in {what} now." for what in found]


def table(analysis: Analysis) -> Table:
    def line(change: Change) -> Line:
        ratio, now, then = change.ratio, change.row.peak_bytes, change.old.peak_bytes
        memory = Cell(text.NOTHING)
        if now and then and not change.row.own_memory:
            memory = Cell(f"{text.memory(now)} ({text.change(now / then)})", now / then)
        samples = f"{ratio.rounds} + {change.duets}" if ratio else text.NOTHING
        name = Cell(change.row.name, colour=colour(change.row))
        time = Cell(figure(change), ratio.median if ratio else None)
        cells = [name, Cell(change.outcome), time, memory, Cell(samples)]
        return Line(cells, "failed" if change.outcome in gate.FAILING else "")

    columns = [Column("row", False), Column("outcome", False)]
    columns += map(Column, ["change in time", "peak memory", "rounds + duets"])
    ordered = sorted(analysis.changes, key=_ratio, reverse=True)
    caption = "Against the baseline: the change in mean time, with its 95% interval"
    return Table(caption, columns, list(map(line, ordered)))


def _why(change: Change) -> str:
    now_failed = change.old.status not in FAULTS and change.row.status != "ok"
    side, row = (
        ("now", change.row) if now_failed or not change.row.samples else ("then", change.old)
    )
    cause = filter(None, [text.status_name(row), row.detail.partition("\n")[0]])
    return f"{side} it has no time ({': '.join(cause)})"
