"""What the gate found is put into sentences and a table here."""

from runner.analyse import Analysis, gate, machines
from runner.analyse.gate import Change, Outcome
from runner.analyse.stats import Ratio
from runner.model import Role, Run
from runner.report import counts, text
from runner.report.colours import Palette
from runner.report.document import Cell, Emphasis, Line, Table, measured

ADVICE = "Give it more time with --full, use a quieter machine, or raise --threshold."
TOGETHER = "If the two versions can safely run at once, --together makes the gate sharper."
DUET = "In a duet both versions run at once on one core, so that both meet the same noise."


def figure(ratio: Ratio) -> str:
    """Gives a change in mean time, with its interval."""
    change = _change(ratio.median)
    if ratio.low is None or ratio.high is None:
        return f"≈{change}"
    return f"{change} ({_change(ratio.low)} to {_change(ratio.high)})"


def _change(ratio: float) -> str:
    rounded = round(ratio - 1, 3)
    return f"{rounded:+,.1%}" if rounded else "0.0%"


def failures(analysis: Analysis, advice_if_not_trusted: str = "") -> list[str]:
    """Gives a sentence for each row that the gate does not pass."""
    found = []
    for change in analysis.changes:
        if not change.outcome.passes:
            why = _why_it_failed(change, analysis.run, advice_if_not_trusted)
            found.append(f"{change.row.name} {why}")
    return found


def _why_it_failed(change: Change, run: Run, advice_if_not_trusted: str) -> str:
    if change.outcome == Outcome.NOT_TRUSTED:
        cause = "can't pass, because a version seems to skip its work after its first run."
        return f"{cause} {advice_if_not_trusted}".strip()
    if not change.ratio:
        return f"could not be compared with the baseline: {_why_it_has_no_time(change)}."

    changed = f"its time changed by {figure(change.ratio)}"
    limit = f"the threshold of {_threshold(run)}"
    if change.outcome == Outcome.SLOWDOWN:
        return f"is slower than its baseline: {changed}, over {limit}."
    undecided = f"is undecided: {changed}, which may be over {limit}. {ADVICE}"
    if run.baseline and run.baseline.could_duet and change.row.role == Role.OUTSIDE:
        return f"{undecided} {TOGETHER}"
    return undecided


def _why_it_has_no_time(change: Change) -> str:
    row = change.side_without_a_time
    version = "new" if row is change.row else "old"
    return f"its {version} version has no time ({text.status_name(row)})"


def findings(analysis: Analysis) -> list[str]:
    """Gives the tally first, and then all else that the gate has to say."""
    baseline = analysis.run.baseline
    if not baseline:
        return []
    found = [tally(analysis)]
    reasons = {Role.OUTSIDE: "for want of --was"}
    if baseline.started:
        origin = f"{baseline.started} and commit {text.commit(baseline.machine.commit)}"
        found.append(f"The baseline is the run {baseline.name}, of {origin}.")
        reasons[Role.BACKEND] = "being new"

    not_gated = gate.not_gated(analysis.run, analysis.changes)
    for role, reason in reasons.items():
        if names := sorted({row.contender for row in not_gated if row.role == role}):
            found.append(f"Not compared, {reason}: {text.listed(names)}.")
    for change in analysis.changes:
        if change.passed_on_few_runs:
            found.append(_few_runs(change))
        if phrases := counts.changes(change.row, change.old):
            found.append(f"{change.row.name} has {text.listed(phrases)}.")
    return found + machine_differences(analysis.run)


def _few_runs(change: Change) -> str:
    had = f"{change.row.name} had time for only {change.runs} runs of each version"
    if change.rarest_seen == 1:
        return f"{had}, so a slow run could have escaped even if it comes every other time."
    return (
        f"{had}, so a slow run that is rarer than one in {change.rarest_seen} could have escaped."
    )


def tally(analysis: Analysis) -> str:
    """Says whether the gate passed, and gives both times of the row that changed for the worst."""
    changes = analysis.changes
    failed = sum(not change.outcome.passes for change in changes)
    opening = "The gate failed" if failed or not changes else "The gate passed"
    if len(changes) > 1:
        opening += f" {failed} of {len(changes)} rows" if failed else f" all {len(changes)} rows"
    opening += f", with a threshold of {_threshold(analysis.run)}."
    for change in changes:
        if change.ratio or not change.outcome.passes:
            return f"{opening} {_in_brief(change)}"
    return opening


def _in_brief(change: Change) -> str:
    name = change.row.name
    if change.outcome == Outcome.NOT_COMPARED:
        return f"{name} could not be compared: {_why_it_has_no_time(change)}."
    now = text.duration(change.seconds_now)
    then = text.duration(change.seconds_then)
    times = f"On average {name} takes {now}, and its old version {then}"
    if not change.ratio:
        return f"{times}, but those times are {Outcome.NOT_TRUSTED}."
    said = f"{times}: a change of {figure(change.ratio)}"
    if change.outcome == Outcome.UNDECIDED:
        return f"{said}, which is {change.outcome}."
    return f"{said}."


def _threshold(run: Run) -> str:
    return f"{run.threshold * 100:g}%"


def machine_differences(run: Run) -> list[str]:
    if not run.baseline:
        return []
    differences = machines.differences(run.baseline.machine, run.machine)
    return [f"The baseline's machine or build differed in {what} now." for what in differences]


def table(analysis: Analysis, palette: Palette) -> Table:
    caption = "Against the baseline: the change in mean time, with its 95% interval"
    lines = [_line(change, palette) for change in analysis.changes]
    has_duets = any(change.duets for change in analysis.changes)
    return Table(caption, lines, [DUET] if has_duets else [])


def _line(change: Change, palette: Palette) -> Line:
    cells: dict[str, Cell | None] = {
        "row": Cell(change.row.name, colour=palette.colour(change.row)),
        "outcome": Cell(str(change.outcome)),
    }
    if ratio := change.ratio:
        cells["now"] = measured(change.seconds_now, text.duration)
        cells["then"] = measured(change.seconds_then, text.duration)
        cells["change in time"] = Cell(figure(ratio), ratio.median)
        cells["peak memory"] = _memory_cell(change)
        cells["rounds + duets"] = Cell(f"{ratio.rounds} + {change.duets}", ratio.rounds)
    return Line(cells, Emphasis.NONE if change.outcome.passes else Emphasis.FAILED)


def _memory_cell(change: Change) -> Cell | None:
    now = change.row.result.peak_bytes
    then = change.old.result.peak_bytes
    if not now or not then or change.row.result.own_memory:
        return None
    return Cell(f"{text.memory(now)} ({_change(now / then)})", now)
