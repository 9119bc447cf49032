"""What the gate found, as sentences and as a table."""

from runner.analyse import Analysis, gate, machines
from runner.analyse.gate import Change
from runner.model import FAULTS, Run
from runner.report import steps, text
from runner.report.colours import colour
from runner.report.document import Cell, Line, Table

ADVICE = "Give it more time with --full, use a quieter machine, or raise --threshold."
DUET = "In a duet both versions run at once on one core, so that both meet the same noise."


def figure(change: Change) -> str:
    """The change in mean time, with its interval."""
    ratio = change.ratio
    ends = (
        [f"{end - 1:+,.1%}" for end in (ratio.median, ratio.low, ratio.high) if end]
        if ratio
        else []
    )
    return "{} ({} to {})".format(*ends) if len(ends) == 3 else "≈" + "".join(ends)


def failures(analysis: Analysis) -> list[str]:
    """A sentence for each row that the gate does not pass."""
    limit = f"the threshold of {analysis.run.threshold * 100:g}%"
    endings = {
        "slowdown": f"is slower than its baseline: its time changed by {{}}, over {limit}.",
        "undecided": f"is undecided: its time changed by {{}}, which may be over {limit}. {ADVICE}",
        "not compared": "could not be compared with the baseline: {}.",
    }
    failed = [change for change in analysis.changes if change.outcome in gate.FAILING]
    return [
        f"{c.row.name} {endings[c.outcome].format(figure(c) if c.ratio else _why(c))}"
        for c in failed
    ]


def _why(change: Change) -> str:
    is_new = change.row.status != "ok" and change.old.status not in FAULTS or not change.row.samples
    side, row = ("now", change.row) if is_new else ("then", change.old)
    cause = filter(None, [text.status_name(row), row.detail.partition("\n")[0]])
    return f"{side} it has no time ({': '.join(cause)})"


def findings(analysis: Analysis) -> list[str]:
    run, then = analysis.run, analysis.run.baseline
    if not then:
        return []
    found, reasons = [summary(analysis)], {"outside": "for want of --was"}
    if then.started:
        commit, reasons["backend"] = text.commit(then.machine.commit), "being new"
        found.append(f"The baseline is the run {then.name}, of {then.started} and commit {commit}.")
    paired = {(change.row.puzzle, change.row.contender) for change in analysis.changes}
    new = [r for r in run.rows if r.status == "ok" and (r.puzzle, r.contender) not in paired]
    for role, why in reasons.items():
        if names := sorted({row.contender for row in new if row.role == role}):
            found.append(f"Not compared, {why}: {text.listed(names)}.")
    for change in analysis.changes:
        if counts := steps.count_changes(change.row, change.old):
            found.append(f"{change.row.name} has {text.listed(counts)}.")
    return found + differences(run)


def summary(analysis: Analysis) -> str:
    changes, limit = analysis.changes, f"{analysis.run.threshold * 100:g}%"
    passed = sum(change.outcome not in gate.FAILING for change in changes)
    rows = text.counted(len(changes), "row")
    tally = f"The gate passed {passed} of {rows}, with a threshold of {limit}."
    worst = next((change for change in changes if change.ratio), None)
    return f"{tally} The time of {worst.row.name} changed by {figure(worst)}." if worst else tally


def differences(run: Run) -> list[str]:
    found = machines.differences(run.baseline.machine, run.machine) if run.baseline else []
    return [f"The baseline's machine or build differed in {what} now." for what in found]


def table(analysis: Analysis) -> Table:
    caption = "Against the baseline: the change in mean time, with its 95% interval"
    return Table(caption, list(map(_line, analysis.changes)), [DUET])


def _line(change: Change) -> Line:
    row, ratio, now, then = change.row, change.ratio, change.row.peak_bytes, change.old.peak_bytes
    cells = {"row": Cell(row.name, colour=colour(row)), "outcome": Cell(change.outcome)}
    if ratio:
        cells["change in time"] = Cell(figure(change), ratio.median)
        if now and then and not row.own_memory:
            cells["peak memory"] = Cell(f"{text.memory(now)} ({now / then - 1:+,.1%})", now / then)
        cells["rounds + duets"] = Cell(f"{ratio.rounds} + {change.duets}", ratio.rounds)
    return Line(cells, "failed" if change.outcome in gate.FAILING else "")
