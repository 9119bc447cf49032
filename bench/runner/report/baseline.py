"""What the gate found, as sentences and as a table."""

from runner.analyse import Analysis, gate, machines
from runner.analyse.gate import Change
from runner.model import COMMANDS, FAULTS, Run
from runner.report import steps, text
from runner.report.colours import colour
from runner.report.document import Cell, Line, Table

ADVICE = "Give it more time with --full, use a quieter machine, or raise --threshold."
TOGETHER = "If the two versions can safely run at once, --together makes the gate sharper."
PREPARE = (
    "If every run should do that work, undo it with --prepare. If it only fills a cache, run the "
    "gate again."
)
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
    failed = [change for change in analysis.changes if change.outcome in gate.FAILING]
    return [f"{change.row.name} {_why_it_failed(change, analysis.run)}" for change in failed]


def _why_it_failed(change: Change, run: Run) -> str:
    if change.outcome == "not compared":
        return f"could not be compared with the baseline: {_why(change)}."
    if change.outcome == "not trusted":
        cause = "can't pass, because a version seems to skip its work after its first run."
        return f"{cause} {PREPARE}" if change.row.puzzle == COMMANDS else cause
    changed = f"its time changed by {figure(change)}"
    limit = f"the threshold of {run.threshold * 100:g}%"
    if change.outcome == "slowdown":
        return f"is slower than its baseline: {changed}, over {limit}."
    said = f"is undecided: {changed}, which may be over {limit}. {ADVICE}"
    if run.baseline and run.baseline.could_duet and change.row.role == "outside":
        return f"{said} {TOGETHER}"
    return said


def _few_runs(change: Change) -> str:
    had = f"{change.row.name} had time for only {change.runs} runs of each version"
    rarity = f"one run in {change.rarest_seen}" if change.rarest_seen > 1 else "most runs"
    return f"{had}, so a slowdown that shows in fewer than {rarity} could have escaped."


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
        if change.passed_on_few_runs:
            found.append(_few_runs(change))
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
    notes = [DUET] if any(change.duets for change in analysis.changes) else []
    return Table(caption, list(map(_line, analysis.changes)), notes)


def _line(change: Change) -> Line:
    row, ratio, now, then = change.row, change.ratio, change.row.peak_bytes, change.old.peak_bytes
    cells = {"row": Cell(row.name, colour=colour(row)), "outcome": Cell(change.outcome)}
    if ratio:
        cells["change in time"] = Cell(figure(change), ratio.median)
        if now and then and not row.own_memory:
            cells["peak memory"] = Cell(f"{text.memory(now)} ({now / then - 1:+,.1%})", now / then)
        cells["rounds + duets"] = Cell(f"{ratio.rounds} + {change.duets}", ratio.rounds)
    return Line(cells, "failed" if change.outcome in gate.FAILING else "")
