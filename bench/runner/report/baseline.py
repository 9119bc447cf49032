"""What the gate found, as sentences and as a table."""

from __future__ import annotations

from runner.analyse import Analysis, gate, machines
from runner.analyse.gate import Change
from runner.model import FAULTS, Run
from runner.plan.tiers import MIN_ROUNDS
from runner.report import steps, text
from runner.report.colours import colour
from runner.report.document import Cell, Column, Line, Table
from runner.report.tabular import measured, ratio_cell


def failures(analysis: Analysis) -> list[str]:
    """A sentence for each row that fails the gate."""
    limit = f"the threshold is {gate.threshold(analysis.run) * 100:g}%"
    slower = [
        f"{c.name} {_longer(c)} than in the baseline ({_basis(c)}; {limit})."
        for c in _with(analysis, "slowdown")
    ]
    lost = _with(analysis, "not compared")
    return slower + [f"{c.name} could not be compared with the baseline: {_why(c)}." for c in lost]


def suspects(analysis: Analysis) -> list[str]:
    return [
        f"{c.name} is suspect: it {_longer(c)} ({_basis(c)}), but too noisily to be sure."
        for c in _with(analysis, "suspect")
    ]


def findings(analysis: Analysis) -> list[str]:
    run = analysis.run
    if not run.baseline:
        return []
    gains = sorted(_with(analysis, "speed-up"), key=_median)
    found = [summary(analysis), _identity(run), *suspects(analysis)]
    found += [f"{c.name} is {text.times(1 / _median(c))} faster ({_basis(c)})." for c in gains]
    found += [
        f"{c.name} takes {text.ratio(c.ratio, False)} of the baseline's time, and has "
        f"{text.listed(steps.count_changes(c.row.counts, c.old.counts))}."
        for c in analysis.changes
        if c.ratio and c.row.counts and c.old.counts
    ]
    unpaired = {change.row.contender for change in _with(analysis, "no baseline time")}
    paired = {(change.row.puzzle, change.row.contender) for change in analysis.changes}
    new = [r for r in run.rows if r.status == "ok" and (r.puzzle, r.contender) not in paired]
    for names, why in (
        (unpaired, "where the baseline itself was over a budget"),
        ({r.contender for r in new if r.role == "backend" and run.baseline.name}, "being new"),
        ({r.contender for r in new if r.role == "outside"}, "for want of --was"),
    ):
        if names:
            found.append(f"Not compared, {why}: {text.listed(sorted(names))}.")
    return found + differences(run)


def summary(analysis: Analysis) -> str:
    judged = [c for c in analysis.changes if c.shown and c.outcome != "not compared"]
    if not judged:
        return "No row was compared with the baseline, so nothing could be judged."
    slower, faster = (len(_with(analysis, outcome)) for outcome in ("slowdown", "speed-up"))
    return (
        f"Significant changes of over {gate.threshold(analysis.run) * 100:g}% in "
        f"{text.counted(len(judged), 'row')} judged: {slower or 'none'} slower, "
        f"{faster or 'none'} faster."
    )


def differences(run: Run) -> list[str]:
    found = machines.differences(run.baseline.machine, run.machine) if run.baseline else []
    return [f"The baseline's machine or build differed in {what} now." for what in found]


def table(analysis: Analysis) -> Table:
    counted = any(change.old.counts for change in analysis.changes)

    def line(change: Change) -> Line:
        shown, ratio = change.shown, change.ratio
        p_value = min(shown.slower, shown.faster) if shown and shown.is_testable else None
        cells = [
            Cell(change.name, colour=colour(change.row)),
            ratio_cell(ratio, with_verdict=False) if ratio else Cell(text.NOTHING),
            measured(p_value, lambda p: f"{p:.3f}" if p >= 0.001 else "<0.001"),
            Cell(_basis(change) or text.NOTHING),
            Cell(change.outcome),
            *[steps.change_cell(change.row.counts, change.old.counts)] * counted,
        ]
        return Line(cells, "failed" if change.outcome in gate.FAILING else "")

    columns = [Column("row", False), Column("now over baseline"), Column("corrected p")]
    columns += [
        Column("from", False),
        Column("outcome", False),
        *[Column("simulated counts", False)] * counted,
    ]
    lines = [line(change) for change in sorted(analysis.changes, key=_median, reverse=True)]
    return Table("Time now over the baseline's, raced side by side", columns, lines)


def _with(analysis: Analysis, outcome: str) -> list[Change]:
    return [change for change in analysis.changes if change.outcome == outcome]


def _median(change: Change) -> float:
    return change.shown.median if change.shown else 1


def _longer(change: Change) -> str:
    ratio = _median(change)
    if ratio > 3:
        return f"takes {text.times(ratio)} longer"
    return f"takes {text.percent(ratio - 1)} longer"


def _basis(change: Change) -> str:
    if not change.shown:
        return ""
    kind, count = change.shown.kind, len(change.shown.ratios)
    if kind == "CPU time":
        return f"CPU time in {text.counted(count, 'duet')}"
    return "waiting or fewer threads, in " * (kind == "waiting") + text.counted(count, "round")


def _why(change: Change) -> str:
    if change.shown:
        return f"there were too few rounds to judge ({MIN_ROUNDS} are needed)"
    now_failed = change.old.status not in FAULTS and change.row.status != "ok"
    side, row = (
        ("now", change.row) if now_failed or not change.row.samples else ("then", change.old)
    )
    detail = row.detail.partition("\n")[0].removesuffix(". Last output:")
    return f"{side} it has no time ({': '.join(filter(None, [text.status_name(row), detail]))})"


def _identity(run: Run) -> str:
    assert run.baseline
    if not run.baseline.started:
        return "The baseline is each program's --was command."
    name = f"{run.baseline.name}, " if run.baseline.name else ""
    commit = text.commit(run.baseline.machine.commit)
    return f"The baseline is the run {name}started {run.baseline.started}, from commit {commit}."
